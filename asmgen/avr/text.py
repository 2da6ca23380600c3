"""Routines and files as text.

A routine that C cannot call takes its result's address in X and its operands' in Y and Z. It finds
r2 zero, and keeps that register alone."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from asmgen.avr.allocate import USUAL_REGISTERS, Allocation
from asmgen.avr.block import Block
from asmgen.text import LICENCE, NOTICE, rows

CALLEE_SAVED = (*range(2, 18), 28, 29)
POINTERS = {"X": 26, "Y": 28, "Z": 30}
FAR_FLASH = """\
; A table may lie anywhere in flash. Where there is more than 64 KiB, RAMPZ extends Z.
#ifdef __AVR_HAVE_ELPMX__
#define ELPM elpm
#define FAR(...) __VA_ARGS__
#else
#define ELPM lpm
#define FAR(...)
#endif
#define RAMPZ 0x3b
"""


@dataclass(frozen=True)
class Place:
    """An address in RAM: a symbol, or the pointer that is kept at a symbol, and an offset."""

    symbol: str
    offset: int = 0
    is_indirect: bool = False

    def __add__(self, offset: int) -> "Place":
        return Place(self.symbol, self.offset + offset, self.is_indirect)

    def into(self, low: int) -> list[str]:
        if not self.is_indirect:
            address = f"{self.symbol}+{self.offset}"
            return [f"ldi r{low}, lo8({address})", f"ldi r{low + 1}, hi8({address})"]
        loads = [f"lds r{low + k}, {self.symbol}+{k}" for k in (0, 1)]
        return loads + advance(low, self.offset)


def at_table(label: str, offset: int = 0) -> list[str]:
    """Points at a table in flash, which `ELPM r, Z+` then reads."""
    bank = f"FAR(ldi r30, hh8({label}+{offset}))", "FAR(out RAMPZ, r30)"
    return [*bank, *Place(label, offset).into(30)]


def back_in_table(by: int, scratch: int) -> list[str]:
    borrow = "brcc .+6", f"in r{scratch}, RAMPZ", f"dec r{scratch}", f"out RAMPZ, r{scratch}"
    return [*advance(30, -by), *(f"FAR({line})" for line in borrow)]


def advance(low: int, by: int) -> list[str]:
    """Of a pair of upper registers. It changes the flags."""
    if by % 256 == 0:
        return [f"subi r{low + 1}, {-by // 256 % 256}"] if by else []
    if abs(by) < 64 and low >= 24:
        return [f"{'adiw' if by > 0 else 'sbiw'} r{low}, {abs(by)}"]
    return [f"subi r{low}, lo8({-by})", f"sbci r{low + 1}, hi8({-by})"]


def pointed(*places: Place | None) -> list[str]:
    """X, Y and Z."""
    pairs = zip(places, POINTERS.values(), strict=False)
    return [line for place, low in pairs if place for line in place.into(low)]


def call(label: str, *places: Place | None) -> list[str]:
    return [*pointed(*places), f"call {label}"]


def repeat(body: Sequence[str], counter: int, label: int = 1) -> list[str]:
    """As often as that register says, or 256 times for zero. The carry goes from turn to turn."""
    return loop([*body, f"dec r{counter}"], label)


def loop(body: Sequence[str], label: int = 1) -> list[str]:
    """Until the body sets the Z flag."""
    words = sum(1 + line.startswith(("lds", "sts", "call")) for line in body)
    back = [f"brne {label}b"] if words < 63 else ["breq .+2", f"rjmp {label}b"]
    return [f"{label}:", *body, *back]


def routine(label: str, about: str, lines: Iterable[str], is_global: bool = False) -> str:
    notes = "".join(f"; {line}".rstrip() + "\n" for line in about.strip().splitlines())
    head = f'    .section .text.{label}, "ax"\n' + (f"    .global {label}\n" if is_global else "")
    body = "".join(f"{line}\n" if line.endswith(":") else f"    {line}\n" for line in lines)
    head += f"    .type {label}, @function\n"
    return f"{notes}{head}{label}:\n{body}    .size {label}, . - {label}\n"


def function(label: str, about: str, lines: Sequence[str], zero: int = 2) -> str:
    """For C to call. It saves the registers that the lines name, or all if they call a routine."""
    text = "\n".join(lines)
    named = {int(number) for number in re.findall(r"\br(\d+)", text)}
    named |= {int(number) + 1 for number in re.findall(r"movw r(\d+)", text)}
    saved = [r for r in CALLEE_SAVED if r in named or re.search(r"\br?call ", text)]
    start = [*(f"push r{r}" for r in saved), *(f"clr r{r}" for r in saved if r == zero)]
    end = ["clr r1", *(f"pop r{r}" for r in reversed(saved)), "ret"]
    if "RAMPZ" in text:  # on an XMEGA it also extends addresses in RAM
        end.insert(1, "FAR(out RAMPZ, r1)")
    return routine(label, about, [*start, *lines, *end], is_global=True)


def wrapper(label: str, about: str, target: str, pointers: int) -> str:
    """Hands its arguments to a routine."""
    moves = [f"movw r{26 + 2 * k}, r{24 - 2 * k}" for k in range(pointers)]
    return function(label, about, [*moves, f"call {target}"])


def flash_table(label: str, about: str, content: bytes) -> str:
    data = rows((f"{byte:#04x}" for byte in content), 12, "    .byte ").replace(",\n", "\n")
    return f'; {about}\n    .section .progmemx.{label}, "a"\n{label}:\n{data}'


class Workspace:
    """A file's static RAM. An absolute address needs no pointer, and the AVR has only three."""

    def __init__(self, symbol: str) -> None:
        self.symbol = symbol
        self.spills = ".Lspills"
        self._sizes = {self.spills: 0}

    def reserve(self, name: str, size: int) -> Place:
        self._sizes[f".L{name}"] = size
        return Place(f".L{name}")

    def pointer(self, name: str, low: int) -> tuple[Place, list[str]]:
        """Where the pointer in those registers leads, and the lines that keep it."""
        symbol = self.reserve(name, 2).symbol
        return Place(symbol, 0, True), [f"sts {symbol}+{k}, r{low + k}" for k in (0, 1)]

    def lines(self, block: Block, registers: Collection[int] = USUAL_REGISTERS) -> list[str]:
        allocation = Allocation(block, self.spills, registers)
        self._sizes[self.spills] = max(self._sizes[self.spills], allocation.spill_bytes)
        return allocation.lines

    def text(self) -> str:
        """With its lock, for pkm4_lock.h, and the function that clears it."""
        size, first = sum(self._sizes.values()), Place(self.symbol)
        parts = "".join(f"{name}: .zero {size}\n" for name, size in self._sizes.items() if size)
        section = f'    .section .bss.{self.symbol}, "aw", @nobits\n'
        body = [*first.into(26), f"ldi r24, lo8({size})", f"ldi r25, hi8({size})"]
        body += [*loop(["st X+, r1", "sbiw r24, 1"]), "ret"]
        label = f"{self.symbol}_clear"
        clear = routine(label, f"void {label}(void)", body, is_global=True)
        lock = f"    .global {self.symbol}_lock\n{self.symbol}_lock: .zero 1\n"
        return f"{section}{self.symbol}:\n{parts}    .size {self.symbol}, {size}\n{lock}\n{clear}"


def assembly_file(generator: str, about: str, *parts: str) -> str:
    notes = "".join(f"; {line}".rstrip() + "\n" for line in about.strip().splitlines())
    if any("ELPM" in part for part in parts):
        parts = FAR_FLASH, *parts
    return "\n".join([f"{LICENCE}; {NOTICE.format(generator)}\n;\n{notes}", *parts])
