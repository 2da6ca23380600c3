"""The claims of the shipped kernels. Their constants come from the specifications."""

from proofs import Claim
from proofs.claims import crandall, curve448, hashes, lattices, mldsa, mlkem, rlwe, rsa, sec1, sike


def shipped() -> list[tuple[str, Claim]]:
    """Each with a folder that has its function."""
    families = crandall, curve448, hashes, lattices, mlkem, mldsa, rlwe, rsa, sec1, sike
    return [pair for family in families for pair in family.claims()]
