"""Fills a record with one folder's figures. Each step adds what has finished as it goes."""

from collections.abc import Iterator
from datetime import UTC, datetime

from mupq import targets
from mupq.catalog import Folder
from mupq.checks import constant_time
from mupq.digests import common_digest as common_digest
from mupq.digests import source_digest as source_digest
from mupq.errors import Failure, Leaks
from mupq.job import Job
from mupq.records import MOST_CYCLES, OPERATIONS, Conditions, Record, Samples
from mupq.rig import Rig
from mupq.transcript import Round

WAIT_STATES = {clock.mhz: clock.wait_states for clock in targets.usual().clocks}
USUAL_MESSAGE = 59  # bytes that the harness signs


def _cycles(done: Round, operation: str) -> int:
    count = done.numbers[f"{operation} cycles"]
    if not 0 < count <= MOST_CYCLES:
        raise Failure(f"{operation}: a count of {count} cycles is impossible")
    return count


class Measurement:
    def __init__(self, rig: Rig, folder: Folder, clock_mhz: int) -> None:
        self.rig, self.folder, self.clock_mhz = rig, folder, clock_mhz
        about, config, platform = folder.about(), rig.builder.config, rig.platform
        cycles = platform.cycle_source(clock_mhz)
        conditions = Conditions(
            platform.name,
            0 if cycles == "none" else clock_mhz,
            *rig.builder.toolchain,
            source_digest(folder),
            common_digest(platform.target),
            cycles,
            platform.model_digest(),
            platform.target.wait_states(clock_mhz),
            config.stack if platform.target.stacks else "ram",
            "libopencm3" if config.opencm3 else "pkm4",
        )
        self.record = Record(
            format=1,
            primitive=folder.primitive,
            scheme=folder.scheme,
            implementation=folder.implementation,
            time=datetime.now(UTC),
            conditions=conditions,
            title=about.title,
            security=about.security,
            published=about.published,
            variable_time=folder.variable_time(),
        )

    def samples(self, operation: str) -> Samples:
        return self.record.operations.setdefault(operation, Samples())

    def _run(self, kind: str, rounds: int) -> Iterator[tuple[str, Round]]:
        clock = None if kind == "stack" else self.clock_mhz
        for done in self.rig.rounds(self.folder, kind, Job(rounds, clock_mhz=clock)):
            self._note_sizes(done.numbers)
            yield from ((operation, done) for operation in OPERATIONS[self.folder.primitive])

    def _note_sizes(self, numbers: dict[str, int]) -> None:
        for name in ("pk", "sk", "ct", "ss"):
            if f"{name} bytes" in numbers:
                self.record.bytes[name] = numbers[f"{name} bytes"]
        if "sm bytes" in numbers:
            self.record.bytes["signature"] = numbers["sm bytes"] - USUAL_MESSAGE

    def stack(self, rounds: int = 1) -> None:
        for operation, done in self._run("stack", rounds):
            samples = self.samples(operation)
            samples.stack = max(samples.stack or 0, done.numbers[f"{operation} stack usage"])
            self.record.heap = done.numbers["heap usage"]

    def speed(self, rounds: int) -> None:
        for operation, done in self._run("speed", rounds):
            self.samples(operation).cycles.append(_cycles(done, operation))

    def hashing(self, rounds: int) -> None:
        for operation, done in self._run("hashing", rounds):
            hashing, total = done.numbers[f"{operation} hash cycles"], _cycles(done, operation)
            if not 0 <= hashing <= total:
                raise Failure(f"{operation}: {hashing} of {total} cycles in hashing is impossible")
            self.samples(operation).hashing.append((hashing, total))

    def size(self) -> None:
        self.record.size = self.rig.builder.size(self.folder)

    def constant_time(self) -> None:
        try:
            constant_time.check(self.rig, self.folder)
            self.record.constant_time = "passed"
        except Leaks:
            self.record.constant_time = "failed"

    def check_unchanged(self) -> None:
        if source_digest(self.folder) != self.record.conditions.source_digest:
            raise Failure("its files changed while it was measured; run it again")
