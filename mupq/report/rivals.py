"""A scheme's implementations against one of them, as a paper would show them."""

from collections.abc import Iterator, Sequence

from mupq.catalog.primitives import OPERATIONS, PRIMITIVES
from mupq.measure.profile import HARNESS
from mupq.report import functions, remarks
from mupq.report.baseline import Comparison, Pair, cautions, figures, table_of_pairs
from mupq.report.evaluation import NAMES, OPERATION_TITLES
from mupq.report.results import Result
from mupq.report.table import TIMES, Cell, Number, Section, Table, number
from mupq.rig.emulation import RANDOM


def _factor(theirs: int | None, ours: int | None) -> Number | None:
    return Number(theirs / ours, 2, TIMES) if theirs and ours else None


def _row(result: Result, rival: Result, unit: str) -> Iterator[Cell]:
    ours, theirs = figures(result), figures(rival)
    yield from (result.scheme, result.variant)
    for name in OPERATIONS[result.primitive]:
        count = ours.get((unit, name))
        yield from (number(count), _factor(theirs.get((unit, name)), count))
    yield from (number(result.stack), number(ours["text", ""]))


def _implementations(pairs: Sequence[Pair], setting: str) -> Table:
    """Of one primitive. A scheme's rival comes before its other implementations."""
    unit = "instructions" if pairs[0].after.conditions.cycles == "none" else "cycles"
    rivals = {id(pair.before): pair.before for pair in pairs}.values()
    rows = [
        list(_row(result, rival, unit))
        for rival in rivals
        for result in (rival, *(pair.after for pair in pairs if pair.before is rival))
    ]
    columns = list(NAMES)
    for name in OPERATIONS[pairs[0].after.primitive]:
        columns += [f"{OPERATION_TITLES[name]} [{unit}]", "Speed-up"]
    table = table_of_pairs(pairs, [*columns, "Stack [bytes]", ".text [bytes]"], rows, setting)
    table.title = PRIMITIVES[pairs[0].after.primitive].title
    shown = [*rivals, *(pair.after for pair in pairs)]
    table.warnings = remarks.warnings(shown) + cautions(pairs)
    rival = pairs[0].before.implementation
    table.notes.append(
        f"Counts are means. A speed-up is the count of {rival} over that of the row."
    )
    return table


def _of_the_harness(result: Result) -> set[str]:
    """The call itself, and randombytes with all that it calls."""
    names = {HARNESS}
    for operation in result.operations.values():
        drawing = set[int]()
        for index, call in enumerate(operation.profile):
            if call.function == RANDOM or call.caller in drawing:
                drawing.add(index)
                names.add(call.function)
    return names


def _functions(pairs: Sequence[Pair], setting: str) -> list[Table]:
    """Those that both sides have."""
    rows: list[list[Cell]] = []
    for pair in pairs:
        harness = _of_the_harness(pair.before) | _of_the_harness(pair.after)
        for cost, theirs, ours in functions.both_sides(pair.before, pair.after):
            if (
                theirs
                and ours
                and (cost.operation == functions.ALONE or cost.function not in harness)
            ):
                names = pair.after.scheme, pair.after.variant, cost.title, cost.function
                rows.append([*names, Number(theirs), Number(ours), _factor(theirs, ours)])
    counts = f"{pairs[0].before.implementation} [cycles]", "This One [cycles]", "Speed-up"
    table = table_of_pairs(pairs, [*NAMES, "Operation", "Function", *counts], rows, setting)
    table.notes.append("Cycles are for one call, including the functions that it calls.")
    return [table] if rows else []


def sections(comparison: Comparison) -> list[Section]:
    wholes, parts = [], []
    for pairs, setting in comparison.groups():
        for primitive in PRIMITIVES:
            if own := [pair for pair in pairs if pair.after.primitive == primitive]:
                wholes.append(_implementations(own, setting))
        parts += _functions(pairs, setting)
    title = f"Speed-up over {comparison.against}"
    found = {title: wholes, f"{title}, by Function": parts}
    cited = [Section(name, tables, is_cited=True) for name, tables in found.items() if tables]
    return cited + comparison.not_compared()
