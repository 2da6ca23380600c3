"""The text that goes with a table: its conditions, its sources and the warnings about it."""

import functools
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec.structs import astuple

from mupq.board import chips
from mupq.catalog import targets
from mupq.platforms import Can, registry
from mupq.records import Conditions
from mupq.report.results import Result
from mupq.report.table import Rows, Table
from mupq.store.pqm4_results import UNRECORDED

PLATFORMS = {name: platform.title for name, platform in registry.platforms().items()}
CYCLES = {
    "measured": "cycles measured on a board",
    "modelled": "cycles modelled, not measured on a board",
    "estimated": "cycles estimated by the model, not measured on a board",
    "none": "cycles not counted",
    "unknown": "cycles of unknown origin",
}
SEEDED = "randombytes is seeded, and its time is left out"


def ran_on(setting: Conditions, able: Can) -> bool:
    """Whether its platform is one that can do that."""
    return setting.platform in _names_of(able)


@functools.cache
def _names_of(able: Can) -> set[str]:
    return set(registry.platforms(able))


def _memories(setting: Conditions) -> Iterator[str]:
    if setting.code_in_ram:
        yield "code partly in RAM"
    board = targets.boards().get(setting.board)
    if board and board.ram and setting.stack_memory != "ram":
        if not setting.code_in_ram:
            yield "code in flash"
        if registry.has_twin(board):
            yield f"data in {chips.chip(board.chip).bank_at(board.ram.address).upper()}"
    yield f"stack in {setting.stack_memory.upper()}"
    if setting.key_memory:
        yield f"keys in {setting.key_memory.upper()}"


def _conditions(setting: Conditions) -> Iterator[str]:
    title = PLATFORMS.get(setting.platform, setting.platform)
    if setting.clock_mhz:
        title += f" at {setting.clock_mhz} MHz with {setting.wait_states} wait states"
        if (board := targets.boards().get(setting.board)) and not registry.has_twin(board):
            title += ", as its board.toml says"
    yield f"{title} on {setting.core}" if setting.core else title
    if ran_on(setting, Can.AREA):
        yield "cycles of the RTL, including input and output"
        return
    if ran_on(setting, Can.TRACE):
        counted = CYCLES | {"none": "instructions counted under qemu-user"}
        yield f"{counted[setting.cycles]}, without randombytes"
    else:
        yield CYCLES[setting.cycles]
        if (board := targets.boards().get(setting.board)) and board.is_seeded:
            yield SEEDED
        yield ", ".join(_memories(setting))
    if setting.hal != "pkm4":
        yield f"HAL based on {setting.hal}"
    if setting.common == "checkout":
        yield "the common code of its own checkout"
    yield from (setting.compiler, f"flags {' '.join(setting.flags)}")


def describe(setting: Conditions) -> str:
    if setting == UNRECORDED:
        return "stored by pqm4, which records no platform, clock, memory, compiler or flags"
    return "; ".join(_conditions(setting))


def differences(before: Conditions, after: Conditions) -> list[str]:
    """What else than the folder may have moved a figure."""
    if before != UNRECORDED:
        names = {"platform": "platform", "clock_mhz": "clock", "compiler": "compiler"}
        names |= {"flags": "flags", "stack_memory": "stack's memory", "hal": "HAL"}
        names |= {"common": "common code", "code_in_ram": "code's memory"}
        names |= {"key_memory": "keys' memory", "core": "core"}
        changed = [
            word for key, word in names.items() if getattr(before, key) != getattr(after, key)
        ]
        return [f"What differs from the baseline: the {', the '.join(changed)}."] if changed else []
    if after == UNRECORDED:
        return []
    board = (
        "pqm4 records no board or compiler. Its published table is from a Nucleo-L4R5ZI, and "
        f"these results are from the {PLATFORMS.get(after.platform, after.platform)}, "
        f"with {after.compiler}."
    )
    common = (
        "These results have pkm4's Keccak, SHA-2 and AES, and the baseline has pqm4's, so a change "
        "is not the folder's alone; measure with --common checkout to compare like with like."
    )
    return [board] if after.common == "checkout" else [board, common]


def labels(settings: Collection[Conditions]) -> dict[Conditions, str]:
    """For each setting, a few words that tell it from the others."""
    recorded = [setting for setting in settings if setting != UNRECORDED]
    flag_counts = Counter(flag for setting in recorded for flag in set(setting.flags))
    prefixes = {
        "stack_memory": "stack in ",
        "hal": "HAL ",
        "common": "common code of ",
        "compiler": "",
    }
    varying = [name for name in prefixes if len({getattr(s, name) for s in recorded}) > 1]

    def label(setting: Conditions) -> str:
        words = [setting.platform, f"{setting.clock_mhz} MHz" if setting.clock_mhz else ""]
        words.append(" ".join(f for f in setting.flags if flag_counts[f] < len(recorded)))
        words += [prefixes[name] + getattr(setting, name) for name in varying]
        words += [setting.key_memory and f"keys in {setting.key_memory}", setting.core]
        words.append("code in RAM" if setting.code_in_ram else "")
        return ", ".join(filter(None, words))

    return {UNRECORDED: "stored by pqm4"} | {setting: label(setting) for setting in recorded}


