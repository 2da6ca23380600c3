"""Merges records into results: one for each folder, set of conditions and source."""

import contextlib
import functools
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from msgspec import UNSET
from msgspec.structs import astuple, replace

from mupq import catalog
from mupq.catalog import targets
from mupq.catalog.primitives import OPERATIONS, PRIMITIVES
from mupq.catalog.published import Published
from mupq.catalog.settings import REFERENCES
from mupq.errors import Failure
from mupq.measure import sampling
from mupq.records import Area, Call, Called, Conditions, Executed, Record, Samples, Size
from mupq.system import paths


@dataclass
class Operation:
    cycles: list[int] = field(default_factory=list)
    stack: int | None = None
    hashing_shares: list[float] = field(default_factory=list)
    profile: list[Call] = field(default_factory=list)
    reserved: int | None = None
    wiped: bool = False
    instructions: list[tuple[int, int]] = field(default_factory=list)
    executed: list[Executed] = field(default_factory=list)
    drawn: list[int] = field(default_factory=list)
    _seen: list[int] = field(default_factory=list)  # extremes of samples that were not kept

    def add(self, samples: Samples, is_newest: bool) -> None:
        self.cycles += samples.cycles
        self.instructions += samples.instructions
        self.drawn += samples.drawn
        self.executed = samples.executed or self.executed
        self._seen += samples.varies or ()
        if samples.stack is not None and samples.stack >= (self.stack or 0):
            self.wiped = samples.wiped
        self.stack = _most(self.stack, samples.stack)
        self.reserved = _most(self.reserved, samples.reserved)
        self.hashing_shares += [hashing / total for hashing, total in samples.hashing]
        self.profile = (
            samples.profile or self.profile if is_newest else self.profile or samples.profile
        )

    @property
    def mean(self) -> int | None:
        """Truncated, as in pqm4."""
        return sum(self.cycles) // len(self.cycles) if self.cycles else None

    @property
    def mean_drawn(self) -> int | None:
        """Random bytes, where their time is not in the cycles."""
        return round(statistics.fmean(self.drawn)) if self.drawn else None

    @property
    def mean_instructions(self) -> tuple[int, int] | None:
        """All of them, and the multiplies."""
        if not (count := len(self.instructions)):
            return None
        return sum(a for a, _ in self.instructions) // count, sum(
            b for _, b in self.instructions
        ) // count

    @property
    def range(self) -> tuple[int, int] | None:
        """The least and the most cycles that were seen, if the time varies."""
        seen = self.cycles + self._seen
        return (
            (min(seen), max(seen))
            if self.cycles and (self._seen or sampling.varies(seen))
            else None
        )

    @property
    def standard_error(self) -> float | None:
        return sampling.standard_error(self.cycles)

    @property
    def hashing_percent(self) -> float | None:
        return 100 * statistics.fmean(self.hashing_shares) if self.hashing_shares else None


