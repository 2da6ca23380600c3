"""The ROM as it is written: routines, each once, and the words that call them and move bytes."""

from collections.abc import Callable, Hashable, Iterable

from asmgen.sike_hardware.machine import COMMANDS, RATE, Area, Op, word
from asmgen.sike_hardware.routine import Names, Routine

Writer = Callable[..., None]  # takes a routine, and then its own arguments
START = 1 + len(COMMANDS)


class Program:
    def __init__(self) -> None:
        self.names = Names()
        self.main: list[int] = []
        self._routines: dict[tuple[Hashable, ...], tuple[tuple[int, ...], int]] = {}
        self._calls: dict[int, tuple[int, ...]] = {}  # by their places in main
        self._entries: list[int] = []

    def emit(self, op: Op, operand: int = 0, times: int = 1) -> None:
        self.main.append(word(op, operand, times))

    def routine(self, write: Writer, *arguments: Hashable) -> tuple[tuple[int, ...], int]:
        if (write, *arguments) not in self._routines:
            write(routine := Routine(self.names), *arguments)
            self._routines[write, *arguments] = routine.scheduled()
        return self._routines[write, *arguments]

    def call(
        self, write: Writer, *arguments: Hashable, times: int = 1, first: Iterable[int] = ()
    ) -> None:
        """`first` are words that the routine is to begin with."""
        self._calls[len(self.main)] = (*first, *self.routine(write, *arguments)[0])
        self.emit(Op.CALL, times=times)

    def address(self) -> int:
        """In the ROM, of the next word."""
        return START + len(self.main)

    def begin_command(self) -> None:
        self._entries.append(self.address())

    def over(self, area: Area, op: Op, operand: int = 0) -> None:
        self.emit(Op.SEEK, area.address)
        self.emit(op, operand, area.size)

    def finish_hash(self, position: int, areas: Iterable[Area]) -> None:
        """Absorbs the areas after `position` bytes, and pads as SHAKE256 does."""
        for area in areas:
            self.emit(Op.SEEK, area.address)
            left = area.size
            while left:
                self.emit(Op.ABSORB, times=(part := min(left, RATE - position)))
                left, position = left - part, (position + part) % RATE
                if position == 0:
                    self.emit(Op.PERMUTE, times=24)
        self.emit(Op.PAD, 0x1F)
        self.emit(Op.POSITION, RATE - 1)
        self.emit(Op.PAD, 0x80)
        self.emit(Op.PERMUTE, times=24)

    def hash(self, *areas: Area) -> None:
        self.emit(Op.CLEAR)
        self.finish_hash(0, areas)

    def rom(self) -> list[int]:
        """The idle word, a jump for each command, the commands, and the routines."""
        words = [word(Op.HALT), *(word(Op.JUMP, at) for at in self._entries), *self.main]
        addresses: dict[tuple[int, ...], int] = {}
        for place, body in self._calls.items():
            if body not in addresses:
                addresses[body] = len(words)
                words += body
            words[START + place] |= addresses[body]
        return words
