"""Results as one page that needs no other file and no network."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import jinja2

from mupq.catalog.primitives import TABLE_ORDER
from mupq.records import Conditions
from mupq.report import flames, plots, remarks
from mupq.report.comparison import contenders, records_to_beat
from mupq.report.evaluation import OPERATION_TITLES
from mupq.report.results import Result
from mupq.report.table import Number, Section, Table, one_line, rounded, split_unit


@dataclass
class Platform:
    """A part of the page, with the pictures and tables of one setting."""

    title: str
    conditions: str
    results: list[Result] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)

    @property
    def contenders(self) -> list[Result]:
        return [result for result in contenders(self.results) if any(records_to_beat(result))]

    @property
    def plotted(self) -> list[Result]:
        return [r for r in self.results if r.total_cycles and (r.wire_bytes or r.ram)]

    @property
    def profiled(self) -> list[Result]:
        return [r for r in self.results if any(one.profile for one in r.operations.values())]


def _platforms(results: Sequence[Result], sections: Sequence[Section]) -> list[Platform]:
    settings = {result.setting for result in results}
    settings |= {t.measured_under for one in sections for t in one.tables if t.measured_under}
    platforms = {
        setting: Platform(title, remarks.describe(setting))
        for setting, title in remarks.titles(settings).items()
    }
    for result in results:
        platforms[result.setting].results.append(result)
    for section in sections:
        own: dict[Conditions, list[Table]] = {}
        for table in section.tables:
            if table.measured_under:
                own.setdefault(table.measured_under, []).append(replace(table, setting=""))
        for setting, tables in own.items():
            platforms[setting].sections.append(Section(section.title, tables))
    return list(platforms.values())


def _trade_offs(results: Sequence[Result]) -> list[str]:
    drawn = (
        plots.trade_off(results, lambda r: r.wire_bytes, "Bytes on the wire"),
        plots.trade_off(results, lambda r: r.ram, "Bytes of RAM"),
    )
    return list(filter(None, drawn))


def page(results: Sequence[Result], changes: Sequence[Section], tables: Sequence[Section]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("mupq.report", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "about": remarks.table_of,
        "frames": flames.frames,
        "grouped": "{:,}".format,
        "one_line": one_line,
        "records_to_beat": lambda result: list(records_to_beat(result)),
        "rounded": rounded,
        "split_unit": split_unit,
        "trade_offs": _trade_offs,
    }
    templates.tests["caution"] = {r.security for r in results if not r.deployable}.__contains__
    templates.tests["figure"] = lambda cell: isinstance(cell, Number)
    return templates.get_template("page.html").render(
        folders=len({result.folder for result in results}),
        schemes=len({result.folder[:2] for result in results}),
        about=Table(
            [], [], warnings=remarks.warnings(results), minor=remarks.minor_warnings(results)
        ),
        changes=changes,
        platforms=_platforms(results, tables),
        OPERATIONS=OPERATION_TITLES,
        PRIMITIVES=TABLE_ORDER,
    )
