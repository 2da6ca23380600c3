"""Results as one page that needs no other file and no network."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import jinja2

from mupq.primitives import TABLE_ORDER
from mupq.report import flames, plots, remarks
from mupq.report.comparison import contenders, records_to_beat
from mupq.report.evaluation import OPERATION_TITLES
from mupq.report.results import Result
from mupq.report.table import Number, Section, Table, one_line, rounded, split_unit


@dataclass
class Panel:
    """Pictures of results that share a setting. Its table has no cells, only what is said of it."""

    about: Table
    results: Sequence[Result]


def _panels(results: Sequence[Result], wanted: Callable[[Result], object]) -> Iterator[Panel]:
    for setting, group in remarks.by_setting(results):
        if shown := [result for result in group if wanted(result)]:
            yield Panel(remarks.table_of(shown, setting=setting), shown)


def _trade_offs(results: Sequence[Result]) -> list[str]:
    drawn = (
        plots.trade_off(results, lambda r: r.wire_bytes, "Bytes on the wire"),
        plots.trade_off(results, lambda r: r.ram, "Bytes of RAM"),
    )
    return list(filter(None, drawn))


def _is_plotted(result: Result) -> bool:
    return bool(result.total_cycles and (result.wire_bytes or result.ram))


def _is_profiled(result: Result) -> bool:
    return any(operation.profile for operation in result.operations.values())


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
        "frames": flames.frames,
        "grouped": "{:,}".format,
        "one_line": one_line,
        "records_to_beat": lambda result: list(records_to_beat(result)),
        "rounded": rounded,
        "split_unit": split_unit,
        "trade_offs": _trade_offs,
    }
    templates.tests["figure"] = lambda cell: isinstance(cell, Number)
    return templates.get_template("page.html").render(
        folders=len({result.folder for result in results}),
        schemes=len({result.folder[:2] for result in results}),
        settings=[remarks.describe(group[0].setting) for _, group in remarks.by_setting(results)],
        warnings=remarks.warnings(results),
        changes=changes,
        contenders=list(_panels(contenders(results), lambda result: any(records_to_beat(result)))),
        plotted=list(_panels(results, _is_plotted)),
        tables=tables,
        profiled=list(_panels(results, _is_profiled)),
        OPERATIONS=OPERATION_TITLES,
        PRIMITIVES=TABLE_ORDER,
    )
