"""Double-width products for p = W^2 - W - 1, where W = 2^224 is seven words.

Everything is a UMAAL, which adds two words to a product for nothing. Products come in tiles: a few
words of one factor stay in registers while the other factor streams past.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from asmgen.curves.field import Element
from asmgen.field.columns import Words, doubled, once, spans
from asmgen.m4 import Block, Carry, Value
from asmgen.m4.block import Shifted

HALF, WORDS = 7, 14


@dataclass(frozen=True)
class Tiling:
    """How many words each tile holds. The best choice depends on the registers that are free."""

    difference: Sequence[int] = (4, 3)
    middle: Sequence[int] = (5, 2)
    total: Sequence[int] = (5, 3)
    square: Sequence[int] = (5, 5, 4)
    fresh: int = 3  # products of the first row that save a zero addend, at a register each


class _Sum:
    """The pending words of each column. One that is a function is made when it is needed."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.columns: dict[int, list[Value | Callable[[], Value]]] = defaultdict(list)

    def add_later(self, first: int, words: Words, count: int = HALF) -> None:
        for k in range(count):
            self.columns[first + k].insert(0, partial(words, k))

    def product(self, column: int, x: Value, y: Value, absorb: bool = True) -> None:
        pending = self.columns[column]
        taken = [pending.pop() for _ in range(min(2, len(pending)) if absorb else 0)]
        addends = [word if isinstance(word, Value) else word() for word in taken]
        low, high = self.block.multiply_add(x, y, addends)
        pending.append(low)
        self.columns[column + 1].append(high)

    def tiles(
        self, first: int, held: Words, widths: Sequence[int], stream: Words, fresh: int = 0
    ) -> None:
        for span in spans(widths):
            factors = {i: held(i) for i in span}
            for j in range(HALF):
                word = stream(j)
                for i, factor in factors.items():
                    self.product(first + i + j, factor, word, absorb=j > 0 or i > fresh or i == 0)

    def words(self) -> list[Value]:
        """The products have absorbed every addend, so one word is left in each column."""
        result = []
        for column in range(len(self.columns)):
            (word,) = self.columns[column]
            assert isinstance(word, Value)
            result.append(word)
        return result


@dataclass(frozen=True)
class Wide:
    """A product before its reduction: 28 or 29 words, and some small ones that are worth W^2."""

    words: Sequence[Value]
    extra: Sequence[Value] = ()


def multiply(
    block: Block, a: Element, b: Words, tiling: Tiling, plus: Element | None = None
) -> Wide:
    """29 words that are congruent to a b + plus, from three half-size products. As W^2 = W + 1,

        (a0 + a1 W) (b0 + b1 W) = (b0 - b1) a0 + a1 b0 W + (a0 + a1) b1 W^2.

    Each product starts where the upper half of the one before it lies, and absorbs it. If b0 - b1
    borrows, the first is too large by a0 W, and -a0 W = ~a0 W + (W - 2) W^2 is added: words that
    take the place of zero addends. So does the low half of `plus`. a's top word is below 2^20.
    """
    total = _Sum(block)
    borrow: Carry | None = None
    carry: Carry | None = None
    overflow: Carry | None = None

    @once
    def difference(k: int) -> Value:
        nonlocal borrow
        word, borrow = block.subtract(b(k), b(HALF + k), borrow)
        return word

    if plus:
        total.add_later(0, plus.word)
    total.tiles(0, difference, tiling.difference, a.word, 0 if plus else tiling.fresh)
    assert borrow
    borrowed = block.borrow_mask(borrow, total.words()[-1])

    @once
    def middle_addend(k: int) -> Value:
        nonlocal overflow
        word = block.alu("bic", borrowed, a.word(k))
        if plus:
            word, overflow = block.add(word, plus.word(HALF + k), overflow)
        return word

    total.add_later(HALF, middle_addend)
    widths = [*tiling.middle[:-1], tiling.middle[-1] + bool(a.top)]
    total.tiles(HALF, lambda k: a.top if a.top and k == HALF else a.word(HALF + k), widths, b)
    extra = [block.add(plus.top or block.constant(0), 0, overflow)[0]] if plus else []

    @once
    def halves(k: int) -> Value:
        nonlocal carry
        if k < HALF:
            word, carry = block.add(a.word(k), a.word(HALF + k), carry)
            return word
        return block.add(a.top or block.constant(0), 0, carry)[0]

    total.add_later(WORDS, lambda k: borrowed if k else block.shift("lsl", borrowed, 1))
    total.tiles(WORDS, halves, tiling.total, lambda k: b(HALF + k))
    return Wide(total.words(), extra)


def square(block: Block, a: Words, tiling: Tiling, plus: Element | None = None) -> Wide:
    """The 28 words of a^2 + plus. Word j meets itself and the words of 2 a below it, and then the
    bit that the doubling shifted out of those: a masked word that takes the place of a zero addend.
    Each of the lower 14 columns has room for one more, which `plus` fills."""
    total = _Sum(block)
    if plus:
        total.add_later(0, plus.word, WORDS)
    latest: dict[int, Value] = {}
    twice = doubled(block, lambda k: latest[k])
    for span in spans(tiling.square):
        if span.start:
            latest[span.start - 1] = a(span.start - 1)
        for j in range(span.start, WORDS):
            word = latest[j] = a(j)
            for i in range(span.start, min(j, span.stop)):
                total.product(i + j, twice(i), word)
            if j in span:
                if j:
                    masked = block.alu("and", word, Shifted(latest[j - 1], "asr #31"))
                    total.columns[2 * j].append(masked)
                total.product(2 * j, word, word)
                if j < WORDS - 1:
                    twice(j)
    return Wide(total.words(), [plus.top] if plus and plus.top else [])
