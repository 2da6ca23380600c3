"""Fills each `<!-- table NAME -->` of a page with the macro NAME of its template in docs/tables/.

A template asks for `ours(...)` and `peer(...)`. A first pass only notes what it asks for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from msgspec.structs import asdict

from mupq.catalog import Folder, targets
from mupq.catalog.primitives import PRIMITIVES
from mupq.catalog.published import Published
from mupq.errors import Failure
from mupq.records import Record
from mupq.report.results import Result, collect

TEMPLATES = Path("docs/tables")
TABLE = re.compile(r"(?s)(<!-- table (\w+) -->\n).*?(<!-- end -->)")
TOLERANCE = 0.005
USUAL = targets.usual().platforms[0]

Key = tuple[str, str, str, float, str]  # scheme, implementation, platform, clock and call


@dataclass(frozen=True)
class Question:
    """What to measure. With the defaults, it is a row of benchmarks.md."""

    folder: Folder
    platform: str = USUAL
    mhz: float = 0  # zero: the platform's usual clock
    runs: int = 0  # zero: as scheme.toml says
    call: str = ""  # a function and its arguments, with _ or _SIZE for a buffer

    @property
    def clock_mhz(self) -> float:
        return self.mhz or targets.board(self.platform).benchmark_mhz

    @property
    def key(self) -> Key:
        return (
            self.folder.scheme,
            self.folder.implementation,
            self.platform,
            self.clock_mhz,
            self.call,
        )

    def __str__(self) -> str:
        clock = f" at {self.mhz} MHz" if self.mhz else ""
        return f"{self.folder} on {self.platform}{clock} {self.call}".rstrip()


def key_of(record: Record) -> Key:
    call, under = record.called[0].function if record.called else "", record.conditions
    return record.scheme, record.implementation, under.platform, under.clock_mhz, call


def _unknown() -> dict[str, Any]:
    return defaultdict(lambda: 1, any=1)


@dataclass(frozen=True)
class Figures:
    """Counts are means, of cycles or else of instructions. Each table is by operation."""

    counts: dict[str, int] = field(default_factory=_unknown)
    multiplies: dict[str, int] = field(default_factory=_unknown)
    stacks: dict[str, int] = field(default_factory=_unknown)
    drawn: dict[str, int] = field(default_factory=_unknown)
    area: dict[str, float] = field(default_factory=_unknown)
    flash: int = 1  # linked
    own: int = 1  # the folder's own code and tables
    static: int = 1  # RAM


def figures_of(result: Result) -> Figures:
    operations, size = result.operations.items(), result.size
    counted = {name: o.mean_instructions for name, o in operations if o.mean_instructions}
    return Figures(
        {name: o.mean for name, o in operations if o.mean}
        or {name: both[0] for name, both in counted.items()}
        or {name.split()[0]: mean.cycles for name, mean in result.mean_calls.items()},
        {name: both[1] for name, both in counted.items()},
        {name: o.stack for name, o in operations if o.stack is not None},
        {name: o.mean_drawn for name, o in operations if o.mean_drawn},
        asdict(result.area) if result.area else {},
        result.linked or 0,
        size.text + size.data if size else 0,
        result.static_ram or 0,
    )


def _listed(numbers: float | Iterable[float], unit: float = 1, digits: int = 0) -> str:
    """The filter `n`: in that unit, and with slashes between several."""
    values = numbers.values() if isinstance(numbers, dict) else numbers
    return " / ".join(
        f"{v / unit:,.{digits}f}" for v in ([values] if isinstance(values, int | float) else values)
    )


@dataclass
class Pages:
    top: Path
    records: Mapping[Key, Record]
    _asked: list[Question] | None = None  # during the first pass

    def _path(self, name: str) -> Path:
        for path in (self.top / primitive / name for primitive in PRIMITIVES):
            if path.is_dir():
                return path
        raise Failure(f"a template in {TEMPLATES} names {name}, which is not there")

    def ours(
        self, name: str, on: str = USUAL, mhz: float = 0, runs: int = 0, call: str = ""
    ) -> Figures:
        question = Question(Folder(self._path(name)), on, mhz, runs, call)
        if self._asked is not None:
            self._asked.append(question)
            return Figures()
        if question.key not in self.records:
            raise Failure(f"there is no figure of {question}; run `make figures`")
        return figures_of(*collect([self.records[question.key]]))

    def called(self, name: str, call: str, on: str = USUAL) -> int:
        return self.ours(name, on, call=call).counts[call.split()[0]]

    def peer(self, scheme: str, source: str, mhz: float = 0) -> Published:
        """The first in its scheme.toml whose source has those words."""
        every = Folder(self._path(scheme) / "ref").about().published
        return next(one for one in every if source in one.source and one.clock_mhz == mhz)

    def parts(self, scheme: str, source: str) -> dict[str, float]:
        """That peer's figures for anything but a whole operation."""
        return Folder(self._path(scheme) / "ref").about().parts[source]

    def typed(self, name: str, operation: str, cycles: float) -> str:
        """Stands beside a breakdown that was typed in, and fails once its total has moved."""
        now = self.ours(name).counts[operation]
        if self._asked is None and abs(now - cycles) > TOLERANCE * cycles:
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
        functions = self.ours, self.called, self.peer, self.parts, self.typed
        jinja.globals |= {function.__name__: function for function in functions}
        jinja.filters["n"] = _listed
        pages = {page.name: page.relative_to(self.top) for page in self.top.glob("docs/*/*.md")}
        for template in sorted((self.top / TEMPLATES).glob("*.md.jinja")):
            page = pages.get(template.stem, Path(template.stem))  # the README is at the top
            macros = jinja.get_template(template.name).module
            yield page, _filled((self.top / page).read_text("utf-8"), macros)

    def questions(self) -> list[Question]:
        asked: list[Question] = []
        dict(Pages(self.top, self.records, asked).texts())
        return asked


def _filled(page: str, macros: object) -> str:
    return TABLE.sub(lambda m: f"{m[1]}\n{getattr(macros, m[2])().strip()}\n\n{m[3]}", page)
