"""Before and after: each result beside the same folder's result in a baseline."""

import math
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import astuple

from mupq.records import Conditions
from mupq.report import functions, remarks
from mupq.report.evaluation import NAMES, OPERATION_TITLES
from mupq.report.results import Result
from mupq.report.table import Cell, Number, Rows, Section, Table, number
from mupq.store.pqm4_results import UNRECORDED

MODEL = ("modelled", "estimated")
FEW = 4  # settings of one folder


@dataclass(frozen=True)
class Change:
    figure: str  # cycles, stack, heap, text, static_ram or linked
    operation: str  # or a function that was called alone; empty for a figure of the whole folder
    before: int
    after: int

    @property
    def percent(self) -> float:
        return _percent(self.before, self.after)

    @property
    def title(self) -> str:
        if not self.operation:
            names = {"text": ".text", "static_ram": ".data and .bss"}
            return f"{names.get(self.figure, self.figure.capitalize())} [bytes]"
        unit = "Stack [bytes]" if self.figure == "stack" else f"[{self.figure}]"
        return f"{OPERATION_TITLES.get(self.operation, self.operation)} {unit}"


def _percent(before: int, after: int) -> float:
    if before == 0:
        return math.inf if after else 0.0
    return 100 * (after - before) / before


def figures(result: Result) -> dict[tuple[str, str], int | None]:
    return {
        **{("cycles", name): operation.mean for name, operation in result.operations.items()},
        **{("stack", name): operation.stack for name, operation in result.operations.items()},
        **{("cycles", name): mean.cycles for name, mean in result.mean_calls.items()},
        **{("stack", name): mean.stack for name, mean in result.mean_calls.items()},
        **{
            ("instructions", name): counts[0]
            for name, operation in result.operations.items()
            if (counts := operation.mean_instructions)
        },
        ("heap", ""): result.heap,
        ("text", ""): result.size.text if result.size else None,
        ("static_ram", ""): result.static_ram,
        ("linked", ""): result.linked,
    }


@dataclass(frozen=True)
class Pair:
    before: Result
    after: Result

    @property
    def changes(self) -> list[Change]:
        before, after = figures(self.before), figures(self.after)
        both = ((key, before.get(key), after[key]) for key in after)
        return [
            Change(*key, old, new) for key, old, new in both if None is not old and None is not new
        ]

    @property
    def board_and_model(self) -> tuple[Result, Result] | None:
        """In that order, if one is a board's result and the other its model's at the same clock."""
        for board, model in ((self.before, self.after), (self.after, self.before)):
            origins = board.conditions.cycles == "measured" and model.conditions.cycles in MODEL
            is_twin = _same_board(board.setting, model.setting) and board.folder == model.folder
            if origins and is_twin and board.conditions.clock_mhz == model.conditions.clock_mhz:
                return board, model
        return None

    @property
    def model_errors(self) -> dict[str, float]:
        """For each operation, in per cent of the board's cycles."""
        if not self.board_and_model:
            return {}
        board, model = (side.operations for side in self.board_and_model)
        means = ((name, board[name].mean, model[name].mean) for name in board)
        return {
            name: _percent(real, modelled) for name, real, modelled in means if real and modelled
        }

    @property
    def is_sampled_unevenly(self) -> bool:
        """Then the same code can show a change, even on the virtual board."""
        samples = [o.cycles for side in (self.before, self.after) for o in side.operations.values()]
        varies = any(max(cycles) > 1.001 * min(cycles) for cycles in samples if cycles)
        return varies and self.before.executions != self.after.executions

    @property
    def starts_to_leak(self) -> bool:
        return (self.before.constant_time, self.after.constant_time) == ("passed", "failed")


def _distance(pair: Pair) -> tuple[bool, int]:
    """The clock counts first: a board's figures belong beside the model's at the same clock."""
    one, other = pair.before.setting, pair.after.setting
    differences = sum(a != b for a, b in zip(astuple(one), astuple(other), strict=True))
    return one.clock_mhz != other.clock_mhz, differences


