"""Fills a record with one folder's figures. Each step adds what has finished as it goes.

A check has larger buffers than a measurement, so it finds a layout of memory of its own."""

import contextlib
import math
from collections.abc import Generator, Mapping, Sequence
from datetime import UTC, datetime

from msgspec import UNSET
from msgspec.structs import replace

from mupq.board import Board
from mupq.build import Builder, checkout
from mupq.build.harness_job import Job
from mupq.catalog import Folder
from mupq.catalog.primitives import OPERATIONS
from mupq.catalog.published import MOST_CYCLES
from mupq.checks import constant_time, known_answers, same_path
from mupq.errors import Failure, Leaks, Unfit
from mupq.measure import area, sampling
from mupq.platforms import Can, Platform
from mupq.platforms.virtual import CallObserver
from mupq.records import Conditions, Record, Samples
from mupq.rig import Rig, emulation, room
from mupq.rig.transcript import Round
from mupq.store.digests import common_digest, source_digest

USUAL_MESSAGE = 59  # bytes that the harness signs
SLOW_CYCLES = 10_000_000
PADDING = 16  # bytes of a frame that alignment alone may leave unwritten


def _cycles(done: Round, operation: str) -> int:
    count = done.numbers[f"{operation} cycles"]
    if not 0 < count <= MOST_CYCLES:
        raise Failure(f"{operation}: a count of {count} cycles is impossible")
    return count


class _StackPointer(CallObserver):
    """How far below its first value SP goes in each call."""

    def __init__(self) -> None:
        self.depths: list[int] = []

    def begin(self, board: Board) -> None:
        board.take_lowest_sp()

    def end(self, board: Board) -> None:
        self.depths.append(board.register(board.core.sp) - board.take_lowest_sp())


def conditions(
    platform: Platform, builder: Builder, folder: Folder, clock_mhz: float
) -> Conditions:
    config, cycles = builder.config, platform.cycle_source(clock_mhz)
    other = checkout.digest(folder) if config.common == "checkout" else ""
    return Conditions(
        platform.name,
        0 if cycles == "none" else clock_mhz,
        *builder.toolchain,
        source_digest(folder),
        other[:8] + common_digest(platform.target)[len(other[:8]) :],
        cycles,
        platform.model_digest(),
        platform.target.wait_states(clock_mhz),
        config.stack if platform.target.stacks else "ram",
        "libopencm3" if config.opencm3 else "pkm4",
        common="checkout" if other else "pkm4",
        key_memory=config.keys,
        core=platform.core,
    )


def blank_record(folder: Folder, taken_under: Conditions) -> Record:
    return Record(
        format=1,
        primitive=folder.primitive,
        scheme=folder.scheme,
        implementation=folder.implementation,
        time=datetime.now(UTC),
        conditions=taken_under,
        origin=folder.origin,
    )


def described(record: Record, folder: Folder) -> Record:
    """With what scheme.toml says now."""
    about, keys = folder.about(), ("title", "security", "deployable", "published")
    return replace(record, **{key: getattr(about, key) for key in keys})


