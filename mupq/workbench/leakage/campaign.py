"""Takes an experiment's traces, and keeps the greatest |t| of each sample."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mupq.board.campaigns import CHANNELS, LANES, PathsDiffer, Rows, Tracer, Words
from mupq.system import console
from mupq.workbench import parallel, places
from mupq.workbench.leakage import statistics
from mupq.workbench.leakage.bench import Bench, Group, Inputs
from mupq.workbench.leakage.statistics import Scores, Sums

USUAL_TRACES = 100_000
FEWEST_USUAL_TRACES, USUAL_ROWS = 2_000, 10**9  # a long call gets fewer, down to the first
FIRST_CONTROL = 1024  # traces in each class, after which most controls have shown their leak
# A piece is traced between looks at Ctrl-C. A job has its own sums, of 32 bits.
ROWS_IN_A_PIECE, MOST_IN_A_PIECE, PIECES_IN_A_JOB = 1 << 22, 4096, 16
MEMORY_FOR_JOBS = 4 << 30

Job = tuple[Group, range]  # with the numbers of its traces


@dataclass(frozen=True)
class Result:
    """The samples are numbered row after row, with one for each channel."""

    path: Rows
    tested: NDArray[np.bool_]  # the channels that each row uses, unless it is excluded
    varies: NDArray[np.bool_]  # those of them that are not the same in every random trace
    scores: Scores  # the greatest |t| of any fixed secret
    worst: NDArray[np.uint8]  # which one that was
    count: int  # of traces in each class
    traced: int  # in all, with the control's
    threshold: float
    control: float  # the greatest |t| with the masks off; infinite if the paths then differ
    has_control: bool  # whether that is a leak

    @property
    def peak(self) -> float:
        return float(self.scores.max(initial=0))

    @property
    def leaks(self) -> bool:
        return self.peak > self.threshold


class Campaign:
    """Raises PathsDiffer as soon as a masked trace leaves the path of the first."""

    def __init__(self, bench: Bench, threads: int = 1) -> None:
        self.bench, self._threads, self._traced = bench, threads, 0
        self.path = self._learn(Group(None))
        cost = len(self.path) + bench.input_bytes
        self._piece = min(max(ROWS_IN_A_PIECE // cost // LANES, 1) * LANES, MOST_IN_A_PIECE)

    def _learn(self, group: Group) -> Rows:
        inputs = self.bench.inputs(group, 0, 1)
        return self.bench.tracer().learn(inputs.passed, inputs.seed)

    def _tested(self, path: Rows) -> NDArray[np.bool_]:
        """The tracer leaves out the calls of an excluded function, and this its inlined copies."""
        channels, addresses = path["channels"].copy(), path["address"]
        if names := self.bench.experiment.exclude:
            own = places.inside(self.bench.image, names, np.unique(addresses).tolist())
            channels[np.isin(addresses, list(itertools.chain(*own.values())))] = 0
        bits = np.arange(len(CHANNELS), dtype=np.uint16)
        return np.asarray(channels[:, None] >> bits & 1, bool).ravel()

    def pieces(self, group: Group, traces: range) -> Iterator[Inputs]:
        for first in traces[:: self._piece]:
            yield self.bench.inputs(group, first, min(self._piece, traces.stop - first))

    def sums(
        self, path: Rows, groups: Sequence[Group], count: int, advance: Callable[[int], None]
    ) -> Iterator[Sums]:
        """Of each class in turn."""
        shape = len(path) * len(CHANNELS), 2

        def add_up(tracer: Tracer, job: Job) -> Words:
            sums = np.zeros(shape, np.uint32)
            for inputs in self.pieces(*job):
                tracer.add_up(path, inputs.passed, inputs.seed, sums)
                advance(len(inputs.passed))
            return sums

        share = len(groups) * count // self._piece // (2 * self._threads)  # so that none is idle
        size = self._piece * min(max(share, 1), PIECES_IN_A_JOB)
        jobs = (
            (g, range(at, min(at + size, count))) for g in groups for at in range(0, count, size)
        )
        threads = min(self._threads, max(MEMORY_FOR_JOBS // (16 * shape[0] + 1), 1))
        for (_, traces), sums in parallel.in_order(self.bench.tracer, add_up, jobs, threads):
            if traces.start == 0:
                totals = np.zeros(shape, np.uint64)
            totals += sums
            self._traced += len(traces)
            if traces.stop == count:
                yield totals

    def _control(self, count: int) -> tuple[float, bool]:
        """It stops at the first leak. Code may branch on a mask of zero, so it has its own path."""
        path, peak = self._learn(Group(None, masked=False)), 0.0
        tested = self._tested(path)
        groups = [Group(fixed, masked=False) for fixed in (None, *range(self.bench.fixed_count))]
        first = min(count, FIRST_CONTROL, self._piece * PIECES_IN_A_JOB // 4)
        for some in dict.fromkeys([first, count]):
            least = statistics.threshold(int(tested.sum()) * self.bench.fixed_count, some)
            title = f"{self.bench.experiment.name}, with the masks off"
            with console.counter(title, some * len(groups), "traces") as advance:
                random = next(classes := self.sums(path, groups, some, advance))
                for fixed in classes:
                    peak = float(statistics.welch(fixed, random, some).max(initial=0, where=tested))
                    if peak > least:
                        return peak, True
        return peak, False

    def run(self, traces: int | None = None) -> Result:
        """`traces` is for each fixed secret: half are fixed, and all share the random half."""
        bench, tested = self.bench, self._tested(self.path)
        usual = min(max(USUAL_ROWS // max(len(self.path), 1), FEWEST_USUAL_TRACES), USUAL_TRACES)
        count = -(-(traces or bench.experiment.traces or round(usual, -3)) // 2)
        scores, worst = np.zeros(len(tested), np.float32), np.zeros(len(tested), np.uint8)
        groups = [Group(fixed) for fixed in (None, *range(bench.fixed_count))]
        with console.counter(bench.experiment.name, count * len(groups), "traces") as advance:
            random = next(classes := self.sums(self.path, groups, count, advance))
            for index, fixed in enumerate(classes):
                latest = statistics.welch(fixed, random, count) * tested
                worst[latest > scores] = index
                np.maximum(scores, latest, out=scores)
        varies = statistics.varies(random, count) & tested
        threshold = statistics.threshold(int(tested.sum()) * bench.fixed_count, count)
        del random, fixed
        try:
            control = self._control(count)
        except PathsDiffer:
            control = np.inf, True
        return Result(
            self.path, tested, varies, scores, worst, count, self._traced, threshold, *control
        )
