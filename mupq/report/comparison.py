"""The tables beyond pqm4's: across schemes, against published figures, and what it leaves out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from mupq.catalog.primitives import PRIMITIVES
from mupq.catalog.published import Published
from mupq.report import remarks
from mupq.report.evaluation import NAMES, OPERATION_TITLES, Layout
from mupq.report.results import Result
from mupq.report.table import Cell, Number, Section, Table, number, split_unit

RowMaker = Callable[[Result], Iterator[list[Cell]]]


def section(
    title: str, results: Sequence[Result], columns: Sequence[str], rows: RowMaker, *notes: str
) -> list[Section]:
    """A table for each setting, of the results that have rows."""
    tables = []
    for setting, group in remarks.by_setting(results):
        made = [(result, own) for result in group if (own := list(rows(result)))]
        if shown := [result for result, _ in made]:
            cells = [row for _, own in made for row in own]
            tables.append(remarks.table_of(shown, columns, cells, setting))
            tables[-1].notes += notes
    return [Section(title, tables)] if tables else []


def _constant_time_status(result: Result, layout: Layout) -> str:
    if result.constant_time == "failed":
        return "no"
    has_passed = result.constant_time == "passed"
    yes = f"yes ({result.constant_time_scope})" if result.constant_time_scope else "yes"
    if not (count := len(result.variable_time)):
        return yes if has_passed else "not checked"
    if layout != Layout.COMPACT:  # scripts read these cells, so their wording is fixed
        return (
            f"{yes}, but for {count} declared" if has_passed else f"not checked, {count} declared"
        )
    functions = "1 function" if count == 1 else f"{count} functions"
    return f"{yes}, except {functions}" if has_passed else f"not checked; {functions} variable-time"


def _milliseconds(result: Result) -> Number | None:
    if not (result.total_cycles and result.conditions.clock_mhz):
        return None
    return Number(result.total_cycles / result.conditions.clock_mhz / 1000, 2)


def across_schemes(results: Sequence[Result], layout: Layout) -> list[Section]:
    # pqm4's CSV has eleven fields a line, and its speed section gives the operations.
    has_operations = layout != Layout.PQM4_CSV
    titles = "Key Generation", "Encaps, Derive or Sign", "Decaps or Verify"
    operations = titles if has_operations else ()
    sizes = "RAM", "Flash", "Public Key", "Secret Key", "Ciphertext or Signature"
    columns = [*NAMES, *(f"{name} [cycles]" for name in (*operations, "Total")), "Total [ms]"]
    columns += [*(f"{name} [bytes]" for name in sizes), "Security", "Constant Time"]

    def rows(r: Result) -> Iterator[list[Cell]]:
        means = [*(operation.mean for operation in r.operations.values()), None][: len(operations)]
        message = None if PRIMITIVES[r.primitive].reply == "pk" else r.message_bytes
        sizes = r.ram, r.linked, r.bytes.get("pk"), r.bytes.get("sk"), message
        cycles = map(number, (*means, r.total_cycles))
        status = r.security or "not stated", _constant_time_status(r, layout)
        yield [r.scheme, r.variant, *cycles, _milliseconds(r), *map(number, sizes), *status]

    note = (
        "Total is the sum of the operations' mean cycles. RAM is the sum of the deepest stack, the "
        "heap, .data and .bss. Flash is the size of the code and constants that remain after "
        "linking, including the common code that the folder calls."
    )
    return section("Comparison Across Schemes", results, columns, rows, note)


def across_schemes_in_parts(results: Sequence[Result]) -> list[Section]:
    """The same figures in two tables, because all the columns together do not fit a screen."""
    lengths = "Public Key", "Secret Key", "Ciphertext or Signature", "Constant Time"

    def part(table: Table, title: str, wanted: Callable[[str], bool]) -> Table:
        kept = [k for k, column in enumerate(table.columns) if wanted(split_unit(column)[0])]
        columns, *rows = ([row[k] for k in kept] for row in (table.columns, *table.rows))
        return replace(table, title=title, columns=list(map(str, columns)), rows=rows)

    def parts(table: Table) -> Iterator[Table]:
        costs = part(table, "Cycles and Memory", lambda name: name not in lengths)
        if any(isinstance(cell, Number) for row in costs.rows for cell in row):
            yield costs
        keys = part(table, "Keys and Security", lambda name: name in (*NAMES, *lengths, "Security"))
        yield replace(keys, notes=[])

    return [
        Section(whole.title, [half for table in whole.tables for half in parts(table)])
        for whole in across_schemes(results, Layout.COMPACT)
    ]


def _pairs(result: Result, published: Published) -> Iterator[tuple[str, int, int]]:
    """Each operation that both have cycles for, with ours and theirs."""
    for name, operation in result.operations.items():
        if operation.mean and name in published.cycles:
            yield name, operation.mean, published.cycles[name]


def contenders(results: Sequence[Result]) -> list[Result]:
    """The results to set against published figures: portable C only if nothing is tuned."""
    tuned = {(r.folder[:2], r.setting) for r in results if not r.is_portable and r.executions}
    return [r for r in results if not (r.is_portable and (r.folder[:2], r.setting) in tuned)]


def against_published(results: Sequence[Result]) -> list[Section]:
    def rows(r: Result) -> Iterator[list[Cell]]:
        for published in r.rivals:
            figures = [
                (f"{OPERATION_TITLES[o]} [cycles]", a, b) for o, a, b in _pairs(r, published)
            ]
            if r.stack is not None and published.stack:
                figures.append(("Stack [bytes]", r.stack, published.stack))
            for name, ours, theirs in figures:
                numbers = Number(ours), Number(theirs), Number(ours / theirs, 2)
                yield [r.scheme, r.variant, name, *numbers, published.source]

    columns = *NAMES, "Figure", "Ours", "Published", "Ratio", "Source"
    note = (
        "Ratio is our figure divided by the peer's. The peer's authors measured theirs under "
        "their own conditions, unless its source says that it was run on the virtual board."
    )
    return section("Comparison With Published Figures", contenders(results), columns, rows, note)


def records_to_beat(result: Result) -> Iterator[tuple[str, int, int, str]]:
    """Each operation with our cycles, the fewest that were published, and their source."""
    for name, operation in result.operations.items():
        published = [(p.cycles[name], p.source) for p in result.rivals if name in p.cycles]
        if operation.mean and published:
            yield name, operation.mean, *min(published)


def against_best(results: Sequence[Result]) -> list[Section]:
    """Short enough for a terminal, so the sources are numbered."""
    shown = contenders(results)
    cited = dict.fromkeys(source for r in shown for *_, source in records_to_beat(r))
    numbers = {source: k for k, source in enumerate(cited, 1)}

    def rows(r: Result) -> Iterator[list[Cell]]:
        for name, ours, theirs, source in records_to_beat(r):
            figures = Number(ours), Number(theirs), Number(ours / theirs, 2)
            yield [r.name, name, *figures, Number(numbers[source])]

    columns = "Folder", "Operation", "Cycles", "Published", "Ratio", "Source"
    notes = (f"Source {k}: {source}" for source, k in numbers.items())
    return section("Comparison With the Best Published Figures", shown, columns, rows, *notes)


def footprint(results: Sequence[Result]) -> list[Section]:
    def rows(r: Result) -> Iterator[list[Cell]]:
        if r.heap is not None or r.linked is not None:
            yield [r.scheme, r.variant, *map(number, (r.stack, r.heap, r.static_ram, r.linked))]

    columns = [*NAMES, *(f"{n} [bytes]" for n in ("Stack", "Heap", ".data and .bss", "Linked"))]
    return section("Heap and Linked Size", results, columns, rows)


def area(results: Sequence[Result]) -> list[Section]:
    def rows(r: Result) -> Iterator[list[Cell]]:
        if cells := r.area:
            counts = map(Number, (cells.lut, cells.ff, cells.dsp))
            yield [r.scheme, r.variant, *counts, Number(cells.bram36, 1)]

    note = "Area is in cells of the Xilinx 7 series, as Yosys counts them before place and route."
    return section("Area", results, [*NAMES, "LUT", "FF", "DSP", "BRAM36"], rows, note)


def variable_time(results: Sequence[Result]) -> list[Section]:
    def rows(r: Result) -> Iterator[list[Cell]]:
        return ([r.scheme, r.variant, *declaration] for declaration in r.variable_time.items())

    return section("Variable-Time Functions", results, [*NAMES, "Function", "Reason"], rows)


def sections(results: Sequence[Result], layout: Layout) -> list[Section]:
    return [
        *across_schemes(results, layout),
        *against_published(results),
        *(footprint(results) if layout != Layout.COMPACT else ()),
        *area(results),
        *variable_time(results),
    ]
