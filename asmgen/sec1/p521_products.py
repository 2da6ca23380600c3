"""Products modulo p = 2^521 - 1, of numbers below 2^523 in 17 words.

Column 17 + k is worth 2^23 of column k, so one more UMAAL for each word reduces the product. That
happens in the last tile, as soon as a column is complete, so the high half stays out of memory.
"""

from collections.abc import Sequence

from asmgen.bignum.products import Columns, tiles
from asmgen.bignum.words import Words
from asmgen.m4 import Block, Shifted, Value

WORDS, TOP = 17, 16
TOP_BITS = 521 - 32 * TOP
LAST_COLUMN = 2 * TOP  # the product is below 2^1046


class _Product(Columns):
    """With the reduction that stores it at `out`."""

    def __init__(self, block: Block, out: Value) -> None:
        super().__init__(block, 2 * WORDS)
        self.out, self.stored = out, 0
        self.shift = block.constant(1 << 32 - TOP_BITS)

    def estimate(self, a_top: Value, b_top: Value) -> None:
        """2^1042 is 1, so the last column's bits from 18 up belong at the bottom, where they are
        needed first. The top words give them nearly: what stays is below 2^18 + 2^12."""
        self.wrapped = self.block.shift("lsr", self.block.op("mul", a_top, b_top), 2 * TOP_BITS)

    def reduce_through(self, column: int) -> None:
        """No product may remain for this column or for any below it."""
        block = self.block
        for k in range(self.stored, column - TOP):
            high = self.word(WORDS + k)
            if k == 0:
                excess = Shifted(self.word(TOP), f"lsr #{TOP_BITS}")
                self.carry = block.alu("add", self.wrapped, excess)
            if WORDS + k == LAST_COLUMN:
                high = block.alu("sub", high, Shifted(self.wrapped, f"lsl #{2 * TOP_BITS}"))
            word, self.carry = block.multiply_add(high, self.shift, [self.word(k), self.carry])
            block.store(self.out, 4 * k, word)
            self.stored = k + 1

    def finish(self) -> None:
        self.reduce_through(LAST_COLUMN)
        top = self.block.op("ubfx", self.word(TOP), 0, TOP_BITS)
        self.block.store(self.out, 4 * TOP, self.block.alu("add", top, self.carry))


def multiply(
    block: Block, out: Value, a: Words, b: Words, widths: Sequence[int], fresh: int
) -> None:
    product = _Product(block, out)

    def held(k: int) -> Value:
        word = a(k)
        if k == TOP:
            product.estimate(word, b(TOP))
        return word

    product.multiply(tiles(held, widths, b, WORDS), fresh, product.reduce_through)
    product.finish()


def square(block: Block, out: Value, a: Words, widths: Sequence[int]) -> None:
    product = _Product(block, out)
    top = product.square(a, widths)
    product.estimate(top, top)
    product.finish()
