"""pqm4's four sections: speed, memory, hashing and size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto

from mupq.catalog.primitives import OPERATIONS, TABLE_ORDER
from mupq.measure import sampling
from mupq.report import remarks
from mupq.report.results import Operation, Result
from mupq.report.table import Cell, Dash, Rows, Section, Spread, Table, number

PRIMITIVES = {primitive.name: primitive.title for primitive in TABLE_ORDER}
OPERATION_TITLES = {name: title for p in TABLE_ORDER for name, title in p.operations.items()}
NAMES = ("Scheme", "Implementation")


class Layout(Enum):
    """Scripts read pqm4's Markdown and CSV, so those keep its columns and its empty tables."""

    PQM4_MARKDOWN = auto()
    PQM4_CSV = auto()
    COMPACT = auto()


Content = tuple[list[str], Rows, list[str]]  # columns, rows and notes


def _headings(primitive: str, *suffixes: str) -> list[str]:
    return [f"{OPERATION_TITLES[o]} {suffix}" for o in OPERATIONS[primitive] for suffix in suffixes]


def _spread(operation: Operation) -> Spread | None:
    if operation.mean is None:
        return None
    return Spread(operation.mean, min(operation.cycles), max(operation.cycles))


def _three_numbers(operation: Operation) -> list[Cell]:
    spread = _spread(operation)
    return [*map(number, (spread.mean, spread.least, spread.most))] if spread else [None] * 3


def _means(result: Result) -> list[Cell]:
    means = [number(operation.mean) for operation in result.operations.values()]
    return [result.scheme, result.variant, number(result.executions), *means]


def _ranges(results: Sequence[Result]) -> list[str]:
    """For tables that give only the mean."""
    widest = {
        r.name: max(
            max(max(o.cycles) - o.mean, o.mean - min(o.cycles)) / o.mean
            for o in r.operations.values()
            if o.mean
        )
        for r in results
    }
    varying = ", ".join(f"{name} {share:.1%}" for name, share in widest.items() if share >= 0.001)
    if varying:
        said = "Cycles are means. The largest deviation of a run from its mean, if over 0.1%, is"
        return [f"{said}: {varying}."]
    if any(result.executions > 1 for result in results):
        return ["Cycles are means. Every run is within 0.1% of its mean."]
    return []


def variation(results: Sequence[Result]) -> list[str]:
    """Notes on operations whose time varies: the unreliable means, then the others' errors."""
    unsure, errors = [], []
    for result in results:
        for name, o in result.operations.items():
            if not (o.range and o.mean):
                continue
            count, error = len(o.cycles), o.standard_error
            said = f"{result.name} {name}"
            size = f"{error:,.0f} cycles ({error / o.mean:.1%})" if error is not None else ""
            if count >= sampling.LEAST_SAMPLES and sampling.is_settled(o.cycles):
                errors.append(f"{said} {size}")
            else:
                runs = f"{count} runs, standard error {size}" if size else "a single sample"
                unsure.append(f"{said} ({o.range[0]:,} to {o.range[1]:,} seen; {runs})")
    notes = []
    if unsure:
        notes.append(
            f"The time varies, so these figures may mislead: {', '.join(unsure)}. With -i auto, "
            "runs continue until the standard error is 2% of the mean or --budget is used up."
        )
    if errors:
        notes.append(f"Standard error of the mean, where time varies: {', '.join(errors)}.")
    return notes


def _drawn(results: Sequence[Result]) -> list[str]:
    counts = ", ".join(
        f"{result.name} {name} {operation.mean_drawn:,}"
        for result in results
        for name, operation in result.operations.items()
        if operation.drawn
    )
    note = f"The cycles leave out the time to generate these numbers of random bytes: {counts}."
    return [note] if counts else []


def _stack_notes(results: Sequence[Result]) -> list[str]:
    wipes, frames = [], []
    for result in results:
        operations = result.operations.items()
        if wiped := [name for name, o in operations if o.wiped]:
            is_all = len(wiped) == sum(o.stack is not None for _, o in operations)
            wipes.append(result.name + ("" if is_all else f" ({', '.join(wiped)})"))
        deeper = ((n, o.reserved) for n, o in operations if (o.reserved or 0) > (o.stack or 0))
        frames += [f"{result.name} {name} {depth:,} bytes" for name, depth in deeper]
    notes = []
    if wipes:
        notes.append(
            "These folders clear the stack after use, so the stack figure is the size of the "
            f"cleared area, and the computation may need less: {', '.join(wipes)}."
        )
    if frames:
        notes.append(
            "These operations reserve more stack than they write to. The stack pointer went down "
            f"by: {', '.join(frames)}."
        )
    return notes


