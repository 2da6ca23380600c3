"""What Python must know of each core under sim/cores/: its registers and its calling convention."""

import itertools
import re
import struct
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from mupq.board import chips

SP, LR, PC, S0, XPSR, FPSCR = 13, 14, 15, 32, 64, 65  # the Cortex-M4's numbers in sim.h
AVR_SREG, AVR_SP, AVR_PC = 32, 33, 34


@dataclass(frozen=True)
class Entry:
    """The state in which a function starts."""

    registers: Mapping[int, int]  # but PC
    stacked: bytes  # lies just below the top that was given
    own: int  # how much of that counts as the function's stack
    due: Mapping[str, tuple[int, int]]  # each register that it must leave so, by name


class Core(ABC):
    sp: int
    pc: int
    word_bytes: int  # of an int, a pointer and an argument
    alignment: int  # of the stack
    data_base: int  # added to a pointer to give an address
    live_stack: int  # the stack's lowest used byte, from SP
    stacked_arguments: int  # bytes above that, in a call of the API
    unset_registers: tuple[int, ...]  # that hold nothing of a function's at its start

    @abstractmethod
    def argument_registers(self, k: int) -> Sequence[int]:
        """Lowest first. The first argument's also return a value."""

    @abstractmethod
    def entry(self, words: Sequence[int], top: int, returns_to: int, flash_kib: int) -> Entry: ...

    @abstractmethod
    def call_targets(self, base: int, flash: bytes) -> Iterator[int]:
        """Of everything that reads as a direct call."""


class CortexM4(Core):
    sp, pc, word_bytes, alignment, data_base, live_stack, stacked_arguments = SP, PC, 4, 4, 0, 0, 4
    unset_registers = (*range(4, 12), *range(S0, S0 + 32))
    callee_saved = {f"r{k}": k for k in range(4, 12)} | {f"s{k}": S0 + k for k in range(16, 32)}

    def argument_registers(self, k: int) -> Sequence[int]:
        return [k]

    def entry(self, words: Sequence[int], top: int, returns_to: int, flash_kib: int) -> Entry:
        sp = (top - 4 * len(words)) & ~7
        due = {name: (k, 0xF0000000 | 0x01010101 * k) for name, k in self.callee_saved.items()}
        due["sp"] = SP, sp
        registers = dict(enumerate(words[:4])) | dict(due.values()) | {LR: returns_to | 1}
        stacked = b"".join(struct.pack("<I", word) for word in words[4:])
        return Entry(registers, stacked.ljust(top - sp, b"\0"), 0, due)

    def call_targets(self, base: int, flash: bytes) -> Iterator[int]:
        for found in re.finditer(rb"(?s)(?=(.[\xf0-\xf7].[\xd0-\xdf\xf0-\xff]))", flash):
            first, second = struct.unpack("<HH", found[1])
            sign = first >> 10 & 1
            i1, i2 = second >> 13 & 1 == sign, second >> 11 & 1 == sign
            offset = (i1 << 22 | i2 << 21 | (first & 0x3FF) << 11 | second & 0x7FF) - (sign << 23)
            if found.start() % 2 == 0:
                yield base + found.start() + 4 + 2 * offset


class Avr(Core):
    """avr-gcc's convention. SP points at the first free byte."""

    sp, pc, word_bytes, alignment, data_base = AVR_SP, AVR_PC, 2, 1, 0x800000
    live_stack, stacked_arguments = 1, 0
    unset_registers = (*range(2, 16), 28, 29)
    in_registers = 9  # arguments

    def argument_registers(self, k: int) -> Sequence[int]:
        return [24 - 2 * k, 25 - 2 * k]

    def entry(self, words: Sequence[int], top: int, returns_to: int, flash_kib: int) -> Entry:
        address = (returns_to // 2).to_bytes(3 if flash_kib > 128 else 2, "big")
        stacked = address + b"".join(struct.pack("<H", w) for w in words[self.in_registers :])
        registers = {k: 0x9D * k % 256 for k in (*range(2, 18), 28, 29)} | {1: 0}
        for k, word in enumerate(words[: self.in_registers]):
            registers |= dict(zip(self.argument_registers(k), struct.pack("<H", word), strict=True))
        registers[AVR_SP] = top - len(stacked) - 1
        due = {f"r{k}": (k, registers[k]) for k in (*range(1, 18), 28, 29)}
        due["sp"] = AVR_SP, registers[AVR_SP] + len(address)
        return Entry(registers, stacked, len(address), due)

    def call_targets(self, base: int, flash: bytes) -> Iterator[int]:
        words = struct.unpack_from(f"<{len(flash) // 2}H", flash)
        for at, (word, following) in enumerate(itertools.pairwise(words)):
            if word >> 12 == 0xD:  # RCALL
                yield base + 2 * (at + 1 + (word & 0x7FF) - (word & 0x800))
            elif word & 0xFFFE == 0x940E:  # CALL
                yield 2 * ((word & 1) << 16 | following)


CORES: dict[str, Core] = {"cortex-m4": CortexM4(), "avr": Avr()}


def of(chip: str | None) -> Core:
    return next(CORES[f.name] for f in chips.chip(chip).folders if f.parent.name == "cores")
