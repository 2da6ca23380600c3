"""Tables apart from any format. All text in them is plain, and each format escapes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from mupq.records import Conditions

TIMES = "\N{MULTIPLICATION SIGN}"


@dataclass(frozen=True)
class Number:
    value: float
    decimals: int = 0
    unit: str = ""  # for readers; a spreadsheet gets the bare number
    signed: bool = False

    def __str__(self) -> str:
        return f"{self.value:{'+' if self.signed else ''},.{self.decimals}f}{self.unit}"

    @property
    def bare(self) -> str:
        return f"{self.value:.{self.decimals}f}"


@dataclass(frozen=True)
class Dash(Number):
    """In a column of numbers, one that cannot be known."""

    value: float = 0

    def __str__(self) -> str:
        return "-"

    @property
    def bare(self) -> str:
        return ""


@dataclass(frozen=True)
class Spread:
    """pqm4's Markdown cell for cycles."""

    mean: int
    least: int
    most: int


Cell = str | Number | Spread | None
Rows = Sequence[Sequence[Cell]]


@dataclass
class Table:
    columns: Sequence[str]
    rows: Rows
    title: str = ""
    setting: str = ""  # a label for its conditions, if other tables have different ones
    warnings: list[str] = field(default_factory=list)  # what nobody should miss
    notes: list[str] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    minor: list[str] = field(default_factory=list)  # the warnings that a page may fold away
    measured_under: Conditions | None = None  # the setting of its rows, if they have only one

    @property
    def remarks(self) -> list[str]:
        return self.warnings + self.notes + self.conditions + self.sources

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it is set flush right."""
        columns = ([row[k] for row in self.rows] for k in range(len(self.columns)))
        return [bool(c) and not any(isinstance(cell, str | Spread) for cell in c) for c in columns]


@dataclass
class Section:
    title: str
    tables: list[Table]
    is_cited: bool = False  # its tables get LaTeX labels, which cost a second pass


def number(value: float | None, decimals: int = 0, unit: str = "") -> Number | None:
    return None if value is None else Number(value, decimals, unit)


def rounded(value: float) -> str:
    """To three digits, as in 41.3 M."""
    value = float(f"{value:.3g}")
    for scale, prefix in ((1e9, " G"), (1e6, " M"), (1e3, " k")):
        if value >= scale:
            return f"{value / scale:g}{prefix}"
    return f"{value:g}"


def split_unit(column: str) -> tuple[str, str]:
    name, _, unit = column.partition(" [")
    return name, unit.removesuffix("]")


def one_line(text: str) -> str:
    """Without what would end a row, steer a terminal or turn the writing round."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() else " " if c.isspace() else "\N{REPLACEMENT CHARACTER}" for c in text
    )
