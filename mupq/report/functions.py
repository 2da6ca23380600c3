"""Cycles of single functions, from profiles and from `pkm4 call`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mupq.measure.call_tree import by_function
from mupq.report import comparison
from mupq.report.evaluation import NAMES, OPERATION_TITLES
from mupq.report.results import Result
from mupq.report.table import Cell, Number, Section, number

ALONE = "call"  # in place of an operation
NOTE = (
    '"A Call" is the mean cycles of one call, including the functions that it calls. '
    '"Own" is the cycles spent in the function itself, summed over all calls.'
)


@dataclass(frozen=True)
class Cost:
    operation: str
    function: str
    calls: int
    cycles: int  # of one call, with its callees
    own_cycles: int | None = None
    stack: int | None = None

    @property
    def title(self) -> str:
        return OPERATION_TITLES.get(self.operation, "Called alone")


def costs(result: Result) -> Iterator[Cost]:
    for name, operation in result.operations.items():
        for f in by_function(operation.profile):
            yield Cost(name, f.name, f.calls, round(f.inclusive / max(f.calls, 1)), f.own)
    for name, mean in result.mean_calls.items():
        yield Cost(ALONE, name, len(result.called[name]), mean.cycles, stack=mean.stack)


def both_sides(before: Result, after: Result) -> Iterator[tuple[Cost, int | None, int | None]]:
    """Each function that either has, with its cycles a call in each. Nothing if one has none."""
    old, new = ({(c.operation, c.function): c for c in costs(side)} for side in (before, after))
    for key, cost in (new | old).items() if old and new else ():
        yield cost, old[key].cycles if key in old else None, new[key].cycles if key in new else None


def sections(results: Sequence[Result]) -> list[Section]:
    def rows(r: Result) -> Iterator[list[Cell]]:
        for c in costs(r):
            figures = Number(c.calls), Number(c.cycles), number(c.own_cycles), number(c.stack)
            yield [r.scheme, r.variant, c.title, c.function, *figures]

    figures = "Calls", "A Call [cycles]", "Own [cycles]", "Stack [bytes]"
    columns = *NAMES, "Operation", "Function", *figures
    return comparison.section("Functions", results, columns, rows, NOTE)