@dataclass
class Result:
    """A row of a table."""

    primitive: str
    scheme: str
    implementation: str
    conditions: Conditions
    time: datetime  # of the newest record
    operations: dict[str, Operation]
    size: Size | None = None
    heap: int | None = None
    bytes: dict[str, int] = field(default_factory=dict)
    title: str = ""
    security: str = ""
    deployable: bool = True
    published: list[Published] = field(default_factory=list)
    constant_time: str = "not checked"
    constant_time_scope: str = ""
    variable_time: dict[str, str] = field(default_factory=dict)
    superseded: bool = False  # a newer source has been measured in the same setting
    origin: str = ""
    waived: set[str] = field(default_factory=set)
    called: dict[str, list[Called]] = field(default_factory=dict)  # by function
    area: Area | None = None
    _sized: datetime | None = None

    def add(self, record: Record) -> None:
        is_newest = record.time >= self.time
        for name, samples in record.operations.items():
            self.operations[name].add(samples, is_newest)
        if record.size and (self._sized is None or record.time >= self._sized):
            self.size, self._sized = record.size, record.time
        self.heap = _most(self.heap, record.heap)
        for called in record.called or ():
            self.called.setdefault(called.function, []).append(called)
        self.bytes |= record.bytes
        self.area = record.area or self.area
        self.waived.update(record.waived)
        if record.constant_time != "not checked" and self.constant_time != "failed":
            self.constant_time = record.constant_time
            self.constant_time_scope = record.constant_time_scope
        if is_newest:
            self.time, self.title, self.published = record.time, record.title, record.published
            about = record if record.security else _shipped_schemes().get(self.folder[:2], record)
            self.security = about.security
            self.deployable = catalog.is_deployable(about.deployable, about.security)
            self.variable_time = record.variable_time

    @property
    def folder(self) -> tuple[str, str, str]:
        return self.primitive, self.scheme, self.implementation

    @property
    def variant(self) -> str:
        """The implementation, told apart from its newer self."""
        when = f" ({self.conditions.source_digest[:8]}, {self.time:%Y-%m-%d %H:%M:%S})"
        origin = f" ({self.origin})" if self.origin else ""
        return self.implementation + origin + (when if self.superseded else "")

    @property
    def name(self) -> str:
        return f"{self.scheme}/{self.variant}"

    @functools.cached_property
    def setting(self) -> Conditions:
        """The conditions apart from the sources. Results share a table only if this is equal."""
        return replace(self.conditions, source_digest="", common_digest="", model_digest="")

    @property
    def rivals(self) -> list[Published]:
        """The published figures that may share a ratio with this result: those of its own board,
        with their cycles only at its own clock. Where no cycles are counted, the stack of any board
        with its processor will do."""
        ours = self.conditions

        def is_comparable(board: str) -> bool:
            if ours.board and ours.cycles != "none":
                return board == ours.board
            known = targets.boards().get(board)
            return bool(known and known.processor_name == ours.processor)

        def at_our_clock(theirs: Published) -> Published:
            known = targets.boards().get(theirs.board)
            clock_mhz = theirs.clock_mhz or (known.benchmark_mhz if known else 0)
            return theirs if clock_mhz == ours.clock_mhz else replace(theirs, cycles={})

        return [at_our_clock(theirs) for theirs in self.published if is_comparable(theirs.board)]

    @property
    def mean_calls(self) -> dict[str, Called]:
        """The mean cycles and the deepest stack of each function that `pkm4 call` ran."""
        return {
            name: Called(name, sum(c.cycles for c in all_) // len(all_), max(c.stack for c in all_))
            for name, all_ in sorted(self.called.items())
        }

    @property
    def is_portable(self) -> bool:
        return self.implementation in REFERENCES

    @property
    def executions(self) -> int:
        return max((len(operation.cycles) for operation in self.operations.values()), default=0)

    @property
    def total_cycles(self) -> int | None:
        """Of each operation once."""
        means = [operation.mean or 0 for operation in self.operations.values()]
        return sum(means) if all(means) else None

    @property
    def uses_common_hashes(self) -> bool:
        return any(any(operation.hashing_shares) for operation in self.operations.values())

    @property
    def stack(self) -> int | None:
        return _most(*(operation.stack for operation in self.operations.values()))

    @property
    def static_ram(self) -> int | None:
        if not self.size:
            return None
        return self.size.data + self.size.bss if self.size.ram is UNSET else self.size.ram

    @property
    def ram(self) -> int | None:
        if self.stack is None or self.static_ram is None:
            return None
        return self.stack + self.static_ram + (self.heap or 0)

    @property
    def linked(self) -> int | None:
        return self.size.linked if self.size else None

    @property
    def message_bytes(self) -> int | None:
        """What answers a public key: a ciphertext, a signature, or the other side's public key."""
        return self.bytes.get(PRIMITIVES[self.primitive].reply)

    @property
    def wire_bytes(self) -> int | None:
        if "pk" not in self.bytes or self.message_bytes is None:
            return None
        return self.bytes["pk"] + self.message_bytes


def _most(*values: int | None) -> int | None:
    return max((value for value in values if value is not None), default=None)


@functools.cache
def _shipped_schemes() -> dict[tuple[str, ...], catalog.Scheme]:
    """A broken scheme stays broken in pqm4's results, and in a folder without a scheme.toml."""
    known: dict[tuple[str, ...], catalog.Scheme] = {}
    for folder in catalog.under(paths.SOURCES):
        with contextlib.suppress(Failure):  # measuring that folder says what is wrong with it
            known[folder.primitive, folder.scheme] = folder.about()
    return known


def collect(records: Iterable[Record], all_sources: bool = False) -> list[Result]:
    """Sorted by scheme and implementation. Of a folder in one setting, only the newest source."""
    merged: dict[tuple[object, ...], Result] = {}
    for record in records:
        folder = record.primitive, record.scheme, record.implementation
        if (key := (*folder, record.origin, record.conditions)) not in merged:
            operations = {name: Operation() for name in OPERATIONS.get(record.primitive, ())}
            merged[key] = Result(
                *folder, record.conditions, record.time, operations, origin=record.origin
            )
        merged[key].add(record)

    seen = set()
    results = sorted(merged.values(), key=lambda r: (r.time, astuple(r.conditions)), reverse=True)
    for result in results:
        result.superseded = (row := (result.folder, result.origin, result.setting)) in seen
        seen.add(row)
    shown = (result for result in results if all_sources or not result.superseded)
    return sorted(
        shown, key=lambda r: (r.scheme, r.implementation, r.primitive, r.origin, astuple(r.setting))
    )
