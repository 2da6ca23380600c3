"""Sums over a stored call tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mupq.records import Call


@dataclass
class Function:
    name: str
    calls: int = 0
    own: int = 0
    inclusive: int = 0


def inclusive_cycles(calls: Sequence[Call]) -> list[int]:
    totals = [call.own_cycles for call in calls]
    for index in reversed(range(len(calls))):
        if calls[index].caller >= 0:
            totals[calls[index].caller] += totals[index]
    return totals


def chain(calls: Sequence[Call], index: int) -> Iterator[int]:
    while index >= 0:
        yield index
        index = calls[index].caller


def by_function(calls: Sequence[Call]) -> list[Function]:
    """The dearest first. A recursive function's inclusive cycles count once."""
    functions: dict[str, Function] = {}
    for call, inclusive in zip(calls, inclusive_cycles(calls), strict=True):
        function = functions.setdefault(call.function, Function(call.function))
        function.calls += call.calls
        function.own += call.own_cycles
        if all(calls[k].function != call.function for k in chain(calls, call.caller)):
            function.inclusive += inclusive
    return sorted(functions.values(), key=lambda function: (-function.own, function.name))
