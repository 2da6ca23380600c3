"""The claims of the shipped kernels. Their constants come from the specifications."""

from proofs import Claim
from proofs.claims import crandall, curve448, lattices, rsa, sec1, sike


def shipped() -> list[tuple[str, Claim]]:
    """Each with a folder that has its function."""
    families = crandall, curve448, lattices, sec1, rsa, sike
    return [pair for family in families for pair in family.claims()]
