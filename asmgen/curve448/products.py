"""Double-width products for p = W^2 - W - 1, where W = 2^224 is seven words."""

from collections.abc import Sequence
from dataclasses import dataclass

from asmgen.bignum.products import Columns, tiles
from asmgen.bignum.words import Words, once
from asmgen.curves.field import Element
from asmgen.m4 import Block, Carry, Value

HALF, WORDS = 7, 14


@dataclass(frozen=True)
class Tiling:
    """How many words each tile holds. The best choice depends on the registers that are free."""

    difference: Sequence[int] = (4, 3)
    middle: Sequence[int] = (5, 2)
    total: Sequence[int] = (5, 3)
    square: Sequence[int] = (5, 5, 4)
    fresh: int = 3  # products of the first row that save a zero addend, at a register each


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
    total = Columns(block, 2 * WORDS + 1)
    borrow: Carry | None = None
    carry: Carry | None = None
    overflow: Carry | None = None

    @once
    def difference(k: int) -> Value:
        nonlocal borrow
        word, borrow = block.subtract(b(k), b(HALF + k), borrow)
        return word

    if plus:
        total.add_later(plus.word, HALF)
    total.multiply(tiles(difference, tiling.difference, a.word, HALF), 0 if plus else tiling.fresh)
    assert borrow
    borrowed = block.borrow_mask(borrow, total.peek(WORDS - 1))

    @once
    def middle_addend(k: int) -> Value:
        nonlocal overflow
        word = block.alu("bic", borrowed, a.word(k))
        if plus:
            word, overflow = block.add(word, plus.word(HALF + k), overflow)
        return word

    total.add_later(middle_addend, HALF, first=HALF)
    widths = [*tiling.middle[:-1], tiling.middle[-1] + 1] if a.top else tiling.middle

    def upper(k: int) -> Value:
        return a.top if a.top and k == HALF else a.word(HALF + k)

    total.multiply(tiles(upper, widths, b, HALF, HALF))
    extra = [block.add(plus.top or block.constant(0), 0, overflow)[0]] if plus else []

    @once
    def halves(k: int) -> Value:
        nonlocal carry
        if k < HALF:
            word, carry = block.add(a.word(k), a.word(HALF + k), carry)
            return word
        return block.add(a.top or block.constant(0), 0, carry)[0]

    total.add_later(lambda k: borrowed if k else block.shift("lsl", borrowed, 1), HALF, WORDS)
    total.multiply(tiles(halves, tiling.total, lambda k: b(HALF + k), HALF, WORDS))
    return Wide(total.words(), extra)


def square(block: Block, a: Words, tiling: Tiling, plus: Element | None = None) -> Wide:
    """The 28 words of a^2 + plus."""
    total = Columns(block, 2 * WORDS)
    if plus:
        total.add_later(plus.word, WORDS)
    total.square(a, tiling.square)
    return Wide(total.words(), [plus.top] if plus and plus.top else [])
