"""Tables as a LaTeX document. Each table also compiles alone, with the packages named here."""

import math
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mupq.report.table import TIMES, Cell, Section, Table, one_line, split_unit

PREAMBLE = r"""\documentclass{article}
\usepackage{booktabs,graphicx} % what the tables need
\usepackage[a4paper,landscape,margin=12mm]{geometry}
\usepackage{float}
\floatplacement{table}{H}
\setlength{\belowcaptionskip}{1ex}
\pagestyle{empty}
\begin{document}
"""
ROWS_ON_A_PAGE = 32
LONGEST_UNBROKEN = 40  # characters in a cell
LONGEST_REMARKS = 3000  # characters that fit under a full table
REMARKS_FOLLOW = "Warnings and conditions follow the last part."

SPECIAL = {
    **{c: f"\\{c}" for c in "#$%&_{}"},
    **{c: f"{{{c}}}" for c in "[]*"},  # or the line end before them would take them as its own
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "\N{EN DASH}": "--",
    "\N{EM DASH}": "---",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    TIMES: r"$\times$",
    **{
        letter: f"\\{command}{{}}"
        for letter, command in zip(
            "ßøØłŁæÆ\N{LATIN SMALL LETTER DOTLESS I}",
            ("ss", "o", "O", "l", "L", "ae", "AE", "i"),
            strict=True,
        )
    },
}
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def _character(c: str) -> str:
    """The output is ASCII, since pdflatex stops at a character that its fonts lack."""
    if c in SPECIAL or c.isascii():
        return SPECIAL.get(c, c)
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(c):04X}{{]}}"


def escape(text: str) -> str:
    composed = unicodedata.normalize("NFC", one_line(text))
    return "".join(map(_character, composed.replace("--", "-\0-"))).replace("\0", "{}")


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        return escape(cell)
    return "--" if cell is None else escape(str(cell)).replace("-", "$-$")


def _heading(column: str, right: bool) -> str:
    name, unit = split_unit(column)
    lines = textwrap.wrap(name, 14) + ([f"[{unit}]"] if unit else [])
    if len(lines) == 1:
        return escape(column)
    stacked = r"\\".join(map(escape, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{'r' if right else 'l'}@{{}}}}{stacked}\end{{tabular}}"


def _alignment(table: Table) -> str:
    letters = []
    for k, right in enumerate(table.numeric):
        is_prose = any(len(str(row[k])) > LONGEST_UNBROKEN for row in table.rows)
        letters.append("r" if right else r"p{.35\linewidth}" if is_prose else "l")
    return "".join(letters)


def _remarks(table: Table) -> Iterator[str]:
    yield r"\par\smallskip{\footnotesize\raggedright"
    for remark in table.remarks:
        text = rf"\textbf{{{escape(remark)}}}" if remark in table.warnings else escape(remark)
        yield from textwrap.wrap(
            rf"{text}\par", 100, break_long_words=False, break_on_hyphens=False
        )
    yield "}"


def _float(caption: str, label: str, table: Table) -> Iterator[str]:
    yield rf"\begin{{table}}\centering\small\caption{{{escape(caption)}}}{label}"
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield rf"\begin{{tabular}}{{{_alignment(table)}}}"
    yield r"\toprule"
    yield " &\n  ".join(map(_heading, table.columns, table.numeric)) + r" \\"
    yield r"\midrule"
    yield from (rf"{' & '.join(map(_cell, row))} \\" for row in table.rows)
    yield from (r"\bottomrule", r"\end{tabular}}", *_remarks(table), r"\end{table}")


def _label(caption: str, used: Counter[str]) -> str:
    """The caption's words, and a number if they have been used before."""
    words = "-".join(re.findall(r"[a-z0-9]+", caption.lower()))
    used[words] += 1
    name = f"{words}:{used[words]}" if used[words] > 1 else words
    return rf"\label{{tab:{name}}}"


def _parts(caption: str, table: Table, labels: Counter[str] | None) -> Iterator[str]:
    """A float cannot cross pages, so a long table is cut, and each part has the remarks."""
    remarks_fit = sum(map(len, table.remarks)) <= LONGEST_REMARKS
    frame = table if remarks_fit else Table(table.columns, [], warnings=[REMARKS_FOLLOW])
    count = math.ceil(len(table.rows) / ROWS_ON_A_PAGE)
    for k in range(count):
        rows = table.rows[k * len(table.rows) // count : (k + 1) * len(table.rows) // count]
        which = f" (part {k + 1} of {count})" if count > 1 else ""
        label = "" if labels is None else _label(caption, labels)
        yield "\n".join(_float(caption + which, label, replace(frame, rows=rows)))
    if not remarks_fit:
        yield "\n".join(_remarks(table))


def _tables(sections: Sequence[Section]) -> Iterator[str]:
    labels = Counter[str]()
    for section in sections:
        for table in section.tables:
            caption = ": ".join(filter(None, (section.title, table.title, table.setting)))
            yield from _parts(caption, table, labels if section.is_cited else None)


def document(sections: Sequence[Section]) -> str:
    tables = "\n\n".join(_tables(sections)) or "There are no results."
    return f"{PREAMBLE}\n{tables}\n\n\\end{{document}}\n"
