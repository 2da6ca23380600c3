"""One table with a column for each setting, such as each compiler or set of flags."""

from collections.abc import Iterator, Sequence

from mupq.report import baseline, functions, remarks
from mupq.report.evaluation import NAMES
from mupq.report.results import Result
from mupq.report.table import Cell, Section, Table, number


def _figures(result: Result) -> Iterator[tuple[str, int]]:
    for key, value in baseline.figures(result).items():
        if value is not None:
            yield baseline.Change(*key, value, value).title, value
    for cost in functions.costs(result):
        if cost.operation != functions.ALONE:
            yield f"{cost.title}: {cost.function}, a call [cycles]", cost.cycles


def sections(results: Sequence[Result]) -> list[Section]:
    groups = remarks.by_setting(results)
    names = remarks.labels([group[0].setting for _, group in groups])
    labels = [names[group[0].setting] for _, group in groups]
    folders: dict[tuple[str, str], dict[str, list[Cell]]] = {
        (result.scheme, result.variant): {} for result in results
    }
    for column, (_, group) in enumerate(groups):
        for result in group:
            for title, value in _figures(result):
                cells = folders[result.scheme, result.variant].setdefault(
                    title, [None] * len(groups)
                )
                cells[column] = number(value)
    rows = [[*key, title, *cells] for key, own in folders.items() for title, cells in own.items()]
    table = Table([*NAMES, "Figure", *labels], rows, warnings=remarks.warnings(results))
    if len({result.setting.board for result in results}) > 1:
        table.warnings.append(
            "The columns are from different boards, so their cycles are not comparable."
        )
    table.notes.append("Cycles are means.")
    for label, (_, group) in zip(labels, groups, strict=True):
        table.conditions.append(f"Conditions of {label}: {remarks.describe(group[0].setting)}.")
    table.sources = remarks.sources(results)
    return [Section("Settings Side by Side", [table])] if rows else []
