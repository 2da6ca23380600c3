"""Runs one call many times on a virtual Cortex-M4: traced, or with an instruction skipped."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mupq.board import binding
from mupq.board.binding import ffi
from mupq.board.library import Library
from mupq.board.simulator import Stop
from mupq.errors import Failure
from mupq.system import process

Bytes = NDArray[np.uint8]
Words = NDArray[np.uint32]
Rows = NDArray[np.void]

LANES = 64  # sim.h's SIM_LANES
CHANNELS = (  # in the order of enum sim_channel
    "weight",
    "register",
    "port A",
    "port B",
    "result",
    "bus",
    "load",
    "store",
    "memory",
    "flags",
)
ROW = np.dtype([("address", "u4"), ("channels", "u2"), ("written", "u1"), ("skipped", "?")])
MOST_ROWS = 1 << 24  # of a trace
MOST_INSTRUCTIONS = 1 << 27  # of a call whose instructions are skipped
WALKED_AT_ONCE = 1 << 20  # between looks at Ctrl-C


class Span(NamedTuple):
    address: int  # or a register's number
    size: int


class PathsDiffer(Failure):
    def __init__(self, address: int) -> None:
        super().__init__(f"traces take different paths at {address:#010x}")
        self.address = address


def _pointer(array: NDArray[Any] | None, kind: str = "uint8_t") -> Any:
    return ffi.NULL if array is None else ffi.from_buffer(f"{kind}[]", array.data)


class _Campaign:
    """Takes a library that has begun the call."""

    def __init__(self, library: Library, outputs: Sequence[Span], limit: int) -> None:
        self._library, self._board, self._kept = library, library.board, list[Any]()
        fields = {"returns_to": library.returns_to, "limit": limit, "outputs": self._spans(outputs)}
        self._call: Any = ffi.new("struct sim_call *", fields)

    def _keep(self, kind: str, items: Sequence[Any]) -> Any:
        self._kept.append(ffi.new(f"{kind}[]", list(items)))
        return self._kept[-1]

    def _spans(self, spans: Sequence[Span]) -> tuple[Any, int, int]:
        return self._keep("struct sim_span", spans), len(spans), sum(span.size for span in spans)

    def new_outputs(self, count: int) -> Bytes:
        return np.zeros((count, self._call.outputs.bytes), np.uint8)


class Tracer(_Campaign):
    """Each row of `inputs` is one trace's bytes for the spans. `limit` is in instructions."""

    def __init__(
        self,
        library: Library,
        inputs: Sequence[Span],
        outputs: Sequence[Span],
        excluded: Sequence[int],
        limit: int,
    ) -> None:
        super().__init__(library, outputs, limit)
        self._sim, call = binding.simulator(library.image.target.chip), self._call
        call.inputs = self._spans(inputs)
        call.excluded, call.excluded_count = self._keep("uint32_t", excluded), len(excluded)
        if random := library.image.symbols.get("board_random"):
            call.random = random.address
        if not (tracer := self._board.native("sim_new_tracer", call)):
            raise MemoryError
        self._tracer = ffi.gc(tracer, self._sim.sim_free_tracer)

    def learn(self, inputs: Bytes, seed: int) -> Rows:
        """The path of the first trace."""
        path = np.empty(MOST_ROWS, ROW)
        return path[: self._run(path, inputs[:1], seed, learns=True)].copy()

    def add_up(self, path: Rows, inputs: Bytes, seed: int, sums: Words) -> None:
        """`sums` has the sum of the samples and that of their squares, by row and channel."""
        self._run(path, inputs, seed, sums=_pointer(sums, "uint32_t"))

    def samples(
        self, path: Rows, inputs: Bytes, seed: int, chosen: NDArray[np.intp]
    ) -> tuple[Bytes, Bytes]:
        """By trace: the chosen samples, which are numbered row after row, and the outputs."""
        count = len(inputs)
        samples = np.zeros((-(-count // LANES), len(path) * len(CHANNELS), LANES), np.uint8)
        outputs = self.new_outputs(count)
        self._run(path, inputs, seed, samples=_pointer(samples), outputs=_pointer(outputs))
        by_trace = samples.take(chosen, axis=1).transpose(0, 2, 1)
        return by_trace.reshape(len(samples) * LANES, len(chosen))[:count], outputs

    def _run(self, path: Rows, inputs: Bytes, seed: int, **fields: Any) -> int:
        process.check_cancelled()
        fields |= {"path": _pointer(path, "struct sim_row"), "rows": len(path), "seed": seed}
        fields |= {"inputs": _pointer(inputs), "count": len(inputs)}
        traces: Any = ffi.new("struct sim_traces *", fields)
        if self._sim.sim_trace(self._tracer, traces):
            return int(traces.rows)
        event = self._board.event(Stop.REFUSED)
        if traces.diverged:
            raise PathsDiffer(event.frames[0])
        cause = event.cause if event.address is None else event.describe()
        if traces.rows == MOST_ROWS:
            cause += f"; the limit is {MOST_ROWS:,}, so exclude some of its functions"
        raise Failure(f"a trace stopped: {cause}\n{self._library.image.where(event.frames[:1])}")


class Skipper(_Campaign):
    """It only goes forward through the call. `limit` is in cycles after a skip."""

    _position = 0

    def walk(self) -> Words:
        """Runs the whole call undisturbed, and gives the address of each instruction."""
        path, length = np.empty(MOST_INSTRUCTIONS + WALKED_AT_ONCE, np.uint32), 0
        while (count := self._walk(WALKED_AT_ONCE, path[length:])) > 0:
            if (length := length + count) > MOST_INSTRUCTIONS:
                raise Failure(
                    f"the call runs more than the limit of {MOST_INSTRUCTIONS:,} instructions"
                )
        return path[:length]

    def _walk(self, most: int, path: Words | None = None) -> int:
        process.check_cancelled()
        addresses = _pointer(path, "uint32_t")
        count = int(self._board.native("sim_walk", self._call.returns_to, addresses, most))
        self._position += count
        return count

    def skip(self, chosen: Words) -> tuple[Bytes, Bytes]:
        """Skips one of those instructions of the path in each run. Gives its Stop and outputs."""
        while (ahead := int(chosen[0]) - self._position) > 0:
            self._walk(min(ahead, WALKED_AT_ONCE))
        stops, outputs = np.zeros(len(chosen), np.uint8), self.new_outputs(len(chosen))
        fields = (
            self._position,
            _pointer(chosen, "uint32_t"),
            len(chosen),
            _pointer(stops),
            _pointer(outputs),
        )
        skips: Any = ffi.new("struct sim_skips *", fields)
        if not self._board.native("sim_skip", self._call, skips):
            raise MemoryError
        self._position = skips.position
        return stops, outputs
