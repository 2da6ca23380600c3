"""The former home of asmgen.lattice.plantard."""

from asmgen.lattice.plantard import HALFWORD, Arithmetic, factor
from asmgen.lattice.ring import Bounded as Pair

__all__ = ["HALFWORD", "Arithmetic", "Pair", "factor"]
