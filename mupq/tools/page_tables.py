"""Fills each `<!-- table NAME -->` of a page with the macro NAME of its template in docs/tables/.

A template asks for `ours(...)` and `peer(...)`. A first pass only notes what it asks for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from mupq.catalog import Folder, targets
from mupq.catalog.primitives import PRIMITIVES
from mupq.catalog.published import Published
from mupq.errors import Failure
from mupq.records import Record
from mupq.report.results import collect
from mupq.tools.answers import Answer, Figures, Question, figures_of

TEMPLATES = Path("docs/tables")
TABLE = re.compile(r"(?s)(<!-- table (\w+) -->\n).*?(<!-- end -->)")
TOLERANCE = 0.005
USUAL = targets.usual().platforms[0]


def _listed(numbers: float | Iterable[float], unit: float = 1, digits: int = 0) -> str:
    """The filter `n`: in that unit, and with slashes between several."""
    values = numbers.values() if isinstance(numbers, dict) else numbers
    return " / ".join(
        f"{v / unit:,.{digits}f}" for v in ([values] if isinstance(values, int | float) else values)
    )


def _unknown() -> Figures:
    return Figures(
        defaultdict(int),
        defaultdict(int),
        defaultdict(int, any=0),
        defaultdict(int),
        area=defaultdict(float),
    )


@dataclass
class Pages:
    top: Path
    records: Iterable[Record]  # the shipped ones
    answers: Mapping[Question, Answer] = field(default_factory=dict)
    asked: list[Question] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._shipped = {f"{r.scheme}/{r.implementation}": r for r in collect(self.records)}

    def _path(self, name: str) -> Path:
        for path in (self.top / primitive / name for primitive in PRIMITIVES):
            if path.is_dir():
                return path
        raise Failure(f"a template in {TEMPLATES} names {name}, which is not there")

    def ours(
        self, name: str, on: str = USUAL, mhz: int = 0, runs: int = 0, call: str = ""
    ) -> Figures:
        if (on, mhz, runs, call) == (USUAL, 0, 0, ""):
            return figures_of(self._shipped[name])
        question = Question(str(self._path(name).relative_to(self.top)), on, mhz, runs, call)
        self.asked.append(question)
        return self.answers[question].figures if question in self.answers else _unknown()

    def called(self, name: str, call: str, on: str = USUAL) -> int:
        return self.ours(name, on, call=call).counts[call.split()[0]]

    def peer(self, scheme: str, source: str) -> Published:
        """The first in its scheme.toml whose source has those words."""
        return next(
            p for p in Folder(self._path(scheme) / "ref").about().published if source in p.source
        )

    def typed(self, name: str, operation: str, cycles: float) -> str:
        """Stands beside a breakdown that was typed in, and fails once its total has moved."""
        if abs((now := self.ours(name).counts[operation]) - cycles) > TOLERANCE * cycles:
            raise Failure(
                f"{TEMPLATES} has typed figures from when {name} took {cycles:,.0f} cycles for "
                f"{operation}, and it now takes {now:,}; measure them again as the page says"
            )
        return ""

    def texts(self) -> Iterator[tuple[Path, str]]:
        loader = jinja2.FileSystemLoader(self.top / TEMPLATES)
        jinja = jinja2.Environment(
            loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True
        )
        jinja.globals |= {f.__name__: f for f in (self.ours, self.called, self.peer, self.typed)}
        jinja.filters["n"] = _listed
        for template in sorted((self.top / TEMPLATES).glob("*.md.jinja")):
            page = Path("" if template.stem == "README.md" else "docs", template.stem)
            macros = jinja.get_template(template.name).module
            yield page, _filled((self.top / page).read_text("utf-8"), macros)


def _filled(page: str, macros: object) -> str:
    return TABLE.sub(lambda m: f"{m[1]}\n{getattr(macros, m[2])().strip()}\n\n{m[3]}", page)


def questions(top: Path, records: Iterable[Record]) -> list[Question]:
    pages = Pages(top, records)
    dict(pages.texts())
    return pages.asked
