"""Proves that assembled Cortex-M4 code computes a formula. docs/guide/proofs.md explains the
method.

A machine executes the code on linear forms in atoms. A claim's goals are then settled by algebra,
by bounds, and for what is left by a solver."""

from proofs.definition import Claim, claim
from proofs.proof import Proof
from proofs.values import Value, dot
from proofs.vectors import Vector

__all__ = ["Claim", "Proof", "Value", "Vector", "claim", "dot"]
