"""Reads pqm4's benchmarks.csv, for use as a baseline. A column's heading says what it holds."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from mupq.catalog import printable
from mupq.catalog.primitives import PRIMITIVES
from mupq.catalog.published import MOST_CYCLES
from mupq.errors import UsageError
from mupq.records import Record, Samples, Size
from mupq.store.pqm4_results import UNRECORDED
from mupq.system import paths

LONGEST_FILE = 16 << 20
SECTIONS = ("speed evaluation", "memory evaluation", "size evaluation")  # the others are not read
NAMES, PARTS = ("scheme", "implementation"), (".text", ".data", ".bss")
UNUSED = re.compile(r".*\((min|max)\)|(total|linked|heap)\b.*|runs|")

Figure = tuple[str, str]  # cycles or stack, with an operation; or size, with a part


def _plain(heading: str) -> str:
    return re.sub(r"[\s_]+", "", heading.casefold())


TITLES = {_plain(primitive.title): name for name, primitive in PRIMITIVES.items()}


def _count(cell: str) -> int:
    """A spreadsheet may group the digits. If it rounds them, as in 1.2E+06, the count is lost."""
    grouped = re.fullmatch(r"[1-9][0-9]{0,2}([,. '])[0-9]{3}(\1[0-9]{3})*", cell)
    whole = re.fullmatch(
        r"([0-9]{1,16})([.,]0{1,2})?", re.sub(r"\D", "", cell) if grouped else cell
    )
    if not whole or int(whole[1]) > MOST_CYCLES:
        raise ValueError(f"{cell[:30]!r} is not a count" if cell else "a figure is missing")
    return int(whole[1])


def _headings(section: str, primitive: str) -> dict[str, Figure]:
    if section == _plain(SECTIONS[2]):
        return {f"{part} [bytes]": ("size", part) for part in PARTS}
    kind, unit = ("cycles", "[cycles] (mean)") if "speed" in section else ("stack", "[bytes]")
    operations = PRIMITIVES[primitive].operations.items()
    return {f"{title} {unit}": (kind, name) for name, title in operations}


def _columns(row: Sequence[str], headings: Mapping[str, Figure]) -> dict[Figure, int]:
    """A column may be missing, but not beside an unknown one, which may be it by another name."""
    known = {_plain(text).removesuffix("(mean)"): figure for text, figure in headings.items()}
    known |= {name: ("name", name) for name in NAMES}
    columns, unknown = dict[Figure, int](), []
    for k, heading in enumerate(row):
        if figure := known.get(_plain(heading).removesuffix("(mean)")):
            if columns.setdefault(figure, k) != k:
                raise ValueError(f"two columns are headed {heading!r}")
        elif not UNUSED.fullmatch(heading.casefold()):
            unknown.append(heading)
    missing = [text for text, figure in headings.items() if figure not in columns]
    if missing and (unknown or len(missing) == len(headings) or missing[0].startswith(PARTS)):
        other = f", and {unknown[0][:60]!r} is not a heading that pqm4 writes" if unknown else ""
        raise ValueError(f"no column is headed {missing[0]!r}{other}")
    return columns


def _record(primitive: str, cells: Mapping[Figure, str]) -> Record:
    """The table has no samples, so the mean stands as the only one."""
    scheme = re.sub(r"(?i) ?\([0-9,.]+ executions?\)$", "", cells["name", "scheme"])
    if not (scheme and (implementation := cells["name", "implementation"])):
        raise ValueError("the row names no scheme, or no implementation")
    record = Record(
        format=1,
        primitive=primitive,
        scheme=printable(scheme),
        implementation=printable(implementation),
        time=datetime.fromtimestamp(0, UTC),
        conditions=UNRECORDED,
    )
    if ("size", PARTS[0]) in cells:
        record.size = Size(*(_count(cells["size", part]) for part in PARTS))
    for (kind, operation), cell in cells.items():
        if kind == "stack" and cell:
            record.operations[operation] = Samples(stack=_count(cell))
        elif kind == "cycles" and cell:
            if not (cycles := _count(cell)):
                raise ValueError("a count of 0 cycles is impossible")
            record.operations[operation] = Samples(cycles=[cycles])
    return record


def _records(rows: Iterable[Sequence[str]]) -> Iterator[Record]:
    """A row with one cell is a heading or a remark. Every other row is read, or is an error."""
    section, title, primitive = "", "", ""
    columns: dict[Figure, int] | None = {}  # None in a section that is not read
    seen, width = set[tuple[str, ...]](), 0
    for row in ([" ".join(cell.split()) for cell in cells] for cells in rows):
        filled = [_plain(cell) for cell in row if cell]
        if filled and filled[0] in TITLES:
            title = TITLES[filled[0]]
        elif filled and filled[0] in map(_plain, SECTIONS):
            section, columns = filled[0], {}
        elif len(filled) == 1 and re.fullmatch(r"hashingevaluation|comparison.*", filled[0]):
            columns = None
        elif columns is None and any(re.search(r"^\.text|\(mean\)$", cell) for cell in filled):
            raise ValueError("the table lacks the heading 'Speed Evaluation' or 'Size Evaluation'")
        elif len(filled) < 2 or columns is None:
            continue
        elif {*NAMES} <= {*filled}:
            if not (section and title):
                raise ValueError(
                    "the table lacks a heading such as 'Speed Evaluation', "
                    "or one such as 'Signature Schemes'"
                )
            primitive, title, width = title, "", max(k for k, cell in enumerate(row) if cell) + 1
            columns = _columns(row, _headings(section, primitive))
        elif columns:
            if any(row[width:]) or len(row) <= max(columns.values()):
                raise ValueError("the row does not have a cell for each heading")
            record = _record(primitive, {figure: row[k] for figure, k in columns.items()})
            if (key := (section, primitive, record.scheme, record.implementation)) in seen:
                raise ValueError(f"{key[2]}/{key[3]} is listed twice; keep the row to compare with")
            seen.add(key)
            yield record
        elif section:
            raise ValueError("no row above it has the headings Scheme and Implementation")


def read(path: Path) -> list[Record]:
    if (raw := paths.read_limited(path, LONGEST_FILE)) is None:
        raise UsageError(f"{path} is longer than the limit of {LONGEST_FILE >> 20} MiB")
    # A spreadsheet may have saved it with another separator, which the row of headings shows.
    beside = re.search(
        r'(?i)implementation"? *([,;\t|])|([,;\t|])[ "]*implementation', text := paths.text_of(raw)
    )
    separator = beside[1] or beside[2] if beside else ","
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        records = list(_records(rows))
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{path}, line {rows.line_num}: {error}") from None
    if not records:
        raise UsageError(
            f"{path} has no table under 'Speed Evaluation', as pqm4's benchmarks.csv does"
        )
    return records
