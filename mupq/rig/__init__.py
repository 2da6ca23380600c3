"""Builds a folder's image, runs it within the time limit, and yields its rounds."""

import contextlib
import itertools
import random
import re
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace

from mupq.build import Builder
from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog import Folder, targets, waivers
from mupq.errors import Failure, Garbled, OutOfRam
from mupq.platforms import Platform, Session, Virtual, registry
from mupq.platforms.virtual import Observer
from mupq.rig.transcript import Round, Transcript
from mupq.system import process

QUIET_SECONDS = 5  # that a lossy line may be silent before the start, or in the middle of a line
RESTART_SECONDS = 1  # within which a new start explains damage to the text
ANSWERING = ("kat", "cases")  # the programs that make known answers, and so their own keys
REFRESHING = ("test", "memory")  # the programs whose calls start from fresh static memory


class Overflow(OutOfRam):
    """The stack or the heap ran out, in the last round of this job."""

    kind: str
    job: Job


@dataclass(frozen=True)
class Rig:
    platform: Platform
    builder: Builder
    timeout: float  # seconds for each operation
    show: Callable[[str], None] = lambda _: None  # is told what is going on
    echo: Callable[[str], None] = lambda _: None  # is given each line that a folder prints
    waived: frozenset[str] = frozenset()  # for every folder, besides what its scheme waives
    keygen: bool = False  # makes keys even where the scheme has a stored one
    is_patient: bool = False  # past the timeout, it still waits for the longest known operation
    may_move: bool = False  # to a roomier layout of memory, for a folder that needs one

    def waived_for(self, folder: Folder) -> frozenset[str]:
        return self.waived | folder.about().waived

    def uses_stored_key(self, folder: Folder) -> bool:
        return bool(folder.about().stored_key) and not self.keygen

    def observed(self, observer: Observer, slowdown: float) -> "Rig":
        """The same build on the virtual board, with that many times as long for an operation."""
        platform = Virtual(observer, self.platform.target, self.platform.debugger)
        return replace(self, platform=platform, timeout=slowdown * self.timeout)

    def rounds(
        self, folder: Folder, kind: str, job: Job, budget: float = float("inf")
    ) -> Iterator[Round]:
        """All that the job asks for, or fewer once they have taken `budget` seconds."""
        self.show(f"building {kind}")
        image, done = self.builder.image(folder, kind), 0
        key = folder.stored_key() if kind not in ANSWERING and self.uses_stored_key(folder) else ()
        job = replace(job, waived=self.waived_for(folder), stored_key=job.stored_key or key)
        for last_try in (not self.platform.lossy, True):
            try:
                with contextlib.closing(self._run(image, kind, job, budget)) as rounds:
                    for finished in itertools.islice(rounds, done, None):
                        done += 1
                        yield finished
                return
            except Failure as failure:
                if last_try or not isinstance(failure, Garbled):
                    if self.platform.lossy and not isinstance(failure, Overflow):
                        self._look_for_overflow(image, kind, replace(job, rounds=done + 1))
                    raise

    def _look_for_overflow(self, image: Image, kind: str, job: Job) -> None:
        """On a physical board, a stack that runs into the data can show as any failure."""
        if registry.has_twin(image.target):
            twin = replace(self.observed(Observer(), 1), echo=lambda _: None)
            try:
                list(twin._run(image, kind, job, float("inf")))
            except Overflow:
                raise
            except Failure:
                pass

    def _run(
        self, image: Image, kind: str, job: Job, budget: float
    ) -> Generator[Round, None, None]:
        if self.platform.lossy:
            job = replace(job, serial_number=random.getrandbits(31))
        transcript, done = Transcript(job.serial_number, self.echo, self.platform.lossy), 0
        with self.platform.start(image, job) as session:
            try:
                for text in self._texts(session, transcript):
                    for finished in transcript.feed(text):
                        finished.effort, finished.ran_from_ram = (
                            session.effort(),
                            session.ran_from_ram(),
                        )
                        yield finished
                        done += 1
                        if done == job.rounds or finished.effort > budget:
                            return
                    self.show(f"{kind} {done + 1}/{job.rounds}: {transcript.operation}")
            except Failure as failure:
                place = f"{kind}, round {done + 1}, {transcript.operation or 'start-up'}"
                if transcript.input:
                    place += f" with {transcript.input}"
                quotes = "".join(f"\nit printed: {line}" for line in transcript.quotes)
                cause = _with_advice(_with_names(str(failure), image), self.platform.target)
                advice = waivers.advice(str(failure), place, kind in REFRESHING, job.waived)
                said = f"{place}: {cause}".rstrip() + quotes + advice
                placed = type(failure)(said)
                if (lacks_heap := session.ran_out_of_heap()) or cause.startswith("stack overflow"):
                    placed = Overflow(f"{said}\nthe heap had run out" if lacks_heap else said)
                    placed.kind, placed.job = kind, replace(job, rounds=done + 1, serial_number=0)
                placed.unfinished = () if isinstance(failure, Garbled) else transcript.unfinished
                raise placed from None

    def _texts(self, session: Session, transcript: Transcript) -> Iterator[bytes]:
        seen, progressed = 0, time.monotonic()
        heard = sound = progressed
        effort, patience = 0.0, self.platform.patience() if self.is_patient else 0
        while True:
            process.check_cancelled()
            text = session.read()
            yield text
            now = time.monotonic()
            heard = now if text else heard
            sound = sound if transcript.damage else now
            if transcript.damage and now - sound > RESTART_SECONDS:
                raise transcript.damage
            if transcript.lines_seen > seen:
                seen, progressed, effort = transcript.lines_seen, now, session.effort()
            if self.platform.lossy:
                quiet = min(QUIET_SECONDS, self.timeout)
                if not transcript.started and now - progressed > quiet:
                    raise Garbled(_no_start(transcript.noise, self.platform.silence))
                if transcript.in_line and now - heard > quiet:
                    raise Garbled("its serial text stops in the middle of a line")
            if now - progressed > self.timeout and session.effort() - effort >= patience:
                waited = round(now - progressed) if patience else self.timeout
                limit = f"time limit of {waited:g} s reached (--timeout sets it)"
                if transcript.starts > 1:
                    limit += f"; the board started {transcript.starts} times"
                raise Failure(f"{limit}\n{session.where()}")


def _no_start(noise: bytes, advice: str) -> str:
    if noise:
        return f"the start marker did not come; the last bytes received were {noise!r}"
    return f"the board sent nothing; {advice}"


def _with_advice(message: str, target: targets.Target) -> str:
    cause, newline, rest = message.partition("\n")
    advice = targets.roomier(target) if cause.startswith("stack overflow") else ""
    if cause.endswith("wrote outside the buffers that it was given"):
        advice = " (test.py --memory names the line)"
    return cause + advice + newline + rest


def _with_names(message: str, image: Image) -> str:
    """A firmware's own fault handler can give only addresses."""
    if found := re.search(r"; pc 0x(\w{8}) lr 0x(\w{8})$", message):
        pc, lr = (int(digits, 16) for digits in found.groups())
        function = image.function_at(lr & ~1)
        is_caller = function and function != image.function_at(pc)
        return f"{message}\n{image.where([pc, lr] if is_caller else [pc])}"
    return message
