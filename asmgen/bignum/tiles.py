"""Double-width products in tiles: a few words of one factor stay in registers while the other
streams past. Every product is a UMAAL, which also adds two pending words of its column."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from asmgen.field.columns import Words, doubled, spans
from asmgen.m4 import Block, Shifted, Value


class Product:
    def __init__(self, block: Block, words: int) -> None:
        self.block, self.words = block, words
        self.columns: dict[int, list[Value]] = defaultdict(list)

    def word(self, column: int) -> Value:
        """Once no product remains for the column."""
        (word,) = self.columns[column]
        return word

    def _add(self, column: int, x: Value, y: Value, absorb: bool = True) -> None:
        pending = self.columns[column]
        addends = [pending.pop() for _ in range(min(2, len(pending)) if absorb else 0)]
        low, high = self.block.multiply_add(x, y, addends)
        pending.append(low)
        self.columns[column + 1].append(high)

    def multiply(
        self,
        a: Words,
        b: Words,
        widths: Sequence[int],
        fresh: int,
        finished: Callable[[int], None] = lambda _: None,
    ) -> None:
        """`fresh` products of the first row save a zero addend, at a register each. `finished` is
        told of each column of the last tile as soon as it is complete."""
        for span in spans(widths):
            held = {i: a(i) for i in span}
            for j in range(self.words):
                word = b(j)
                for i, factor in held.items():
                    self._add(i + j, factor, word, absorb=j > 0 or not 0 < i <= fresh)
                if span.stop == self.words:
                    finished(span.start + j)

    def square(self, a: Words, widths: Sequence[int]) -> Value:
        """Word j meets itself and the words of 2 a below it, and then the bit that the doubling
        shifted out of those: a masked word in place of a zero addend. Returns a's top word."""
        block, latest = self.block, dict[int, Value]()
        twice = doubled(block, lambda k: latest[k])
        for span in spans(widths):
            if span.start:
                latest[span.start - 1] = a(span.start - 1)
            for j in range(span.start, self.words):
                word = latest[j] = a(j)
                for i in range(span.start, min(j, span.stop)):
                    self._add(i + j, twice(i), word)
                if j in span:
                    if j:
                        masked = block.alu("and", word, Shifted(latest[j - 1], "asr #31"))
                        self.columns[2 * j].append(masked)
                    self._add(2 * j, word, word)
                    if j < self.words - 1:
                        twice(j)
        return latest[self.words - 1]
