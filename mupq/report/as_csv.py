"""Tables as CSV, in pqm4's shape: headings are lines of their own, and all lines are as long."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from mupq.report.table import Cell, Number, Section, one_line

FIELDS = 11
# Where a spreadsheet would see a formula. Some locales also start a cell after a semicolon.
FORMULA = re.compile(r"""(^|;)(?=[\s"]*[-+=@])""")


def _field(cell: Cell) -> str:
    if isinstance(cell, Number):
        return cell.bare
    return "" if cell is None else FORMULA.sub(r"\1'", one_line(str(cell)))


def _lines(sections: Sequence[Section]) -> Iterator[Sequence[Cell]]:
    for section in sections:
        yield [section.title]
        for table in section.tables:
            yield from ([heading] for heading in (table.title, table.setting) if heading)
            yield table.columns
            yield from table.rows
            yield from ([remark] for remark in table.remarks)


def sheet(sections: Sequence[Section]) -> str:
    text = io.StringIO()
    width = max([FIELDS, *(len(table.columns) for one in sections for table in one.tables)])
    lines = ([*map(_field, line), *[""] * (width - len(line))] for line in _lines(sections))
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue()
