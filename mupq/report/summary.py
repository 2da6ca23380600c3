"""The table that ends a run: one line for each folder, with its cycles, stack and flash."""

from collections.abc import Sequence

from mupq.catalog.primitives import TABLE_ORDER
from mupq.platforms import Can
from mupq.records import Conditions
from mupq.report import remarks
from mupq.report.results import Operation, Result
from mupq.report.table import Cell, Section, Table, number

MARK = "!"
OPERATIONS = "Key Gen", "Enc/Sign/DH", "Dec/Verify"
UNITS = {
    "modelled": "modelled cycles",
    "estimated": "estimated cycles",
    "none": "instructions, not cycles",
}
ORDER = [primitive.name for primitive in TABLE_ORDER]


def _count(operation: Operation, counts_cycles: bool) -> int | None:
    if counts_cycles:
        return operation.mean
    return operation.mean_instructions[0] if operation.mean_instructions else None


def _figures(result: Result) -> dict[str, Cell]:
    """Every result has the same keys, in the order of the columns."""
    counts_cycles = result.conditions.cycles != "none"
    counts = [number(_count(one, counts_cycles)) for one in result.operations.values()]
    area = result.area
    return {
        **dict.fromkeys(OPERATIONS),
        **dict(zip(OPERATIONS, counts, strict=False)),  # a key exchange has only two
        "Stack": number(result.stack),
        "Heap": number(result.heap or None),
        "Flash": number(result.linked),
        "LUT": number(area.lut if area else None),
        "FF": number(area.ff if area else None),
        "DSP": number(area.dsp if area else None),
    }


def _units(setting: Conditions, columns: Sequence[str]) -> str:
    units = []
    if any(column in OPERATIONS for column in columns):
        is_rtl = remarks.ran_on(setting, Can.AREA)
        units.append("cycles of the RTL" if is_rtl else UNITS.get(setting.cycles, "cycles"))
    if {"Stack", "Heap", "Flash"}.intersection(columns):
        units.append("memory in bytes")
    return "; ".join(units)


def _needs_mark(result: Result) -> bool:
    return not result.deployable or result.constant_time == "failed"


def _table(results: Sequence[Result], setting: str) -> Table:
    results = sorted(results, key=lambda result: ORDER.index(result.primitive))
    figures = [_figures(result) for result in results]
    columns = [name for name in figures[0] if any(row[name] is not None for row in figures)]
    indent = "  " if any(map(_needs_mark, results)) else ""
    rows: list[list[Cell]] = [
        [(f"{MARK} " if _needs_mark(r) else indent) + r.name, *(own[name] for name in columns)]
        for r, own in zip(results, figures, strict=True)
    ]
    units = _units(results[0].setting, columns)
    return Table(["Folder", *columns], rows, setting=f"{setting} ({units})" if units else setting)


def section(results: Sequence[Result]) -> Section:
    """A table for each setting, without the columns that it has no figures for."""
    groups = {group[0].setting: group for _, group in remarks.by_setting(results)}
    tables = [_table(groups[setting], name) for setting, name in remarks.titles(groups).items()]
    return Section("Summary of Results", tables)


def _errors(results: Sequence[Result]) -> list[str]:
    largest = []
    for result in results:
        varying = (one for one in result.operations.values() if one.range)
        if errors := [o.standard_error / o.mean for o in varying if o.standard_error and o.mean]:
            largest.append(f"{result.name} {max(errors):.1%}")
    return [f"Largest standard error of a mean: {', '.join(largest)}."] if largest else []


def warnings(results: Sequence[Result]) -> list[str]:
    """What stands under the summary: errors, the reasons for its marks, and serious warnings."""
    minor = set(remarks.minor_warnings(results))
    serious = [warning for warning in remarks.warnings(results) if warning not in minor]
    if any(map(_needs_mark, results)):
        serious.insert(0, f'A folder marked "{MARK}" has a security warning below.')
    return [*_errors(results), *serious]
