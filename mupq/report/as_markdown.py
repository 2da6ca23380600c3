"""Tables as Markdown, for a page or for a terminal."""

import html
import re
import textwrap
from collections.abc import Iterator, Sequence

from mupq.report.table import Cell, Section, Spread, Table, one_line, split_unit

WIDTH = 100
# An underscore inside a word means nothing, and names are full of those.
MARKUP = re.compile(r"[\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])")


def escape(text: str) -> str:
    return MARKUP.sub(r"\\\g<0>", html.escape(one_line(text), quote=False))


def _cell(cell: Cell) -> str:
    if isinstance(cell, Spread):
        return f"AVG: {cell.mean:,} <br /> MIN: {cell.least:,} <br /> MAX: {cell.most:,}"
    if isinstance(cell, str):  # the units in our own labels are not links
        return re.sub(r"\\\[(cycles|bytes)\\\]$", r"[\1]", escape(cell))
    return "" if cell is None else str(cell)


def _heading(column: str) -> str:
    """A column may be named for a user's flags, but the unit at its end is ours."""
    name, unit = re.findall(r"(?s)^(.*?)( \[(?:\w+|%)\])?$", column)[0]
    return escape(name) + str(unit)


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _grid(table: Table) -> Iterator[str]:
    """Unpadded, as pqm4 writes it, so that a change of one figure is a change of one line."""
    yield _line([_heading(column) for column in table.columns])
    rules = zip(table.columns, table.numeric, strict=True)
    yield _line(["-" * (len(name) - 1) + (":" if right else "-") for name, right in rules])
    yield from (_line([*map(_cell, row)]) for row in table.rows)


def _page(sections: Sequence[Section]) -> Iterator[str]:
    for section in sections:
        yield f"# {section.title}"
        heading = ""
        for table in section.tables:
            if table.title != heading:
                yield f"## {(heading := table.title)}"
            if table.setting:
                yield f"{'###' if heading else '##'} {escape(table.setting)}"
            yield from _grid(table)
            if table.remarks:
                yield from ("", *(f"- {escape(remark)}" for remark in table.remarks))
            yield ""


def page(sections: Sequence[Section]) -> str:
    return "\n".join(_page(sections))


def _aligned_grid(table: Table, columns: Sequence[str]) -> Iterator[str]:
    rows = [list(columns), *([*map(_cell, row)] for row in table.rows)]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    shape = list(zip(widths, table.numeric, strict=True))
    rows.insert(1, ["-" * (width - 1) + (":" if right else "-") for width, right in shape])
    for row in rows:
        cells = zip(row, shape, strict=True)
        yield _line([c.rjust(width) if right else c.ljust(width) for c, (width, right) in cells])


def _bullets(remarks: Sequence[str]) -> Iterator[str]:
    for remark in remarks:
        # No line may begin with what would start a list or underline a heading.
        text = re.sub(r" (?=([-+=]+|\d+[.)])( |$))", "\0", f"- {escape(remark)}")
        lines = textwrap.wrap(
            text, WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        yield from (line.replace("\0", " ") for line in lines)


def _terminal(sections: Sequence[Section]) -> Iterator[str]:
    conditions: dict[str, str] = {}
    for section in sections:
        yield f"# {section.title}"
        for table in section.tables:
            # The unit moves from the columns to the heading, which keeps the lines short.
            columns, units = zip(*map(split_unit, table.columns), strict=True)
            if heading := ", ".join(filter(None, (table.title, escape(table.setting)))):
                yield f"## {heading}" + f" [{units[-1]}]" * bool(units[-1])
            yield from _aligned_grid(table, columns)
            if remarks := table.warnings + table.notes:
                yield from ("", *_bullets(remarks))
            yield ""
            conditions[table.setting] = table.conditions[0]
    yield from (
        "# Conditions",
        *_bullets([c.removeprefix("Conditions: ") for c in conditions.values()]),
    )


def terminal(sections: Sequence[Section]) -> str:
    """Aligned and narrow, with the conditions once at the end."""
    return "\n".join(_terminal(sections)) + "\n"
