"""Which accesses can touch the same byte.

Memory is divided into regions that share nothing: one for each register that a block names
outright, such as SP, and one for all pointers that it is given. Those pointers are taken to be
equal or apart, so within a region only the offsets decide.
"""

from collections.abc import Sequence
from dataclasses import dataclass

POINTERS = "pointers"
SPILLS = "spills"
ANYWHERE = "anywhere"  # where a computed pointer leads: to any region but the spills


@dataclass(frozen=True)
class Place:
    """A word that needs no allocated register to reach: an FPU register, or one in memory at an
    offset from SP or from a register that the block leaves alone."""

    register: str
    offset: int | None = None
    region: str = ""  # if that is not the register's own

    @property
    def in_fpu(self) -> bool:
        return self.offset is None


@dataclass(frozen=True)
class Span:
    """Some bytes of a region, or any of them if `offsets` is None."""

    region: str
    offsets: range | None = None

    def overlaps(self, other: "Span") -> bool:
        if self.region != other.region:
            regions = self.region, other.region
            return ANYWHERE in regions and SPILLS not in regions
        if self.offsets is None or other.offsets is None:
            return True
        return self.offsets.start < other.offsets.stop and other.offsets.start < self.offsets.stop


def extent(place: object) -> object:
    """A span for a place in memory or for an offset from a pointer. Anything else, such as an FPU
    register, stands for itself."""
    if isinstance(place, Place) and place.offset is not None:
        return Span(place.region or place.register, range(place.offset, place.offset + 4))
    if isinstance(place, int):
        return Span(POINTERS, range(place, place + 4))
    return place


def any_overlap(some: Sequence[object], others: Sequence[object]) -> bool:
    """Of extents."""
    return any(_overlap(a, b) for a in some for b in others)


def _overlap(a: object, b: object) -> bool:
    return a.overlaps(b) if isinstance(a, Span) and isinstance(b, Span) else a == b
