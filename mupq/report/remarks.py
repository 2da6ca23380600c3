"""What is said under every table: its conditions, and what its figures must not be taken for."""

from collections.abc import Iterable, Sequence

from mupq.pqm4_results import UNRECORDED
from mupq.records import Conditions
from mupq.report.results import Result
from mupq.report.table import Cell, Table

PLATFORMS = {
    "virtual": "virtual STM32F4 Discovery",
    "stm32f4discovery": "STM32F4 Discovery",
    "mps2-an386": "mps2-an386 in QEMU",
}
CYCLES = {
    "measured": "cycles measured on a board",
    "modelled": "cycles modelled, not measured on a board",
    "estimated": "cycles estimated by the model, not measured on a board",
    "none": "cycles not counted",
    "unknown": "cycles of unknown origin",
}


def describe(setting: Conditions) -> str:
    if setting == UNRECORDED:
        return "stored by pqm4, which records no platform, clock, memory, compiler or flags"
    clock = f" at {setting.clock_mhz} MHz with {setting.wait_states} wait states"
    memory = "code in flash, data in SRAM1, " * (setting.stack_memory != "ram")
    return "; ".join(
        [
            PLATFORMS.get(setting.platform, setting.platform) + clock * bool(setting.clock_mhz),
            CYCLES[setting.cycles],
            f"{memory}stack in {setting.stack_memory.upper()}",
            *[f"HAL on {setting.hal}"] * (setting.hal != "pkm4"),
            setting.compiler,
            f"flags {' '.join(setting.flags)}",
        ]
    )


def label(setting: Conditions, others: Sequence[Conditions]) -> str:
    """A few words that tell a setting from the others; none if it is alone."""
    if len(others) < 2:
        return ""
    if setting == UNRECORDED:
        return "stored by pqm4"
    recorded = [other for other in others if other != UNRECORDED]
    words = [setting.platform + f", {setting.clock_mhz} MHz" * bool(setting.clock_mhz)]
    if own := [flag for flag in setting.flags if any(flag not in o.flags for o in recorded)]:
        words.append(" ".join(own))
    for name, prefix in (("stack_memory", "stack in "), ("hal", "HAL "), ("compiler", "")):
        if any(getattr(other, name) != getattr(setting, name) for other in recorded):
            words.append(prefix + getattr(setting, name))
    return ", ".join(words)


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))


def estimates(results: Sequence[Result]) -> list[str]:
    clocks = {r.conditions.clock_mhz for r in results if r.conditions.cycles == "estimated"}
    return [f"Cycles at {mhz} MHz on the virtual board are estimates." for mhz in sorted(clocks)]


def warnings(results: Sequence[Result]) -> list[str]:
    found = estimates(results)
    schemes: dict[str, list[str]] = {}
    for result in results:
        if result.security:
            schemes.setdefault(result.security.rstrip("."), []).append(result.scheme)
    found += [f"Security of {_listed(names)}: {status}." for status, names in schemes.items()]
    if leaking := _listed(r.name for r in results if r.constant_time == "failed"):
        found.append(f"Failed the constant-time check: {leaking}.")
    if declared := [r for r in results if r.variable_time]:
        functions = _listed(f"{r.name} ({', '.join(r.variable_time)})" for r in declared)
        found.append(f"Declared variable-time: {functions}.")
    return found


def sources(results: Sequence[Result], title: str = "Source digests") -> list[str]:
    known = [result for result in results if result.conditions.source_digest]
    parts = [_listed(f"{r.name} {r.conditions.source_digest[:8]}" for r in known)]
    for name, digest in (("common code", "common_digest"), ("timing model", "model_digest")):
        if digests := _listed(filter(None, (getattr(r.conditions, digest)[:8] for r in known))):
            parts.append(f"{name} {digests}")
    return [f"{title}: {'; '.join(parts)}."] if known else []


def table_of(
    results: Sequence[Result],
    columns: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    settings: Sequence[Conditions],
    title: str = "",
    notes: Sequence[str] = (),
) -> Table:
    """`results` are those in the rows, all of one setting; `settings` are the whole report's."""
    setting = results[0].setting
    conditions = [f"Conditions: {describe(setting)}.", *sources(results)]
    return Table(
        columns, rows, title, label(setting, settings), warnings(results), list(notes), conditions
    )
