"""Stored results as tables and pages: records are merged into results, those are laid out as
tables, and a module for each format writes the tables."""

from collections.abc import Iterable, Sequence

from mupq.records import Record
from mupq.report import (
    as_csv,
    as_json,
    as_latex,
    as_markdown,
    columns,
    comparison,
    evaluation,
    functions,
    instructions,
)
from mupq.report.baseline import Comparison
from mupq.report.evaluation import Layout
from mupq.report.results import Result, collect
from mupq.report.table import Section

TABLE_FORMATS = {
    "md": (as_markdown.page, Layout.PQM4_MARKDOWN),
    "csv": (as_csv.sheet, Layout.PQM4_CSV),
    "latex": (as_latex.document, Layout.COMPACT),
}
FORMATS = (*TABLE_FORMATS, "json", "html")


def _html(results: Sequence[Result], baseline: Comparison | None, calls: list[Section]) -> str:
    from mupq.report import as_html  # matplotlib takes a second to load

    tables = [
        *comparison.across_schemes(results, Layout.COMPACT),
        *evaluation.sections(results, Layout.COMPACT),
        *comparison.against_published(results),
        *instructions.sections(results),
        *comparison.area(results),
        *comparison.variable_time(results),
        *calls,
    ]
    return as_html.page(results, baseline.sections() if baseline else [], tables)


def convert(
    form: str,
    results: Sequence[Result],
    baseline: Comparison | None = None,
    as_columns: bool = False,
) -> str:
    """The whole output in one of the formats."""
    schemes = [result for result in results if result.primitive]
    if form == "json":
        return as_json.document(results, baseline)
    if form == "html":
        return _html(schemes, baseline, functions.sections([r for r in results if r.called]))
    write, layout = TABLE_FORMATS[form]
    if baseline:
        return write(baseline.sections())
    if as_columns:
        return write(columns.sections(results))
    whole = evaluation.sections(schemes, layout) + comparison.sections(schemes, layout)
    more = instructions.sections(schemes) + functions.sections(results)
    return write(whole * bool(schemes or not results) + more)


def markdown(records: Iterable[Record]) -> str:
    """What benchmarks.py shows when it ends."""
    results = collect(records)
    tables = evaluation.sections(results, Layout.COMPACT) + comparison.area(results)
    tables += instructions.sections(results) + comparison.against_best(results)
    return as_markdown.terminal(tables)