def _build(result: Result) -> tuple[object, ...]:
    c = result.conditions
    memories = c.stack_memory, c.key_memory
    return c.source_digest, c.common_digest, c.compiler, c.flags, memories, c.hal


def _same_board(one: Conditions, other: Conditions) -> bool:
    """pqm4 records no board, so its results may be from any that has the processor."""
    if UNRECORDED in (one, other):
        return one.processor == other.processor
    return (one.board or one.platform) == (other.board or other.platform)


def _candidates(earlier: Sequence[Result], later: Sequence[Result]) -> Iterator[Pair]:
    """Each with each. Where both sides have many, only those with the same flags."""
    has_many = min(len(earlier), len(later)) > FEW
    by_flags: dict[tuple[str, ...], list[Result]] = {}
    for before in earlier:
        by_flags.setdefault(before.conditions.flags if has_many else (), []).append(before)
    for after in later:
        alike = by_flags.get(after.conditions.flags if has_many else (), [])
        yield from (Pair(before, after) for before in (alike[:FEW] if has_many else alike))


def _nearest(earlier: Sequence[Result], later: Sequence[Result]) -> list[Pair]:
    """Of one folder's results, those whose settings are the same, or else the most alike."""
    known = {(result.origin, result.setting): result for result in earlier}
    same = [Pair(known[key], r) for r in later if (key := (r.origin, r.setting)) in known]
    if pairs := [pair for pair in same if pair.changes]:
        return pairs
    pairs = [pair for pair in _candidates(earlier, later) if pair.changes]
    least = min(map(_distance, pairs), default=None)
    return [pair for pair in pairs if _distance(pair) == least]


def _pairs(earlier: Sequence[Result], later: Sequence[Result], across_boards: bool) -> list[Pair]:
    """Each board's results are paired among themselves, and with others' only if that is asked."""
    boards: dict[str, list[Result]] = {}
    for result in later:
        boards.setdefault(result.conditions.board or result.conditions.platform, []).append(result)
    pairs = []
    for some in boards.values():
        alike = [result for result in earlier if _same_board(result.setting, some[0].setting)]
        pairs += _nearest(alike, some) or (_nearest(earlier, some) if across_boards else [])
    return pairs


def _name(result: Result) -> tuple[str, ...]:
    return tuple(part.casefold() for part in result.folder)