def titles(settings: Collection[Conditions]) -> dict[Conditions, str]:
    """A heading for each setting, ordered by platform. It names the platform in full, and adds
    only what tells the setting from others on that platform."""
    platforms: dict[str, list[Conditions]] = {name: [] for name in PLATFORMS}
    for setting in sorted(settings, key=astuple):
        platforms.setdefault(setting.platform, []).append(setting)
    found = {}
    for platform, own in platforms.items():
        short = labels(own)
        for setting in own:
            found[setting] = PLATFORMS.get(platform, platform) + short[setting].removeprefix(
                platform
            )
    if UNRECORDED in found:
        found[UNRECORDED] = "stored by pqm4"
    return found


def by_setting(results: Iterable[Result]) -> list[tuple[str, list[Result]]]:
    """Results that may share a table, with a label if there are others too."""
    groups: dict[Conditions, list[Result]] = {}
    for result in results:
        groups.setdefault(result.setting, []).append(result)
    names = labels(groups) if len(groups) > 1 else {}
    return [(names.get(setting, ""), groups[setting]) for setting in sorted(groups, key=astuple)]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(names))


def why_estimated(setting: Conditions) -> Iterator[str]:
    if setting.cycles != "estimated":
        return
    board = targets.boards().get(setting.board)
    if setting.code_in_ram:
        yield "Cycles are estimates: the virtual board times code in RAM as if it were in flash."
    if board and registry.has_twin(board) and chips.chip(board.chip).is_estimated:
        yield f"Cycles on the virtual {board.title} are estimates: no published figures check them."
    elif setting.wait_states or not setting.code_in_ram:
        yield f"Cycles at {setting.clock_mhz} MHz on the virtual board are estimates."


def estimates(results: Sequence[Result]) -> list[str]:
    return sorted({reason for result in results for reason in why_estimated(result.conditions)})


def _security(results: Iterable[Result]) -> list[str]:
    schemes: dict[str, list[str]] = {}
    for result in results:
        if result.security:
            schemes.setdefault(result.security.rstrip("."), []).append(result.scheme)
    statuses = sorted(schemes, key=lambda status: "broken" not in status.lower())
    return [f"Security of {_listed(schemes[status])}: {status}." for status in statuses]


def _declarations(results: Sequence[Result]) -> list[str]:
    declared = (f"{r.name} ({', '.join(r.variable_time)})" for r in results if r.variable_time)
    return [f"Declared variable-time: {functions}."] if (functions := _listed(declared)) else []


def warnings(results: Sequence[Result]) -> list[str]:
    found = estimates(results) + _security(results)
    if leaking := _listed(r.name for r in results if r.constant_time == "failed"):
        found.append(f"Failed the constant-time check: {leaking}.")
    if waiving := _listed(f"{r.name} ({', '.join(sorted(r.waived))})" for r in results if r.waived):
        found.append(f"Checks waived: {waiving}.")
    return found + _declarations(results)


def minor_warnings(results: Sequence[Result]) -> list[str]:
    """Those of the warnings that only inform, such as a standard scheme's security level."""
    return _security(r for r in results if r.deployable) + _declarations(results)


def sources(results: Sequence[Result], title: str = "Source digests") -> list[str]:
    known = [result for result in results if result.conditions.source_digest]
    parts = [_listed(f"{r.name} {r.conditions.source_digest[:8]}" for r in known)]
    for name, digest in (("common code", "common_digest"), ("timing model", "model_digest")):
        if digests := _listed(filter(None, (getattr(r.conditions, digest)[:8] for r in known))):
            parts.append(f"{name} {digests}")
    return [f"{title}: {'; '.join(parts)}."] if known else []


def table_of(
    results: Sequence[Result], columns: Sequence[str] = (), rows: Rows = (), setting: str = ""
) -> Table:
    """`results` are those in the rows, all of one setting."""
    conditions = [f"Conditions: {describe(results[0].setting)}."]
    said = {"warnings": warnings(results), "conditions": conditions, "sources": sources(results)}
    said["minor"] = minor_warnings(results)
    return Table(columns, rows, "", setting, measured_under=results[0].setting, **said)
