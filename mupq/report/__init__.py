"""Stored results as tables and pages: the runs of a folder are merged into one result, the
results are laid out as tables, and a module for each format writes the tables."""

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
    remarks,
    rivals,
    summary,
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


def _compared(baseline: Comparison) -> list[Section]:
    return rivals.sections(baseline) if baseline.against else baseline.sections()


def _html(results: Sequence[Result], baseline: Comparison | None, calls: list[Section]) -> str:
    from mupq.report import as_html  # matplotlib takes a second to load

    tables = [
        *comparison.across_schemes_in_parts(results),
        *evaluation.sections(results, Layout.COMPACT),
        *comparison.against_published(results),
        *instructions.sections(results),
        *comparison.area(results),
        *comparison.variable_time(results),
        *calls,
    ]
    return as_html.page(results, _compared(baseline) if baseline else [], tables)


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
        return write(_compared(baseline))
    if as_columns:
        return write(columns.sections(results))
    whole = evaluation.sections(schemes, layout) + comparison.sections(schemes, layout)
    more = instructions.sections(schemes) + functions.sections(results)
    has_only_calls = results and not schemes
    return write(more if has_only_calls else whole + more)


def _details(results: Sequence[Result]) -> str:
    sections = evaluation.sections(results, Layout.COMPACT, shares_notes=True)
    sections += comparison.area(results) + instructions.sections(results)
    sections += comparison.against_best(results)
    titles = remarks.titles({result.setting for result in results})
    for table in (table for section in sections for table in section.tables):
        table.warnings = []  # they are given once, for the whole run
        if table.setting and table.measured_under:
            table.setting = titles[table.measured_under]
    return as_markdown.terminal(sections, remarks.minor_warnings(results))


def markdown(records: Iterable[Record], profiles: Iterable[str] = ()) -> str:
    """What benchmarks.py shows when it ends: the detailed tables, any profiles, and the summary."""
    results = collect(records)
    ending = as_markdown.terminal_summary(summary.section(results), summary.warnings(results))
    return "\n".join([_details(results), *profiles, ending])