class Comparison:
    def __init__(
        self,
        baseline: Sequence[Result],
        results: Sequence[Result],
        across_boards: bool = False,
        against: str = "",
    ) -> None:
        """`against` names the baseline's implementation, in place of each result's own."""
        self.against = against
        known: dict[tuple[str, ...], list[Result]] = {}
        for result in baseline:
            known.setdefault(result.folder, []).append(result)
        folders: dict[tuple[str, ...], tuple[list[Result], list[Result]]] = {}
        for result in results:
            rivals = known.get((*result.folder[:2], against or result.implementation), [])
            folders.setdefault(result.folder, (rivals, []))[1].append(result)
        self.pairs = [pair for both in folders.values() for pair in _pairs(*both, across_boards)]
        self.has_other_boards = any(  # and so would have had more pairs, if that had been asked
            not _same_board(earlier[0].setting, later[0].setting) and not across_boards
            for earlier, later in folders.values()
            if earlier and later
        )
        self._names = [
            {_name(result): result.name for result in side} for side in (baseline, results)
        ]
        paired = {id(result) for pair in self.pairs for result in (pair.before, pair.after)}
        sides = ("results", results), ("baseline", baseline)
        self.unpaired = [(side, r) for side, some in sides for r in some if id(r) not in paired]

    def regressions(self, limit: float) -> Iterator[str]:
        for pair in self.pairs:
            for change in pair.changes:
                if change.percent > limit:
                    rise = f" ({change.percent:+.3g}%)" if change.before else ""
                    numbers = f"from {change.before:,} to {change.after:,}{rise}"
                    yield f"{pair.after.name}: {change.title} rose {numbers}"
            if pair.starts_to_leak:
                yield f"{pair.after.name}: it no longer passes the constant-time check"

    def gaps(self) -> Iterator[str]:
        """Where a regression could hide. A folder that the baseline lacks has none."""
        before, after = self._names
        compared = {_name(pair.after) for pair in self.pairs}
        for name in sorted(before.keys() & after.keys() - compared):
            yield f"{after[name]}: it has no figure in common with {before[name]} of the baseline"
        for pair in self.pairs:
            old, new = pair.before, pair.after
            clocks = {old.conditions.clock_mhz, new.conditions.clock_mhz} - {0}
            timed = (name for name, operation in new.operations.items() if operation.cycles)
            if lacking := ", ".join(name for name in timed if not old.operations[name].cycles):
                yield f"{new.name}: the baseline has no cycles of {lacking}"
            elif old.executions and not new.executions:
                yield f"{new.name}: only the baseline has cycles"
            elif len(clocks) > 1 and _same_board(old.setting, new.setting):
                yield f"{new.name}: the two sides ran at different clocks"

    def as_json(self) -> list[dict[str, object]]:
        return [
            {
                "primitive": pair.after.primitive,
                "scheme": pair.after.scheme,
                "implementation": pair.after.implementation,
                "security": pair.after.security,
                "before": pair.before.conditions,
                "after": pair.after.conditions,
                "changes": [
                    vars(change)
                    | {"percent": change.percent if change.percent < math.inf else None}
                    for change in pair.changes
                ],
                "model_error_percent": pair.model_errors,
                "against": pair.before.implementation,
                "differences": remarks.differences(pair.before.setting, pair.after.setting),
                "functions": [
                    {"operation": c.operation, "function": c.function, "before": old, "after": new}
                    for c, old, new in functions.both_sides(pair.before, pair.after)
                ],
            }
            for pair in self.pairs
        ]

    def _labels(self) -> dict[Conditions, str]:
        paired = (result for pair in self.pairs for result in (pair.before, pair.after))
        return remarks.labels({r.setting for r in (*paired, *(r for _, r in self.unpaired))})

    def groups(self) -> Iterator[tuple[list[Pair], str]]:
        """Pairs that may share a table, with a label if there is more than one setting."""
        groups: dict[tuple[Conditions, Conditions], list[Pair]] = {}
        for pair in self.pairs:
            groups.setdefault((pair.before.setting, pair.after.setting), []).append(pair)
        labels, is_alone = self._labels(), len({one for both in groups for one in both}) == 1
        for both, pairs in groups.items():
            yield (
                pairs,
                "" if is_alone else " to ".join(dict.fromkeys(map(labels.__getitem__, both))),
            )

    def not_compared(self) -> list[Section]:
        labels = self._labels()
        alone = [[r.scheme, r.variant, labels[r.setting], side] for side, r in self.unpaired]
        warnings = remarks.warnings([result for _, result in self.unpaired])
        if self.has_other_boards:
            warnings.append("Results of different boards are compared only with --across-boards.")
        table = Table([*NAMES, "Conditions", "Only In"], alone, warnings=warnings)
        return [Section("Not Compared", [table])] if alone else []

    def sections(self) -> list[Section]:
        errors, changes, profiled = [], [], []
        for pairs, setting in self.groups():
            errors += _errors(pairs, setting)
            changes.append(_changes(pairs, setting))
            profiled += _functions(pairs, setting)
        found = {"Error of the Model": errors, "Before and After": changes}
        found |= {"Functions, Before and After": profiled}
        sections = [Section(title, tables) for title, tables in found.items() if tables]
        return sections + self.not_compared()


def _shown(percent: float) -> Number:
    return Number(percent, 2, "%", signed=bool(percent))


