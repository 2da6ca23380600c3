"""Calls any function of a folder from Python, on the virtual board."""

import difflib
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from mupq.board import labels
from mupq.board.cores import Entry
from mupq.board.simulator import SLICE, Board, Debugger, Stop, no_debugger
from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.errors import Failure
from mupq.system import process

KEPT_TEXT = 1 << 20
LONGEST_BUFFER, MOST_ARGUMENTS = 1 << 20, 64  # that a user may ask for
GUARD = bytes(range(0xC0, 0xE0))
PAINT = struct.pack("<I", 0xDEADBEEF)

Argument = int | bytes | bytearray


@dataclass(frozen=True)
class Outcome:
    value: int  # signed
    cycles: int  # from its first instruction to its return, both included
    residue: bytes  # what it left on the stack, from its deepest word up

    @property
    def stack(self) -> int:
        return len(self.residue)


@dataclass(frozen=True)
class Call:
    """One that is about to run its first instruction."""

    values: list[int]  # by argument: the number itself, or the buffer's address
    top: int  # of the stack
    entry: Entry


class Library:
    """Takes an image of the kind `library`, which keeps every symbol, and runs it on the virtual
    board that it was built for."""

    def __init__(self, image: Image, clock_mhz: float | None = None) -> None:
        self.image, self.board = image, Board(image.content, chip=image.target.chip)
        job = Job(clock_mhz=(clock_mhz := clock_mhz or image.target.benchmark_mhz))
        self.board.write(job.address_in(image), job.encode(image.target))
        if (event := self.board.run(10**8)).stop != Stop.IDLE:
            raise Failure(f"the image does not start: {event.cause}")
        labels.check(self.board, image, clock_mhz)
        self.debugger: Debugger = no_debugger
        self.printed = b""  # by the last call
        self.returns_to = self.board.register(self.board.core.pc)
        self.board.add_breakpoint(self.returns_to)
        self.board.guard_stack(self.address("hal_stack_limit"))

    def address(self, symbol: str) -> int:
        if symbol not in self.image.symbols:
            names = [name for name, one in self.image.symbols.items() if one.size or one.is_code]
            longer = [name for name in names if name.endswith(f"_{symbol}")]  # with a namespace
            nearest = (longer or difflib.get_close_matches(symbol, names, 1))[:1]
            advice = "".join(f"; did you mean {name}?" for name in nearest)
            raise Failure(f"the image has no symbol {symbol}{advice}")
        return self.image.symbols[symbol].address

    def require_function(self, name: str) -> None:
        if not self.image.function_at(self.address(name)):
            raise Failure(f"{name} is not a function that the folder defines")

    def read(self, symbol: str, size: int | None = None) -> bytes:
        """The bytes of a table or a variable."""
        return self.board.read(self.address(symbol), size or self.image.symbols[symbol].size)

    def call(
        self, function: str, *arguments: Argument, misalign: int = 0, limit: int = 10**10
    ) -> Outcome:
        """An int is passed as it is, and bytes and bytearrays by address: one object given twice is
        one buffer. A bytearray is written back. Each buffer starts `misalign` bytes past a word.
        On the AVR every argument has 16 bits, so a longer one is given as two, high half first.

        Raises Failure on a fault, after `limit` cycles, if the function breaks the calling
        convention, and if it changes `bytes` or writes just outside a buffer."""
        call = self.begin(function, arguments, misalign)
        outcome = self._finish(function, call, limit)
        for number, (buffer, place) in enumerate(zip(arguments, call.values, strict=True)):
            if not isinstance(buffer, int):
                now = self.board.read(place - len(GUARD), len(buffer) + 2 * len(GUARD))
                if isinstance(buffer, bytearray):
                    buffer[:] = now[len(GUARD) : -len(GUARD)]
                if now != (due := GUARD + bytes(buffer) + GUARD):
                    at = next(k for k, byte in enumerate(due) if now[k] != byte) - len(GUARD)
                    raise Failure(f"{function} wrote to argument {number} at offset {at}")
        return outcome

    def begin(self, function: str, arguments: Sequence[Argument], misalign: int = 0) -> Call:
        """Leaves the board at the function's first instruction."""
        board, core, flash = self.board, self.board.core, self.image.target.flash
        values, top = self._place(arguments, misalign)
        words = [value % 256**core.word_bytes for value in values]
        entry = core.entry(words, top, self.returns_to, flash.kib if flash else 0)
        floor = self._stack_floor()
        board.write(floor, _paint(top - len(entry.stacked) - floor) + entry.stacked)
        for number, value in (*entry.registers.items(), (core.pc, self.address(function))):
            board.set_register(number, value)
        return Call(values, top, entry)

    def _place(self, arguments: Sequence[Argument], misalign: int) -> tuple[list[int], int]:
        """Puts the buffers at the top of the stack, and gives the new top too."""
        top = self.address("__stack_top")
        buffers = {id(a): a for a in arguments if not isinstance(a, int)}
        places = {}
        needed = sum(len(content) + 2 * len(GUARD) + 16 for content in buffers.values())
        if needed + 4 * len(arguments) > (room := top - self._stack_floor()):
            raise Failure(f"the buffers need {needed} bytes of RAM, and {room} are free")
        for key, content in buffers.items():
            top = (top - len(content) - 2 * len(GUARD) - misalign) & ~7
            places[key] = top + misalign + len(GUARD)
            self.board.write(top + misalign, GUARD + bytes(content) + GUARD)
        return [a if isinstance(a, int) else places[id(a)] for a in arguments], top

    def _stack_floor(self) -> int:
        return self.board.pointer_at(self.address("hal_stack_limit"))

    def _run_to_return(self, function: str, limit: int) -> None:
        board, end = self.board, self.board.cycles + limit
        with self.debugger(board, self.image) as run:
            while (event := run(min(end - board.cycles, SLICE))).stop == Stop.RUNNING:
                if board.cycles >= end:
                    break
                process.check_cancelled()
                self.printed += board.take_serial()[: max(KEPT_TEXT - len(self.printed), 0)]
            self.printed += board.take_serial()
            if event.stop != Stop.BREAKPOINT:
                cause = "time limit" if event.stop == Stop.RUNNING else event.describe()
                raise Failure(f"{function}: {cause}\n{self.image.where(event.frames)}")

    def _finish(self, function: str, call: Call, limit: int) -> Outcome:
        board, core, floor, entry = self.board, self.board.core, self._stack_floor(), call.entry
        free = call.top - len(entry.stacked) - floor
        start, self.printed = board.cycles, b""
        self._run_to_return(function, limit)
        for name, (number, value) in entry.due.items():
            if board.register(number) != value:
                raise Failure(f"{function} did not preserve {name}")
        stack = board.read(floor, free + entry.own)
        residue = stack[_painted(stack) // core.alignment * core.alignment :]
        sign = 1 << 8 * core.word_bytes - 1
        return Outcome((board.argument(0) ^ sign) - sign, board.cycles - start, residue)


def _paint(size: int) -> bytes:
    return (PAINT * (size // len(PAINT) + 1))[:size]


def _painted(stack: bytes) -> int:
    """The length of the run of paint at the bottom."""
    low, high, paint = 0, len(stack), memoryview(_paint(len(stack)))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if stack.startswith(paint[:middle]) else (low, middle - 1)
    return low