def _speed(primitive: str, results: Sequence[Result], layout: Layout) -> Content:
    notes = variation(results) + _drawn(results)
    if layout == Layout.COMPACT:
        rows = [_means(result) for result in results]
        return (
            [*NAMES, "Runs", *_headings(primitive, "[cycles]")],
            rows,
            _ranges(results) + notes,
        )
    rows = [[f"{r.scheme} ({r.executions} executions)", r.variant] for r in results]
    for row, result in zip(rows, results, strict=True):
        for operation in result.operations.values():
            row += _three_numbers(operation) if layout == Layout.PQM4_CSV else [_spread(operation)]
    if layout == Layout.PQM4_CSV:
        statistics = (f"[cycles] ({name})" for name in ("mean", "min", "max"))
        return [*NAMES, *_headings(primitive, *statistics)], rows, notes
    return (
        [column.lower() for column in (*NAMES, *_headings(primitive, "[cycles]"))],
        rows,
        notes,
    )


def _memory(primitive: str, results: Sequence[Result], layout: Layout) -> Content:
    columns = [*NAMES, *_headings(primitive, "[bytes]")]
    rows: Rows = [
        [r.scheme, r.variant, *(number(o.stack) for o in r.operations.values())] for r in results
    ]
    if layout == Layout.COMPACT:
        rows = [[*row, number(r.heap)] for row, r in zip(rows, results, strict=True)]
        return [*columns, "Heap [bytes]"], rows, _stack_notes(results)
    heaps = ", ".join(f"{r.name} {r.heap} bytes" for r in results if r.heap)
    notes = [f"Heap used in addition to the stack: {heaps}."] if heaps else []
    return columns, rows, notes + _stack_notes(results)


def _hashing(primitive: str, results: Sequence[Result], layout: Layout) -> Content:
    def shares(result: Result) -> Sequence[Cell]:
        if not result.uses_common_hashes:
            return [Dash()] * len(result.operations)
        return [number(o.hashing_percent, 1, "%") for o in result.operations.values()]

    rows: Rows = [[r.scheme, r.variant, *shares(r)] for r in results]
    note = (
        "A dash in place of the hashing share means that the folder calls no hash function in "
        "common/. Time in a folder's own hash functions is not counted as hashing."
    )
    has_dash = not all(result.uses_common_hashes for result in results)
    return [*NAMES, *_headings(primitive, "[%]")], rows, [note] if has_dash else []


def _size(primitive: str, results: Sequence[Result], layout: Layout) -> Content:
    parts = [".text", ".data", ".bss", "Total", "Linked"][: 5 if layout == Layout.COMPACT else 4]
    rows: list[list[Cell]] = []
    for result in results:
        if size := result.size:
            own = size.text, size.data, size.bss
            figures = [*own, sum(own), size.linked][: len(parts)]
            rows.append([result.scheme, result.variant, *map(number, figures)])
    return [*NAMES, *(f"{part} [bytes]" for part in parts)], rows, []


Maker = Callable[[str, Sequence[Result], Layout], Content]
SECTIONS: dict[str, tuple[Maker, Callable[[Result], object]]] = {
    "Speed Evaluation": (_speed, lambda r: r.executions),
    "Memory Evaluation": (_memory, lambda r: r.stack is not None),
    "Hashing Evaluation": (
        _hashing,
        lambda r: any(o.hashing_shares for o in r.operations.values()),
    ),
    "Size Evaluation": (_size, lambda r: r.size),
}


def _tables(
    title: str, results: Sequence[Result], layout: Layout, shares_notes: bool
) -> Iterator[Table]:
    make, is_measured = SECTIONS[title]
    groups = remarks.by_setting(results)
    for primitive, heading in PRIMITIVES.items():
        is_empty = True
        for setting, group in groups:
            if shown := [r for r in group if r.primitive == primitive and is_measured(r)]:
                columns, rows, notes = make(primitive, shown, layout)
                if shares_notes:
                    *_, notes = make(primitive, list(filter(is_measured, group)), layout)
                table, is_empty = remarks.table_of(shown, columns, rows, setting), False
                yield replace(table, title=heading, notes=notes)
        if is_empty and layout != Layout.COMPACT:
            yield Table(make(primitive, [], layout)[0], [], heading)


def sections(
    results: Sequence[Result], layout: Layout, shares_notes: bool = False
) -> list[Section]:
    """With `shares_notes`, a table's notes cover every primitive of its setting, so that the
    terminal can print them once."""
    made = (
        Section(title, list(_tables(title, results, layout, shares_notes))) for title in SECTIONS
    )
    return [section for section in made if section.tables]
