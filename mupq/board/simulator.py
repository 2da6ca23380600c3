"""One virtual board."""

import contextlib
import enum
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, field
from typing import Any, cast

from mupq.board import binding, cores
from mupq.board.binding import Line, Node, ffi
from mupq.board.chips import register_name
from mupq.build.image import Image
from mupq.errors import Failure

SLICE = 5_000_000  # cycles between looks at the clock and at Ctrl-C
SP, LR, PC, S0, XPSR, FPSCR = cores.SP, cores.LR, cores.PC, cores.S0, cores.XPSR, cores.FPSCR
LEAK_KINDS = (  # in the order of enum sim_leak_kind
    "branch",
    "address",
    "division",
    "output",
    "read outside",
    "write outside",
    "below the stack pointer",
)


class Stop(enum.IntEnum):
    """sim.h's enum sim_stop."""

    RUNNING = 0
    BREAKPOINT = 1
    IDLE = 2
    FAULT = 3
    LOCKUP = 4
    STACK_OVERFLOW = 5
    UNMODELLED = 6
    REFUSED = 7
    RESET = 8
    WATCHPOINT = 9


class Right(enum.IntFlag):
    """sim.h's enum sim_right."""

    NONE = 0
    READ = 1
    WRITE = 2
    OUTPUT = 4
    STACK = 8
    TRUSTED = 16


@dataclass(frozen=True)
class Finding:
    kind: str  # one of LEAK_KINDS
    address: int  # of the data, for the memory check's kinds
    frames: tuple[int, ...]


@dataclass(frozen=True)
class Watchpoint:
    address: int
    size: int
    reads: bool
    writes: bool


@dataclass(frozen=True)
class Event:
    stop: Stop
    cause: str
    address: int | None
    frames: tuple[int, ...]  # the instruction, then return addresses
    chip: str | None = field(default=None, compare=False, repr=False)

    def describe(self) -> str:
        if self.stop == Stop.STACK_OVERFLOW:
            return f"stack overflow: the limit is {self.address:#010x}"
        kind = "fault: " if self.stop in (Stop.FAULT, Stop.LOCKUP) else ""
        address = self.frames[0] if self.address is None else self.address
        name = register_name(address, self.chip)
        return f"{kind}{self.cause}, address {address:#010x}{f' ({name})' if name else ''}"


def _frames(backtrace: Any) -> tuple[int, ...]:
    first, *returns = backtrace.frames
    return (first, *filter(None, returns))


def _text(pointer: Any) -> str:
    return cast(bytes, ffi.string(pointer)).decode()


def _word(value: int) -> int:
    """Negative numbers wrap, as they do in a register."""
    return value & 0xFFFFFFFF


