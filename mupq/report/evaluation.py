"""pqm4's four sections: speed, memory, hashing and size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto

from mupq.primitives import TABLE_ORDER
from mupq.records import OPERATIONS
from mupq.report import remarks
from mupq.report.results import Operation, Result
from mupq.report.table import Cell, Rows, Section, Spread, Table, number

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
        return [f"Means. The farthest run from its mean, where over 0.1%: {varying}."]
    return ["Means. Every run is within 0.1% of its mean."] * any(r.executions > 1 for r in results)


def _speed(primitive: str, results: Sequence[Result], layout: Layout) -> Content:
    if layout == Layout.COMPACT:
        rows = [_means(result) for result in results]
        return [*NAMES, "Runs", *_headings(primitive, "[cycles]")], rows, _ranges(results)
    rows = [[f"{r.scheme} ({r.executions} executions)", r.variant] for r in results]
    for row, result in zip(rows, results, strict=True):
        for operation in result.operations.values():
            row += _three_numbers(operation) if layout == Layout.PQM4_CSV else [_spread(operation)]
    if layout == Layout.PQM4_CSV:
        statistics = (f"[cycles] ({name})" for name in ("mean", "min", "max"))
        return [*NAMES, *_headings(primitive, *statistics)], rows, []
    return [column.lower() for column in (*NAMES, *_headings(primitive, "[cycles]"))], rows, []


def _memory(primitive: str, results: Sequence[Result], layout: Layout) -> Content:
    columns = [*NAMES, *_headings(primitive, "[bytes]")]
    rows: Rows = [
        [r.scheme, r.variant, *(number(o.stack) for o in r.operations.values())] for r in results
    ]
    if layout == Layout.COMPACT:
        rows = [[*row, number(r.heap)] for row, r in zip(rows, results, strict=True)]
        return [*columns, "Heap [bytes]"], rows, []
    heaps = ", ".join(f"{r.name} {r.heap} bytes" for r in results if r.heap)
    return columns, rows, [f"Heap, besides this stack: {heaps}."] if heaps else []


def _hashing(primitive: str, results: Sequence[Result], layout: Layout) -> Content:
    rows: Rows = [
        [r.scheme, r.variant, *(number(o.hashing_percent, 1, "%") for o in r.operations.values())]
        for r in results
    ]
    return [*NAMES, *_headings(primitive, "[%]")], rows, []


def _size(primitive: str, results: Sequence[Result], layout: Layout) -> Content:
    has_linked = layout == Layout.COMPACT
    parts = [".text", ".data", ".bss", "Total", *["Linked"] * has_linked]
    rows: list[list[Cell]] = []
    for result in results:
        if size := result.size:
            own = size.text, size.data, size.bss
            figures = [*own, sum(own), *[size.linked] * has_linked]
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


def _tables(title: str, results: Sequence[Result], layout: Layout) -> Iterator[Table]:
    make, is_measured = SECTIONS[title]
    groups = remarks.by_setting(results)
    for primitive, heading in PRIMITIVES.items():
        is_empty = True
        for setting, group in groups:
            if shown := [r for r in group if r.primitive == primitive and is_measured(r)]:
                columns, rows, notes = make(primitive, shown, layout)
                table, is_empty = remarks.table_of(shown, columns, rows, setting), False
                yield replace(table, title=heading, notes=notes)
        if is_empty and layout != Layout.COMPACT:
            yield Table(make(primitive, [], layout)[0], [], heading)


def sections(results: Sequence[Result], layout: Layout) -> list[Section]:
    made = (Section(title, list(_tables(title, results, layout))) for title in SECTIONS)
    return [section for section in made if section.tables]
