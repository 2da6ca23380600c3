"""One virtual STM32F4 Discovery."""

import ctypes
import enum
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mupq.board import binding
from mupq.board.peripherals import register_name
from mupq.errors import Failure

SP, LR, PC, S0, XPSR, FPSCR = 13, 14, 15, 32, 64, 65
LEAK_KINDS = ("branch", "address", "division")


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


@dataclass(frozen=True)
class Event:
    stop: Stop
    cause: str
    address: int | None
    frames: tuple[int, ...]  # the instruction, then return addresses

    def describe(self) -> str:
        if self.stop == Stop.STACK_OVERFLOW:
            return f"stack overflow: the limit is {self.address:#010x}"
        kind = "fault: " if self.stop in (Stop.FAULT, Stop.LOCKUP) else ""
        address = self.frames[0] if self.address is None else self.address
        name = register_name(address)
        return f"{kind}{self.cause}, address {address:#010x}{f' ({name})' if name else ''}"


def _frames(backtrace: Sequence[int]) -> tuple[int, ...]:
    return (backtrace[0], *filter(None, backtrace[1:]))


class Board:
    """A board with an image in flash, just after reset. The GIL is released while it runs."""

    def __init__(self, image: bytes, rng_seed: int = 0) -> None:
        self._sim = binding.simulator()
        self._board = self._sim.sim_new(rng_seed)
        if not self._board:
            raise MemoryError
        weakref.finalize(self, self._sim.sim_free, self._board).atexit = False
        self._serial = ctypes.create_string_buffer(1 << 16)
        if error := self._sim.sim_load(self._board, image, len(image)):
            raise Failure(error.decode())

    def run(self, cycles: int) -> Event:
        """Runs for about that many cycles, or until something stops it."""
        stop = Stop(self._sim.sim_run(self._board, cycles))
        event = self._sim.sim_event(self._board).contents
        address = event.address if event.has_address else None
        return Event(stop, event.cause.decode(), address, _frames(event.where))

    @property
    def cycles(self) -> int:
        return int(self._sim.sim_cycles(self._board))

    def take_serial(self) -> bytes:
        count = self._sim.sim_take_serial(self._board, self._serial, len(self._serial))
        return ctypes.string_at(self._serial, count)

    def read(self, address: int, size: int) -> bytes:
        buffer = ctypes.create_string_buffer(size)
        if not self._sim.sim_read(self._board, address, buffer, size):
            raise ValueError(f"{size} bytes at {address:#x} are outside memory")
        return buffer.raw

    def write(self, address: int, data: bytes) -> None:
        if not self._sim.sim_write(self._board, address, data, len(data)):
            raise ValueError(f"{len(data)} bytes at {address:#x} are outside memory")

    def register(self, number: int) -> int:
        return int(self._sim.sim_register(self._board, number))

    def set_register(self, number: int, value: int) -> None:
        self._sim.sim_set_register(self._board, number, value)

    def add_breakpoint(self, address: int) -> None:
        if not self._sim.sim_add_breakpoint(self._board, address):
            raise ValueError("too many breakpoints")

    def guard_stack(self, limit_variable: int) -> None:
        """Stops when SP goes below the value of the word at that address."""
        self._sim.sim_guard_stack(self._board, limit_variable)

    def start_profile(self, functions: Sequence[int]) -> None:
        """Takes the functions' first addresses, in rising order."""
        self._functions = (ctypes.c_uint32 * len(functions))(*functions)
        if not self._sim.sim_profile_start(self._board, self._functions, len(functions)):
            raise MemoryError

    def stop_profile(self) -> tuple[list[binding.Node], list[binding.Line]]:
        self._sim.sim_profile_stop(self._board)
        return (
            self._array(self._sim.sim_profile_nodes, binding.Node),
            self._array(self._sim.sim_profile_lines, binding.Line),
        )

    def track_secrets(self, variable_time: Sequence[range] = ()) -> None:
        if not self._sim.sim_track_secrets(self._board):
            raise MemoryError
        for addresses in variable_time:
            self._sim.sim_declare_variable_time(self._board, addresses.start, addresses.stop)

    def mark(self, address: int, size: int, secret: bool) -> None:
        self._sim.sim_mark(self._board, address, size, secret)

    def leaks(self) -> list[tuple[str, tuple[int, ...]]]:
        """Each finding's kind and backtrace, in the order in which they were met."""
        found = self._array(self._sim.sim_leaks, binding.Leak)
        return [(LEAK_KINDS[leak.kind], _frames(leak.where)) for leak in found]

    def _array(self, getter: Any, kind: type[ctypes.Structure]) -> list[Any]:
        first = ctypes.c_void_p()
        count = getter(self._board, ctypes.byref(first))
        content = ctypes.string_at(first, count * ctypes.sizeof(kind))
        return list((kind * count).from_buffer_copy(content))