class Board:
    """A board with an image in flash, just after reset. The GIL is released while it runs.

    `chip` names a folder under sim/chips/; without it, the board is the Discovery."""

    def __init__(self, image: bytes, rng_seed: int = 0, chip: str | None = None) -> None:
        self._sim, self._chip = binding.simulator(chip), chip
        self.core = cores.of(chip)
        board = self._sim.sim_new(rng_seed % 2**64)
        if not board:
            raise MemoryError
        self._board = ffi.gc(board, self._sim.sim_free)
        self.breakpoints = Counter[int]()  # how often each address was added
        self._serial = ffi.new("uint8_t[]", 1 << 16)
        if error := self._sim.sim_load(self._board, bytes(image), len(image)):
            raise Failure(_text(error))

    def run(self, cycles: int) -> Event:
        """Runs for about that many cycles, or until something stops it."""
        return self.event(Stop(self._sim.sim_run(self._board, cycles % 2**64)))

    def step(self) -> Event:
        """Runs one instruction, or enters an exception."""
        return self.event(Stop(self._sim.sim_step(self._board)))

    def event(self, stop: Stop) -> Event:
        """Where and why it has just stopped."""
        event = self._sim.sim_event(self._board)
        address = event.address if event.has_address else None
        return Event(stop, _text(event.cause), address, _frames(event.where), self._chip)

    @property
    def cycles(self) -> int:
        return int(self._sim.sim_cycles(self._board))

    @property
    def conditions(self) -> Any:
        """sim.h's struct sim_conditions."""
        return self._sim.sim_conditions(self._board)

    def take_serial(self) -> bytes:
        count = self._sim.sim_take_serial(self._board, self._serial, len(self._serial))
        return bytes(ffi.buffer(self._serial, count))

    def read(self, address: int, size: int) -> bytes:
        content = bytearray(size)
        if not self._sim.sim_read(self._board, _word(address), ffi.from_buffer(content), size):
            raise ValueError(f"{size} bytes at {address:#x} are outside memory")
        return bytes(content)

    def write(self, address: int, data: bytes) -> None:
        if not self._sim.sim_write(self._board, _word(address), ffi.from_buffer(data), len(data)):
            raise ValueError(f"{len(data)} bytes at {address:#x} are outside memory")

    def register(self, number: int) -> int:
        return int(self._sim.sim_register(self._board, number))

    def set_register(self, number: int, value: int) -> None:
        self._sim.sim_set_register(self._board, number, _word(value))

    def argument(self, k: int) -> int:
        """At the start of a function. After its return, the first is its value."""
        numbers = self.core.argument_registers(k)
        return sum(self.register(number) << 8 * at for at, number in enumerate(numbers))

    def pointer_at(self, address: int) -> int:
        """The address in the variable there."""
        return self.core.data_base + int.from_bytes(
            self.read(address, self.core.word_bytes), "little"
        )

    def add_breakpoint(self, address: int) -> None:
        if not self._sim.sim_add_breakpoint(self._board, address):
            raise ValueError("too many breakpoints")
        self.breakpoints[address] += 1

    def remove_breakpoint(self, address: int) -> None:
        self._sim.sim_remove_breakpoint(self._board, address)
        self.breakpoints -= Counter([address])

    def set_watchpoints(self, watchpoints: Sequence[Watchpoint]) -> None:
        self._watchpoints = ffi.new("struct sim_watchpoint[]", list(map(astuple, watchpoints)))
        self._sim.sim_set_watchpoints(self._board, self._watchpoints, len(watchpoints))

    def set_hook(self, hook: Callable[[int], None] | None) -> None:
        """Cortex-M4 only. It is called after each instruction, with its address."""
        self._hook = ffi.callback("void(uint32_t)", hook) if hook else ffi.NULL
        self._sim.sim_set_hook(self._board, self._hook)

    def guard_stack(self, limit_variable: int) -> None:
        """Stops when SP goes below the value of the word at that address."""
        self._sim.sim_guard_stack(self._board, limit_variable)

    def take_lowest_sp(self) -> int:
        """Since the last call."""
        return int(self._sim.sim_take_lowest_sp(self._board))

    def start_profile(self, functions: Sequence[int]) -> None:
        """Takes the functions' first addresses, in rising order."""
        self._functions = ffi.new("uint32_t[]", list(functions))
        if not self._sim.sim_profile_start(self._board, self._functions, len(functions)):
            raise MemoryError

    def pause_profile(self, paused: bool) -> None:
        """It must go on in the call that it paused in."""
        (self._sim.sim_profile_stop if paused else self._sim.sim_profile_resume)(self._board)

    def stop_profile(self) -> tuple[list[Node], list[Line]]:
        self._sim.sim_profile_stop(self._board)
        nodes = [
            Node(n.calls, n.cycles, n.function, n.parent)
            for n in self._array(self._sim.sim_profile_nodes, "sim_node")
        ]
        lines = [
            Line(line.address, line.count, line.cycles, tuple(line.stalls))
            for line in self._array(self._sim.sim_profile_lines, "sim_line")
        ]
        return nodes, lines

    def track_secrets(
        self, variable_time: Sequence[range] = (), functions: Sequence[int] = ()
    ) -> None:
        """With the functions' first addresses, a declaration also covers tail calls."""
        if not self._sim.sim_track_secrets(self._board):
            raise MemoryError
        for addresses in variable_time:
            self._sim.sim_declare_variable_time(self._board, addresses.start, addresses.stop)
        for start in functions:
            self._sim.sim_declare_function(self._board, start)

    def mark(self, address: int, size: int, secret: bool) -> None:
        self._sim.sim_mark(self._board, address, size, bool(secret))

    def mark_registers(self, numbers: Iterable[int]) -> None:
        """Those, and no other register or flag."""
        self._sim.sim_mark_registers(self._board, sum(1 << number for number in set(numbers)))

    def is_marked(self, register: int) -> bool:
        return bool(self._sim.sim_register_is_marked(self._board, register))

    def findings(self) -> list[Finding]:
        """In the order in which they were met."""
        found = self._array(self._sim.sim_leaks, "sim_leak")
        return [Finding(LEAK_KINDS[f.kind], f.address, _frames(f.where)) for f in found]

    def leaks(self) -> list[tuple[str, tuple[int, ...]]]:
        """Each finding's kind and backtrace."""
        return [(finding.kind, finding.frames) for finding in self.findings()]

    def check_memory(self, trusted_code: range) -> None:
        """From now on a mark means uninitialised. The check starts paused, with no rights."""
        if not self._sim.sim_check_memory(self._board, trusted_code.start, trusted_code.stop):
            raise MemoryError

    def grant(self, addresses: range, rights: Right) -> None:
        self._sim.sim_grant(self._board, addresses.start, len(addresses), rights)

    def pause_check(self, paused: bool) -> None:
        self._sim.sim_pause_check(self._board, paused)

    def check_output(self, addresses: range) -> int | None:
        """Adds findings for its uninitialised bytes, and gives the first unwritten one's offset."""
        offset = self._sim.sim_check_output(self._board, addresses.start, len(addresses))
        return int(offset) if offset < len(addresses) else None

    def native(self, name: str, *arguments: Any) -> Any:
        """Calls a function of sim.h that takes the board first."""
        return getattr(self._sim, name)(self._board, *arguments)

    def _array(self, getter: Any, struct: str) -> list[Any]:
        """Its items are valid until the board runs again."""
        first = ffi.new(f"const struct {struct} **")
        count = getter(self._board, first)
        return [first[0][k] for k in range(count)]


Runner = Callable[[int], Event]  # Board.run, or a debugger's version of it
Debugger = Callable[[Board, Image], contextlib.AbstractContextManager[Runner]]


def no_debugger(board: Board, *_: object) -> contextlib.AbstractContextManager[Runner]:
    return contextlib.nullcontext(board.run)
