"""Products and squares of long numbers, kept as a bag of pending words for each column.

A UMAAL takes two words out of a column and puts one back there and one in the next, so products
absorb most additions for nothing. They come in tiles: a few words of one operand stay in
registers while the other streams past. A row then costs its products, two loads and a store.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from asmgen.bignum.words import Words, doubled
from asmgen.m4 import Block, Carry, Shifted, Value

Pending = Value | Callable[[], Value]  # a function makes its word when a product absorbs it


@dataclass(frozen=True)
class Tile:
    """held[i] * stream[j] goes to column `shift + i + j`."""

    held: Words
    held_range: range
    stream: Words
    stream_range: Sequence[int]
    shift: int = 0

    def columns(self) -> Iterable[int]:
        return (self.shift + i + j for i in self.held_range for j in self.stream_range)


def spans(widths: Sequence[int]) -> list[range]:
    return [range(sum(widths[:k]), sum(widths[: k + 1])) for k in range(len(widths))]


def split(count: int, widest: int) -> list[int]:
    """As few widths as can be, the first as narrow as can be."""
    whole, rest = divmod(count, widest)
    return [rest, *[widest] * whole] if rest else [widest] * whole


def split_evenly(count: int, widest: int) -> list[int]:
    parts = -(-count // widest)
    return [(count + k) // parts for k in range(parts)]


def tiles(
    held: Words, widths: Sequence[int], stream: Words, words: int, shift: int = 0
) -> list[Tile]:
    """Those of a whole product, whose streamed factor has that many words."""
    return [Tile(held, span, stream, range(words), shift) for span in spans(widths)]


class Columns:
    """A sum modulo 2^(32 length)."""

    def __init__(self, block: Block, length: int) -> None:
        self.block, self.length = block, length
        self.bags: dict[int, list[Pending]] = defaultdict(list)
        self.carries: dict[int, list[Carry]] = defaultdict(list)
        self.to_come: Counter[int] = Counter()  # products
        self.promised: Counter[int] = Counter()  # other words
        self.finished = 0

    def add(self, words: Iterable[Pending], first: int = 0) -> None:
        for k, word in enumerate(words, first):
            self.bags[k].insert(0, word)

    def add_later(self, words: Words, count: int, first: int = 0) -> None:
        self.add((partial(words, k) for k in range(count)), first)

    def take(self, column: int, index: int = -1) -> Value:
        word = self.bags[column].pop(index)
        return word if isinstance(word, Value) else word()

    def peek(self, column: int) -> Value:
        """The latest word of a column, which stays there."""
        self.bags[column].append(word := self.take(column))
        return word

    def product(self, column: int, x: Value, y: Value, absorbs: bool = True) -> None:
        count = min(2, len(self.bags[column])) if absorbs else 0
        low, high = self.block.multiply_add(x, y, [self.take(column) for _ in range(count)])
        self.bags[column].append(low)
        self.bags[column + 1].append(high)

    def row(self, first: int, held: Sequence[Value], word: Value, fresh: int = -1) -> None:
        """A UMULL makes two words out of none, and so saves two zeros where a column is short of
        words. The products up to number `fresh` may do that, at a register each but the first."""
        is_fresh = [k <= fresh and self._surplus(first + k) < -1 for k in range(len(held))]
        for k, factor in enumerate(held):
            self.product(first + k, factor, word, absorbs=not is_fresh[k])

    def expect(self, coming: Iterable[Tile]) -> None:
        """To be told of a tile before it runs. The sooner it knows, the fewer words it adds up."""
        self.to_come.update(column for tile in coming for column in tile.columns())

    def run(
        self, tile: Tile, fresh: int = 0, after_row: Callable[[int], None] = lambda _: None
    ) -> range:
        """`after_row` is told each row's lowest column. Returns the columns that are left open."""
        held = [tile.held(i) for i in tile.held_range]
        for j in tile.stream_range:
            first = tile.shift + tile.held_range.start + j
            self.row(first, held, tile.stream(j), fresh if j == tile.stream_range[0] else -1)
            self.to_come.subtract(range(first, first + len(held)))
            after_row(first)
        return range(first + 1, first + len(held) + 1) if tile.stream_range else range(0)

    def multiply(
        self,
        whole: Sequence[Tile],
        fresh: int = 0,
        finished: Callable[[int], None] = lambda _: None,
    ) -> None:
        """For tiles that absorb every word. `finished` is told of each column of the last one as
        soon as that is complete."""
        self.expect(whole)
        for tile in whole[:-1]:
            self.run(tile, fresh)
        self.run(whole[-1], fresh, finished)

    def square(
        self, a: Words, widths: Sequence[int], after_tile: Callable[[], None] = lambda: None
    ) -> Value:
        """Word j meets itself and the words of 2 a below it, and then the bit that the doubling
        shifted out of those: a masked word in place of a zero addend. Each column of the lower half
        has room for one word more. Returns a's top word."""
        block, latest, top = self.block, dict[int, Value](), sum(widths) - 1
        twice = doubled(block, latest.__getitem__)
        for span in spans(widths):
            if span.start:
                latest[span.start - 1] = a(span.start - 1)
            for j in range(span.start, top + 1):
                word = latest[j] = a(j)
                held = [twice(i) for i in range(span.start, min(j, span.stop))]
                if j in span:
                    held.append(word)
                if j in span and j > 0:
                    sign = Shifted(latest[j - 1], "asr #31")
                    self.bags[2 * j].append(partial(block.alu, "and", word, sign))
                self.row(span.start + j, held, word)
                if j in span and j < top:
                    twice(j)
            after_tile()
        return latest[top]

    def _surplus(self, column: int) -> int:
        """The words that the products still to come will not absorb."""
        words = len(self.bags[column]) + self.promised[column] + self.to_come[column - 1]
        return words - self.to_come[column] - 1

    def tidy(self, columns: range, keep_flags: bool = False) -> None:
        """Adds up surplus words while one of them is still in a register."""
        one = self.block.constant(1)
        for column in range(columns.start, min(columns.stop, self.length)):
            bag = self.bags[column]
            while self._surplus(column) > 0 and len(bag) > 1:
                if (keep_flags or len(bag) > 2) and not self.carries[column]:
                    self.product(column, self.take(column, 0), one)
                else:
                    self._add_two(column)

    def _add_two(self, column: int) -> None:
        bag, carries = self.bags[column], self.carries[column]
        left = self.take(column) if bag else self.block.constant(0)
        right = self.take(column) if bag else 0
        total, carry = self.block.add(left, right, carries.pop() if carries else None)
        bag.append(total)
        self.carries[column + 1].append(carry)

    def word(self, column: int) -> Value:
        """A word of the result. No product may remain for it or for any below it."""
        for k in range(self.finished, column + 1):
            assert self.to_come[k] == 0
            while len(self.bags[k]) != 1 or self.carries[k]:
                self._add_two(k)
        self.finished = max(self.finished, column + 1)
        return self.peek(column)

    def words(self) -> list[Value]:
        return [self.word(k) for k in range(self.length)]
