"""Reads one entry of a table of long numbers by reading them all.

A slice of the entry stays in registers while every entry's passes by. r0 holds a mark in each half.
Doubling that sets the GE flags once: when it falls out, at the entry that is wanted.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from asmgen.m4 import Code, Function

REGISTERS = [*(f"r{k}" for k in range(2, 13)), "lr"]
OUT, END, MARK = (f"[sp, #{4 * k}]" for k in range(3))
FRAME = 12


@dataclass(frozen=True)
class LookUp:
    words: int  # of an entry
    entries: int = 16
    width: int = 6  # of a slice, in words
    is_sliced: bool = False  # the table is in the order in which it is read, which suits flash
    is_rolled: bool = False  # a loop over the entries, for little code

    @property
    def slices(self) -> list[list[int]]:
        """Which words of an entry each has."""
        words = list(range(self.words))
        return [words[at : at + self.width] for at in range(0, self.words, self.width)]

    def stored(self, table: Sequence[Sequence[int]]) -> list[int]:
        """The words of a table, as they must lie in memory."""
        slices = self.slices if self.is_sliced else [range(self.words)]
        return [entry[k] for part in slices for entry in table for k in part]

    def contract(self, name: str) -> str:
        table = f"const uint32_t table[{self.entries}][{self.words}]"
        return f"""
void {name}(uint32_t out[{self.words}], {table}, uint32_t index)
  out = table[index], for an index below {self.entries}, on which no address depends
"""

    def store(self, kept: Sequence[str]) -> list[str]:
        """Writes a slice through r0, and moves r0 on."""
        if self.is_rolled:
            return [f"stm.w r0!, {{{', '.join(kept)}}}"]
        stores = [f"str.w {register}, [r0, #{4 * k}]" for k, register in enumerate(kept)]
        return [*stores, f"add.w r0, r0, #{4 * len(kept)}"]

    def around(self, loop: list[str]) -> tuple[list[str], int]:
        """The whole function's lines, and its frame."""
        return loop, FRAME

    def _load(self, registers: Sequence[str], first_word: int) -> list[str]:
        if self.is_sliced or self.is_rolled:
            return [f"ldm.w r1!, {{{', '.join(registers)}}}"]
        return [f"ldr.w {r}, [r1, #{4 * (first_word + k)}]" for k, r in enumerate(registers)]

    def _entry(self, kept: Sequence[str], spare: Sequence[str], entry: int) -> list[str]:
        lines = ["uadd16 r0, r0, r0"]
        for at in range(0, len(kept), len(spare)):
            pairs = list(zip(kept[at:], spare, strict=False))
            lines += self._load(spare[: len(pairs)], entry * self.words + at)
            lines += [f"sel {old}, {new}, {old}" for old, new in pairs]
        return lines

    def _slice(self, width: int) -> list[str]:
        """It leaves r1 at the next slice of the first entry."""
        gap = 0 if self.is_sliced else 4 * (self.words - width)
        if self.is_rolled:
            kept, spare = REGISTERS[1 : width + 1], REGISTERS[width + 1 :]
            turn = [*self._entry(kept, spare, 0), f"add.w r1, r1, #{gap}", "subs.n r2, #1"]
            scan = [f"mov.w r2, #{self.entries}", "2:", *turn, "bne.n 2b"]
            scan.append(f"subw r1, r1, #{4 * (self.entries * self.words - width)}")
        else:
            kept, spare = REGISTERS[:width], REGISTERS[width:]
            scan = self._load(kept, 0)
            for entry in range(1, self.entries):
                scan += self._entry(kept, spare, entry)
            if gap:
                scan.append(f"add.w r1, r1, #{4 * width}")
        return [f"ldr.w r0, {MARK}", *scan, f"ldr.w r0, {OUT}", *self.store(kept)]

    def function(self, name: str) -> Function:
        assert self.entries <= 16 and not (self.is_rolled and self.is_sliced)
        turns, rest = divmod(self.words, self.width)
        end = 4 * turns * self.width * (self.entries if self.is_sliced else 1)
        mark = ["mov.w r0, #0x80008000", "lsr.w r0, r0, r2"]
        if not self.is_rolled:
            mark.append("uadd16 r0, r0, r0")  # the first entry is taken without a selection
        lines = [f"str.w r0, {OUT}", f"addw r0, r1, #{end}", f"str.w r0, {END}"]
        lines += [*mark, f"str.w r0, {MARK}", "1:", *self._slice(self.width)]
        lines += [f"ldr.w r2, {END}", f"str.w r0, {OUT}", "cmp.w r1, r2", "bne.w 1b"]
        if rest:
            lines += self._slice(rest)
        return Function(name, self.contract(name), Code(*self.around(lines), 0))
