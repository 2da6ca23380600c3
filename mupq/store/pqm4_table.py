"""Reads pqm4's benchmarks.csv, for use as a baseline."""

import contextlib
import csv
import io
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from mupq.catalog import printable
from mupq.catalog.primitives import OPERATIONS, PRIMITIVES
from mupq.catalog.published import MOST_CYCLES
from mupq.errors import UsageError
from mupq.records import Record, Samples, Size
from mupq.store.pqm4_results import UNRECORDED
from mupq.system import paths

LONGEST_FILE = 16 << 20
SPEED, MEMORY, SIZE = "Speed Evaluation", "Memory Evaluation", "Size Evaluation"
BY_TITLE = {primitive.title: name for name, primitive in PRIMITIVES.items()}


def _count(cell: str) -> int:
    is_grouped = re.fullmatch(r"[0-9]{1,3}([,. ][0-9]{3})+", cell)
    with contextlib.suppress(ValueError):
        value = float(re.sub(r"\D", "", cell) if is_grouped else cell)
        if value.is_integer() and 0 <= value <= MOST_CYCLES:
            return int(value)
    raise ValueError(f"{cell[:30]!r} is not a count" if cell else "a figure is missing")


def _record(section: str, primitive: str, row: Sequence[str]) -> Record:
    """The table has no samples, so the mean stands as the only one."""
    scheme = re.sub(r" \([0-9]+ executions\)$", "", row[0])
    record = Record(
        format=1,
        primitive=primitive,
        scheme=printable(scheme),
        implementation=printable(row[1]),
        time=datetime.fromtimestamp(0, UTC),
        conditions=UNRECORDED,
    )
    cells = [*row[2:], *[""] * 9]
    if section == SIZE:
        record.size = Size(*map(_count, cells[:3]))
    for k, name in enumerate(OPERATIONS[primitive]):
        if section == SPEED and any(cells[3 * k : 3 * k + 3]):
            mean, _least, _most = map(_count, cells[3 * k : 3 * k + 3])
            record.operations[name] = Samples(cycles=[mean] if mean else [])
        elif section == MEMORY and cells[k]:
            record.operations[name] = Samples(stack=_count(cells[k]))
    return record


def _records(path: Path, text: str) -> Iterator[Record]:
    # A spreadsheet may have saved it with another separator, which follows the first heading.
    separator = re.match(r'\s*"?[\w ]*"?([,;\t])', text)
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator[1] if separator else ",")
    section = primitive = ""
    try:
        for cells in rows:
            first, second, *_ = row = [*(" ".join(cell.split()) for cell in cells), "", ""]
            if first in BY_TITLE:
                primitive = BY_TITLE[first]
            elif first.endswith(" Evaluation") or first.startswith("Comparison "):
                section, primitive = first, ""
            elif primitive and section in (SPEED, MEMORY, SIZE) and second:
                if first.lower() == "scheme":
                    continue
                yield _record(section, primitive, row)
    except (ValueError, csv.Error) as error:
        raise UsageError(f"{path}, line {rows.line_num}: {error}") from None


def read(path: Path) -> list[Record]:
    if (raw := paths.read_limited(path, LONGEST_FILE)) is None:
        raise UsageError(f"{path} is longer than the limit of {LONGEST_FILE >> 20} MiB")
    if not (records := list(_records(path, paths.text_of(raw)))):
        raise UsageError(f"{path} has no table under '{SPEED}', as pqm4's benchmarks.csv does")
    return records
