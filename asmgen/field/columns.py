"""Sums of multi-word products, kept as a bag of pending words for each column.

A UMAAL takes two words out of a column and puts one back there and one in the next, so products
absorb most additions for nothing. They come in tiles: a few words of one operand stay in
registers while the other streams past. A row then costs its products, two loads and a store.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from asmgen.m4 import Block, Carry, Value

Words = Callable[[int], Value]  # word k, loaded or computed when it is asked for


def once(words: Words) -> Words:
    """Keeps each word, and asks for them in rising order, as a carry chain needs."""
    known: list[Value] = []

    def word(k: int) -> Value:
        while len(known) <= k:
            known.append(words(len(known)))
        return known[k]

    return word


def from_memory(block: Block, pointer: Value, first: int = 0) -> Words:
    return lambda k: block.load(pointer, 4 * (first + k))


def chained(step: Callable[[int, Carry | None], tuple[Value, Carry]]) -> Words:
    """The words of a sum or difference, given how to make word k from the carry into it."""
    carries: list[Carry | None] = [None]

    def word(k: int) -> Value:
        value, carry = step(k, carries[k])
        carries.append(carry)
        return value

    return once(word)


def added(block: Block, x: Words, y: Words) -> Words:
    return chained(lambda k, carry: block.add(x(k), y(k), carry))


def subtracted(block: Block, x: Words, y: Words) -> Words:
    return chained(lambda k, carry: block.subtract(x(k), y(k), carry))


def doubled(block: Block, x: Words) -> Words:
    return chained(lambda k, carry: block.add(word := x(k), word, carry))


@dataclass(frozen=True)
class Tile:
    """held[i] * stream[j] goes to column `shift + i + j`."""

    held: Words
    held_range: range
    stream: Words
    stream_range: range
    shift: int = 0

    def columns(self) -> Iterable[int]:
        return (self.shift + i + j for i in self.held_range for j in self.stream_range)


def spans(widths: Sequence[int]) -> list[range]:
    return [range(sum(widths[:k]), sum(widths[: k + 1])) for k in range(len(widths))]


def split(count: int, widest: int) -> list[int]:
    """As few widths as can be, the first as narrow as can be."""
    return [width for width in [count % widest] + [widest] * (count // widest) if width]


def split_evenly(count: int, widest: int) -> list[int]:
    parts = -(-count // widest)
    return [(count + k) // parts for k in range(parts)]


class Columns:
    """A sum modulo 2^(32 length). Tell it of every tile before running the first."""

    def __init__(self, block: Block, length: int) -> None:
        self.block, self.length = block, length
        self.bags: dict[int, list[Value]] = defaultdict(list)
        self.carries: dict[int, list[Carry]] = defaultdict(list)
        self.to_come: Counter[int] = Counter()
        self.finished = 0

    def add(self, words: Iterable[Value], first: int = 0) -> None:
        for k, word in enumerate(words, first):
            self.bags[k].insert(0, word)

    def expect(self, tiles: Iterable[Tile]) -> None:
        self.to_come.update(column for tile in tiles for column in tile.columns())

    def product(self, column: int, x: Value, y: Value, absorb: bool = True) -> None:
        bag = self.bags[column]
        addends = [bag.pop() for _ in range(min(2, len(bag)) if absorb else 0)]
        low, high = self.block.multiply_add(x, y, addends)
        bag.append(low)
        self.bags[column + 1].append(high)
        self.to_come[column] -= 1

    def run(self, tile: Tile, spare_registers: int = 0, keep_flags: bool = False) -> None:
        """A UMULL makes two words out of none, and so saves two zeros where a column is short of
        words. Each one in the first row, beyond the first, takes a spare register."""
        held = [tile.held(i) for i in tile.held_range]
        for row, j in enumerate(tile.stream_range):
            word, first = tile.stream(j), tile.shift + tile.held_range.start + j
            for k, factor in enumerate(held):
                fresh = row == 0 and k <= spare_registers and self._surplus(first + k) < -1
                self.product(first + k, factor, word, absorb=not fresh)
        self.tidy(range(first + 1, first + len(held) + 1), keep_flags)

    def _surplus(self, column: int) -> int:
        """The words that the products still to come will not absorb."""
        return len(self.bags[column]) + self.to_come[column - 1] - self.to_come[column] - 1

    def tidy(self, columns: range, keep_flags: bool) -> None:
        """Adds up surplus words while one of them is still in a register."""
        one = self.block.constant(1)
        for column in range(columns.start, min(columns.stop, self.length)):
            bag = self.bags[column]
            while self._surplus(column) > 0 and len(bag) > 1:
                if (keep_flags or len(bag) > 2) and not self.carries[column]:
                    self.to_come[column] += 1
                    self.product(column, bag.pop(0), one)
                else:
                    self._add_two(column)

    def _add_two(self, column: int) -> None:
        bag, carries = self.bags[column], self.carries[column]
        left = bag.pop() if bag else self.block.constant(0)
        total, carry = self.block.add(
            left, bag.pop() if bag else 0, carries.pop() if carries else None
        )
        bag.append(total)
        self.carries[column + 1].append(carry)

    def word(self, column: int) -> Value:
        """A word of the result. No product may remain for it or for any below it."""
        for k in range(self.finished, column + 1):
            assert self.to_come[k] == 0 and self.to_come[k - 1] == 0
            while len(self.bags[k]) != 1 or self.carries[k]:
                self._add_two(k)
        self.finished = max(self.finished, column + 1)
        return self.bags[column][0]
