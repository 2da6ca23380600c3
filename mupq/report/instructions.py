"""Tables of instruction counts, which are never shown as cycles or compared with cycles."""

from collections.abc import Iterator, Sequence

from mupq.report import comparison
from mupq.report.evaluation import NAMES, OPERATION_TITLES
from mupq.report.results import Result
from mupq.report.table import Cell, Number, Section

NOTE = "Instruction counts come from an emulator. They are not cycles."
COUNTS = "Instructions", "Multiplies"


def _totals(r: Result) -> Iterator[list[Cell]]:
    for name, operation in r.operations.items():
        if means := operation.mean_instructions:
            counts = map(Number, (len(operation.instructions), *means))
            yield [r.scheme, r.variant, OPERATION_TITLES[name], *counts]


def _functions(r: Result) -> Iterator[list[Cell]]:
    for name, operation in r.operations.items():
        for f in operation.executed:
            counts = map(Number, (f.calls, f.instructions, f.multiplies))
            yield [r.scheme, r.variant, OPERATION_TITLES[name], f.function, *counts]


def sections(results: Sequence[Result]) -> list[Section]:
    totals, own = (
        (*NAMES, "Operation", "Runs", *COUNTS),
        (*NAMES, "Operation", "Function", "Calls", *COUNTS),
    )
    return [
        *comparison.section("Instruction Counts", results, totals, _totals, NOTE),
        *comparison.section("Own Instructions by Function", results, own, _functions, NOTE),
    ]
