"""The ring and the parameter sets of FIPS 204."""

from dataclasses import dataclass

from asmgen.lattice.ring import StandardRing

Q, N = 8380417, 256
RING = StandardRing(Q, layers=8, root=1753)
DROPPED = 13  # bits of t


@dataclass(frozen=True)
class Set:
    k: int
    l: int  # noqa: E741 (the standard's name)
    eta: int
    tau: int
    gamma1_bits: int
    steps: int  # (q - 1) / (2 gamma2)
    omega: int
    hash_bytes: int  # of the commitment

    @property
    def size(self) -> str:
        return f"{self.k}{self.l}"

    @property
    def name(self) -> str:
        return f"mldsa{self.size}"

    @property
    def gamma2(self) -> int:
        return (Q - 1) // (2 * self.steps)

    @property
    def eta_bits(self) -> int:
        return (2 * self.eta).bit_length()

    @property
    def w1_bits(self) -> int:
        return (self.steps - 1).bit_length()


SETS = (
    Set(4, 4, 2, 39, 17, 44, 80, 32),
    Set(6, 5, 4, 49, 19, 16, 55, 48),
    Set(8, 7, 2, 60, 19, 16, 75, 64),
)
