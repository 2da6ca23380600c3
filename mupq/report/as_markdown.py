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
        yield f"# {escape(section.title)}"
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


def _aligned_section(section: Section) -> Iterator[str]:
    yield f"# {section.title}"
    for table in section.tables:
        # The unit moves from the columns to the heading, which keeps the lines short.
        columns, units = zip(*map(split_unit, table.columns), strict=True)
        if heading := ", ".join(filter(None, (table.title, escape(table.setting)))):
            yield f"## {heading} [{units[-1]}]" if units[-1] else f"## {heading}"
        yield from _aligned_grid(table, columns)
        yield ""


def _notes(tables: Sequence[Table], general: Sequence[str]) -> Iterator[str]:
    """Each note once. One that holds for only some settings stands under their names."""
    settings: dict[str, dict[str, None]] = {}
    for table in tables:
        for note in table.warnings + table.notes:
            settings.setdefault(note, {})[table.setting] = None
    everywhere = {table.setting for table in tables}
    headed = {"": list(general)}
    for note, own in settings.items():
        heading = "" if own.keys() == everywhere else "; ".join(filter(None, own))
        headed.setdefault(heading, []).append(note)
    if general or settings:
        yield "# Notes"
    for heading, notes in headed.items():
        if heading:
            yield f"## {escape(heading)}"
        if notes:
            yield from (*_bullets(notes), "")


def terminal(sections: Sequence[Section], notes: Sequence[str] = ()) -> str:
    """Aligned and narrow. After the tables come `notes`, the tables' notes and their conditions."""
    tables = [table for section in sections for table in section.tables]
    conditions = (c.removeprefix("Conditions: ") for table in tables for c in table.conditions)
    lines = [line for section in sections for line in _aligned_section(section)]
    lines += [*_notes(tables, notes), "# Conditions", *_bullets(list(dict.fromkeys(conditions)))]
    return "\n".join(lines) + "\n"


def terminal_summary(section: Section, warnings: Sequence[str]) -> str:
    return "\n".join([*_aligned_section(section), *_bullets(warnings)]).rstrip() + "\n"
