"""Lays out a profile as a flame graph."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from mupq.measure.call_tree import inclusive_cycles
from mupq.records import Call

THINNEST = 1e-4  # of the operation; thinner frames stay part of their caller


@dataclass(frozen=True)
class Frame:
    function: str
    calls: int
    cycles: int  # with those of the functions that it calls
    depth: int
    start: float  # these two are shares of the operation
    width: float

    @property
    def hue(self) -> int:
        """A function has the same colour wherever it appears."""
        return 8 + zlib.crc32(self.function.encode()) % 44


def frames(calls: Sequence[Call]) -> list[Frame]:
    """Each function's callees lie under it, those with the most cycles first."""
    cycles = inclusive_cycles(calls)
    callees: dict[int, list[int]] = {}
    for index in sorted(range(len(calls)), key=lambda index: -cycles[index]):
        callees.setdefault(calls[index].caller, []).append(index)
    total = sum(call.own_cycles for call in calls) or 1
    laid, waiting = [], [(-1, 0, 0)]
    while waiting:
        caller, depth, start = waiting.pop()
        for index in callees.get(caller, ()):
            call, width = calls[index], cycles[index] / total
            if width >= THINNEST:
                laid.append(
                    Frame(call.function, call.calls, cycles[index], depth, start / total, width)
                )
                waiting.append((index, depth + 1, start))
            start += cycles[index]
    return laid
