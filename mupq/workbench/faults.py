"""Skips the instructions of a call, one in each run, and sorts out what comes of it."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mupq.board.campaigns import Bytes, Skipper, Span, Words
from mupq.board.library import Argument, Call, Library
from mupq.board.simulator import Stop
from mupq.build.image import Image
from mupq.errors import Failure, UsageError
from mupq.system import console
from mupq.workbench import parallel, places, scripts

NO_EFFECT, CRASH, VALUE, OUTPUT = OUTCOMES = (
    "no effect",
    "crash",
    "another return value",
    "other output",
)
# A skip can turn a quick refusal into a whole verification, so even a short call gets this long.
LEAST_HANG = 10_000_000
CYCLES_IN_A_JOB, MOST_SKIPS_IN_A_JOB = 1 << 25, 256


@dataclass(frozen=True)
class Result:
    """What a call leaves, as a classifier sees it."""

    value: int  # signed
    arguments: tuple[int | bytes, ...]  # each buffer with its contents after the call


Classifier = Callable[[Result, Result], str | None]  # takes the faulty one, then the right one


@dataclass(frozen=True)
class Choice:
    """Which of the executed instructions to skip. Each field narrows it further."""

    first: str | None = None  # from the first instruction of this function
    last: str | None = None  # to the last one of this
    final_percent: float = 100
    only: Sequence[str] = ()  # the functions' own, without what they call
    exclude: Sequence[str] = ()
    sample: int | None = None
    seed: int = 0

    def of(self, image: Image, path: Words) -> Words:
        names = [*filter(None, (self.first, self.last)), *self.only, *self.exclude]
        own = places.inside(image, names, np.unique(path).tolist()) if names else {}
        for name in own.keys() - self.exclude:
            if not own[name]:
                raise UsageError(f"the call does not reach {name}")

        def within(*functions: str) -> NDArray[np.bool_]:
            return np.isin(path, [address for name in functions for address in own[name]])

        wanted = within(*self.only) if self.only else np.ones(len(path), bool)
        if self.exclude:
            wanted &= ~within(*self.exclude)
        wanted[: int(len(path) * (100 - self.final_percent) / 100)] = False
        if self.first:
            wanted[: within(self.first).argmax()] = False
        if self.last:
            wanted[len(path) - within(self.last)[::-1].argmax() :] = False
        chosen = np.flatnonzero(wanted).astype(np.uint32)
        if not len(chosen):
            raise UsageError("the options leave no instruction to skip")
        if self.sample and self.sample < len(chosen):
            return np.sort(np.random.default_rng(self.seed).choice(chosen, self.sample, False))
        return chosen


@dataclass(frozen=True)
class Report:
    executed: int  # instructions of the undisturbed call
    right: Result
    outcomes: dict[int, Counter[str]]  # by address, in the order of the first skip there
    hangs: int  # among the crashes

    @property
    def totals(self) -> Counter[str]:
        totals = Counter(dict.fromkeys(OUTCOMES, 0))
        for counts in self.outcomes.values():
            totals.update(counts)
        return totals


class Campaign:
    """The undisturbed call must succeed as any other does, within `limit` cycles. A run is stopped
    `hang` cycles after its skip."""

    def __init__(
        self,
        image: Image,
        function: str,
        arguments: Sequence[Argument],
        ignores_value: bool = False,
        limit: int = 10**9,
        hang: int | None = None,
    ) -> None:
        self.image, self._function, self._arguments = image, function, arguments
        library = Library(image)
        library.require_function(function)
        copies = [a if isinstance(a, int) else bytearray(a) for a in arguments]
        outcome = library.call(function, *copies, limit=limit)
        self._cycles = outcome.cycles
        self.hang = hang or max(2 * outcome.cycles, LEAST_HANG)
        self._right = Result(
            outcome.value, tuple(a if isinstance(a, int) else bytes(a) for a in copies)
        )
        self.ignores_value = ignores_value or places.returns_nothing(
            image, library.address(function)
        )
        self._call = library.begin(function, arguments)

    def _spans(self, call: Call) -> list[Span]:
        """The return value, SP, the other registers that it must preserve, and the buffers."""
        due = call.entry.due
        registers = 0, due["sp"][0], *(number for name, (number, _) in due.items() if name != "sp")
        pairs = zip(self._arguments, call.values, strict=True)
        buffers = (Span(place, len(a)) for a, place in pairs if not isinstance(a, int))
        return [*(Span(number, 4) for number in registers), *buffers]

    def _skipper(self) -> Skipper:
        library = Library(self.image)
        call = library.begin(self._function, self._arguments)
        return Skipper(library, self._spans(call), self.hang)

    def _result(self, value: int, buffers: bytes) -> Result:
        ends = list(
            itertools.accumulate(0 if isinstance(a, int) else len(a) for a in self._arguments)
        )
        pairs = zip(self._arguments, ends, strict=True)
        return Result(
            value,
            tuple(a if isinstance(a, int) else buffers[end - len(a) : end] for a, end in pairs),
        )

    def _outcomes(self, stops: Bytes, outputs: Bytes, classify: Classifier | None) -> Iterator[str]:
        due = dict(self._call.entry.due.values())
        right = [due.get(span.address, 0) for span in self._spans(self._call)[: len(due) + 1]]
        registers, buffers = np.split(outputs, [4 * len(right)], axis=1)
        right_buffers = b"".join(a for a in self._right.arguments if isinstance(a, bytes))
        for stop, words, row in zip(
            stops, registers.copy().view("<u4").tolist(), buffers, strict=True
        ):
            value, content = (words[0] ^ 1 << 31) - (1 << 31), row.tobytes()
            has_other_value = value != self._right.value and not self.ignores_value
            if stop != Stop.BREAKPOINT or words[1] != right[1]:
                yield CRASH
            elif has_other_value or content != right_buffers:
                named = classify and self._classified(classify, self._result(value, content))
                yield named or (VALUE if has_other_value else OUTPUT)
            else:
                yield NO_EFFECT if words[1:] == right[1:] else CRASH

    def _classified(self, classify: Classifier, result: Result) -> str | None:
        with scripts.users_code():
            name = classify(result, self._right)
        if not isinstance(name, str | None):
            raise Failure(f"the classifier must return a name or None, not {name!r:.60}")
        return name

    def run(self, choice: Choice, classify: Classifier | None = None, threads: int = 1) -> Report:
        path = self._skipper().walk()
        chosen = choice.of(self.image, path)
        size = min(max(CYCLES_IN_A_JOB // self._cycles, 1), MOST_SKIPS_IN_A_JOB)
        jobs = (chosen[start : start + size] for start in range(0, len(chosen), size))
        outcomes, hangs = defaultdict[int, Counter[str]](Counter), 0
        with console.counter(self._function, len(chosen), "skips") as advance:
            for job, ends in parallel.in_order(self._skipper, Skipper.skip, jobs, threads):
                names = self._outcomes(*ends, classify)
                for address, name in zip(path[job].tolist(), names, strict=True):
                    outcomes[address][name] += 1
                hangs += int(np.count_nonzero(ends[0] == Stop.RUNNING))
                advance(len(job))
        return Report(len(path), self._right, dict(outcomes), hangs)