def table_of_pairs(
    pairs: Sequence[Pair], columns: Sequence[str], rows: Rows, setting: str
) -> Table:
    before, after = [pair.before for pair in pairs], [pair.after for pair in pairs]
    table = remarks.table_of(after, columns, rows, setting)
    table.warnings = list(dict.fromkeys([*table.warnings, *remarks.estimates(before)]))
    if before[0].setting != after[0].setting:
        table.conditions.append(
            f"Conditions of the baseline: {remarks.describe(before[0].setting)}."
        )
    table.sources += remarks.sources(before, "Source digests of the baseline")
    return table


def cautions(pairs: Sequence[Pair]) -> list[str]:
    """What else than the code may have caused a difference."""
    found = []
    if pairs[0].before.setting != pairs[0].after.setting:
        found.append("The baseline was taken under other conditions.")
        found += remarks.differences(pairs[0].before.setting, pairs[0].after.setting)
    if not _same_board(pairs[0].before.setting, pairs[0].after.setting):
        found.append("The baseline is from another board, so the cycles are not comparable.")
    if uneven := ", ".join(pair.after.name for pair in pairs if pair.is_sampled_unevenly):
        found.append(
            "The time varies and the two sides have different numbers of runs, so a change may be "
            f"due to chance: {uneven}."
        )
    return found


def _changes(pairs: Sequence[Pair], setting: str) -> Table:
    """Cycles are always listed, and bytes where they changed."""
    rows: list[list[Cell]] = []
    for pair in pairs:
        changes = pair.changes
        for c in [
            c for c in changes if c.figure in ("cycles", "instructions") or c.percent
        ] or changes:
            percent = _shown(c.percent) if c.percent < math.inf else None
            numbers = Number(c.before), Number(c.after), percent
            rows.append([pair.after.scheme, pair.after.variant, c.title, *numbers])
    table = table_of_pairs(
        pairs, [*NAMES, "Figure", "Before", "After", "Change [%]"], rows, setting
    )
    table.warnings += cautions(pairs)
    table.notes.append("Cycles are means. Stack, heap and size are listed where they changed.")
    return table


def _functions(pairs: Sequence[Pair], setting: str) -> list[Table]:
    """Of profiles. What was called alone is among the changes already."""
    rows: list[list[Cell]] = []
    for pair in pairs:
        for cost, old, new in functions.both_sides(pair.before, pair.after):
            change = _shown(_percent(old, new)) if old and new else None
            names = pair.after.scheme, pair.after.variant, cost.title, cost.function
            if cost.operation != functions.ALONE:
                rows.append([*names, number(old), number(new), change])
    columns = *NAMES, "Operation", "Function", "Before [cycles]", "After [cycles]", "Change [%]"
    table = table_of_pairs(pairs, columns, rows, setting)
    table.notes.append("Cycles are for one call, including the functions that it calls.")
    return [table] if rows else []


def _errors(pairs: Sequence[Pair], setting: str) -> list[Table]:
    rows: list[list[Cell]] = []
    for pair in pairs:
        for name, error in pair.model_errors.items():
            means = (Number(side.operations[name].mean or 0) for side in pair.board_and_model or ())
            names = pair.after.scheme, pair.after.variant, OPERATION_TITLES[name]
            rows.append([*names, *means, _shown(error)])
    if not rows:
        return []
    columns = *NAMES, "Operation", "Board [cycles]", "Model [cycles]", "Error [%]"
    table = table_of_pairs(pairs, columns, rows, setting)
    if others := [pair.after.name for pair in pairs if _build(pair.before) != _build(pair.after)]:
        table.warnings.append(
            "The board and the model ran different sources or build options, so the model may not "
            f"be the only cause of the difference: {', '.join(others)}."
        )
    errors = [abs(error) for pair in pairs for error in pair.model_errors.values()]
    table.notes.append(
        f"The model is off by {statistics.fmean(errors):.2f}% on average and by {max(errors):.2f}% "
        "at most. A positive error means that it counts more cycles than the board."
    )
    return [table]
