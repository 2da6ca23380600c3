"""The ring and the parameter sets of FIPS 203."""

from dataclasses import dataclass

from asmgen.lattice.ring import StandardRing

Q, N = 3329, 256
RING = StandardRing(Q, layers=7, root=17)
ZETAS = [RING.zeta(k) for k in range(128)]


@dataclass(frozen=True)
class Set:
    size: int
    k: int
    eta1: int
    du: int
    dv: int

    @property
    def name(self) -> str:
        return f"mlkem{self.size}"


SETS = (Set(512, 2, 3, 10, 4), Set(768, 3, 2, 10, 4), Set(1024, 4, 2, 11, 5))