class Measurement:
    def __init__(self, rig: Rig, folder: Folder, clock_mhz: float) -> None:
        self.rig, self.folder, self.clock_mhz = rig, folder, clock_mhz
        self.abilities = rig.platform.abilities
        blank = blank_record(folder, conditions(rig.platform, rig.builder, folder, clock_mhz))
        self.record = described(blank, folder)
        self.record.variable_time = folder.variable_time()
        self.record.waived = sorted(rig.waived_for(folder))
        skipped = ("keypair",) if rig.uses_stored_key(folder) else ()
        self.operations = [name for name in OPERATIONS[folder.primitive] if name not in skipped]
        self.leaks = ""  # what the constant-time check found
        self._known_answer: dict[str, int] = {}  # its numbers

    def samples(self, operation: str) -> Samples:
        return self.record.operations.setdefault(operation, Samples())

    def _run(self, kind: str, rounds: int, rig: Rig | None = None) -> Generator[Round, None, None]:
        clock = None if kind == "stack" else self.clock_mhz
        for done in (rig or self.rig).rounds(self.folder, kind, Job(rounds, clock_mhz=clock)):
            self._note_sizes(done.numbers)
            if done.ran_from_ram:
                self.record.conditions = self.record.conditions.with_code_in_ram()
            yield done

    def _note_sizes(self, numbers: dict[str, int]) -> None:
        for name in ("pk", "sk", "ct", "ss"):
            if f"{name} bytes" in numbers:
                self.record.bytes[name] = numbers[f"{name} bytes"]
        if "sm bytes" in numbers:
            self.record.bytes["signature"] = numbers["sm bytes"] - USUAL_MESSAGE

    def known_answer(self) -> str:
        """No figure is worth having of code that is wrong."""

        def keep(done: Round) -> None:
            self._known_answer = done.numbers

        def check(rig: Rig) -> str:
            clock = self.clock_mhz or None
            return known_answers.against_digests(rig, self.folder, False, keep, clock).words

        return room.with_room(self.rig, check)[0]

    def stack(self, rounds: int = 1, budget: float = math.inf) -> None:
        pointer = _StackPointer()
        rig = self.rig.observed(pointer, 1) if Can.OBSERVE in self.abilities else self.rig
        deepest = dict.fromkeys(self.operations, 0)
        for done in self._run("stack", rounds, rig):
            numbers, depths = done.numbers, dict(zip(done.calls, pointer.depths, strict=False))
            del pointer.depths[: len(done.calls)]
            self.record.heap = numbers["heap usage"]
            for operation in self.operations:
                samples, painted = self.samples(operation), numbers[f"{operation} stack usage"]
                if painted >= (samples.stack or 0):
                    samples.stack = painted
                    samples.wiped = bool(numbers[f"{operation} stack wiped"])
                deepest[operation] = max(deepest[operation], depths.get(operation, 0))
                is_deeper = deepest[operation] > (samples.stack or 0) + PADDING
                samples.reserved = deepest[operation] if is_deeper else None
            if done.effort > budget:
                break

    def speed(self, rounds: int, budget: float | None = None, least: int = 1) -> None:
        """With a `budget` in seconds, it goes on while the time varies and its mean is unsure, and
        stops early when that is spent and it has the `least` samples.
        Beside a single sample, a few more are taken and not kept, to see whether it varies."""
        most = sampling.MOST_SAMPLES if budget else sampling.PROBES if rounds == 1 else rounds
        seen: dict[str, list[int]] = {operation: [] for operation in self.operations}
        next_look = rounds
        with contextlib.closing(self._run("speed", max(most, rounds))) as run:
            for count, done in enumerate(run, 1):
                for operation, cycles in seen.items():
                    cycles.append(_cycles(done, operation))
                    if count <= rounds:
                        self.samples(operation).cycles.append(cycles[-1])
                        if drawn := done.numbers.get(f"{operation} drew"):
                            self.samples(operation).drawn.append(drawn)
                is_over = bool(budget and count >= least and done.effort > budget)
                if count >= next_look or is_over:
                    next_look = count + 1 + count // 50  # each look goes through all samples
                    varies = self._note_variation(seen, keep_all=bool(budget))
                    if is_over or self._has_enough(seen, done.effort, bool(budget and varies)):
                        break

    def _note_variation(self, seen: Mapping[str, Sequence[int]], keep_all: bool) -> bool:
        for operation, cycles in seen.items():
            # A known answer has another generator, which only a slow operation does not notice.
            other = self._known_answer.get(f"{operation} cycles", 0)
            both = [*cycles, other] if len(cycles) == 1 and other > SLOW_CYCLES else cycles
            if sampling.varies(both):
                self.samples(operation).varies = min(both), max(both)
        varies = any(self.samples(operation).varies for operation in seen)
        for operation, cycles in seen.items() if varies and keep_all else ():
            self.samples(operation).cycles = list(cycles)
        return varies

    def _has_enough(self, seen: Mapping[str, Sequence[int]], effort: float, settle: bool) -> bool:
        count = len(seen[self.operations[0]])
        if settle:
            return count >= sampling.LEAST_SAMPLES and all(map(sampling.is_settled, seen.values()))
        has_two = count > 1 or bool(self._known_answer)
        return count >= sampling.PROBES or (has_two and effort > sampling.PROBE_SECONDS)

    def hashing(self, rounds: int) -> None:
        for done in self._run("hashing", rounds):
            for name in self.operations:
                hashing, total = done.numbers[f"{name} hash cycles"], _cycles(done, name)
                if not 0 <= hashing <= total:
                    raise Failure(f"{name}: {hashing} of {total} cycles in hashing is impossible")
                self.samples(name).hashing.append((hashing, total))

    def area(self) -> None:
        if not any(self.folder.path.glob("*.sv")):
            raise Unfit("it has no SystemVerilog files, so there is no hardware core to measure")
        self.record.area = area.stored(self.folder) or UNSET

    def instructions(self, rounds: int, with_profile: bool) -> None:
        """Their number where cycles are not counted, and a profile of the first round."""
        for operation, trace in emulation.traces(self.rig, self.folder, Job(rounds)):
            samples, functions = self.samples(operation), trace.functions
            if Can.CYCLES not in self.abilities:
                every = sum(function.instructions for function in functions)
                samples.instructions.append((every, sum(f.multiplies for f in functions)))
            if with_profile:
                samples.executed = samples.executed or functions

    def size(self) -> None:
        self.record.size = self.rig.builder.size(self.folder)

    def constant_time(self) -> None:
        try:
            method = constant_time if Can.OBSERVE in self.abilities else same_path
            room.with_room(self.rig, lambda rig: method.check(rig, self.folder))
            self.record.constant_time = "passed"
            self.record.constant_time_scope = same_path.SCOPE if method is same_path else ""
        except Leaks as leaks:
            self.leaks = str(leaks)
            self.record.constant_time = "failed"

    def check_unchanged(self) -> None:
        if source_digest(self.folder) != self.record.conditions.source_digest:
            raise Failure("its files changed while it was measured; run it again")
