"""Stored results as tables and pages: records are merged into results, those are laid out as
tables, and a module for each format writes the tables."""

from collections.abc import Iterable, Sequence

from mupq.records import Record
from mupq.report import as_csv, as_json, as_markdown, comparison, evaluation
from mupq.report.baseline import Comparison
from mupq.report.evaluation import Layout
from mupq.report.results import Result, collect
from mupq.report.table import Section

FORMATS = ("md", "csv", "json")


def convert(form: str, results: Sequence[Result], baseline: Comparison | None = None) -> str:
    """The whole output in one of the formats. With a baseline, the tables are of the changes."""

    def sections(layout: Layout) -> list[Section]:
        if baseline:
            return baseline.sections()
        return evaluation.sections(results, layout) + comparison.sections(results, layout)

    if form == "md":
        return as_markdown.page(sections(Layout.PQM4_MARKDOWN))
    if form == "csv":
        return as_csv.sheet(sections(Layout.PQM4_CSV))
    return as_json.document(results, baseline)


def markdown(records: Iterable[Record]) -> str:
    """What benchmarks.py shows when it ends."""
    results = collect(records)
    tables = evaluation.sections(results, Layout.COMPACT) + comparison.against_best(results)
    return as_markdown.terminal(tables)
