"""Arithmetic modulo W^n - wrap, where W = 2^32, which is a multiple of p; written into a block.

A *tight* element is n words that hold any number. A *loose* one has a small word on top. Products
take tight elements and give loose ones; sums and differences take either, and give tight ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from asmgen.bignum.products import Columns, tiles
from asmgen.crandall.curves import Curve
from asmgen.curves.field import Element, Unrolled, listed
from asmgen.m4 import Block, Carry, Shifted, Value
from asmgen.m4.ops import Operand


@dataclass(frozen=True)
class Tiling:
    multiply: Sequence[int]
    fresh: int
    square: Sequence[int]


TILINGS = {8: Tiling((5, 3), 4, (4, 4)), 12: Tiling((5, 4, 3), 3, (6, 3, 3))}  # by words


class Field(Unrolled):
    def __init__(self, block: Block, curve: Curve) -> None:
        super().__init__(block, curve.words)
        self.curve, self.tiling, self.wrap = curve, TILINGS[curve.words], block.constant(curve.wrap)

    # Products, whose top word is at most `wrap`

    def multiply(self, a: Element, b: Element) -> Element:
        a, b = self.tighten(a), self.tighten(b)
        fold = _Fold(self)
        whole = tiles(a.word, self.tiling.multiply, b.word, self.n)
        fold.multiply(whole, self.tiling.fresh, fold.through)
        return fold.result()

    def as_first_factor(self, a: Element) -> Element:
        return self.tighten(a)

    def square(self, a: Element) -> Element:
        fold = _Fold(self)
        fold.square(self.tighten(a).word, self.tiling.square)
        return fold.result()

    def scale_add(self, a: Element, factor: Value, b: Element) -> Element:
        """a factor + b in one pass, for tight elements, a factor below 2^20 and a prime with one
        spare bit. The top words come first, and what they have from that bit up goes to the bottom.
        """
        block, top, words = self.block, self.n - 1, []
        low, high = block.multiply_add(a.word(top), factor, [b.word(top)])
        excess = block.alu("add", block.shift("lsr", low, 31), Shifted(high, "lsl #1"))
        carry = block.op("mul", excess, block.constant(self.curve.c))
        for k in range(top):
            word, carry = block.multiply_add(a.word(k), factor, [b.word(k), carry])
            words.append(word)
        return listed([*words, block.alu("add", block.alu("bic", low, 1 << 31), carry)])

    # Sums

    def add(self, a: Element, b: Element) -> Element:
        return self.tighten(self.loose_sum(a, b))

    def subtract(self, a: Element, b: Element) -> Element:
        difference = self.loose_difference(a, b)
        assert difference.top
        return self._wrap_round(
            difference, difference.top, self.block.shift("asr", difference.top, 31)
        )

    def _tightened(self, a: Element, top: Value) -> Element:
        return self._wrap_round(a, top, None)

    def _wrap_round(self, a: Element, top: Value, sign: Value | None) -> Element:
        """Adds top * wrap, which is below 2^31 in size. If that carries or borrows in turn, the
        result is as close to a multiple of W^n, so one more `wrap` stays within the lowest word."""
        block = self.block
        addend: Operand = block.op("mul", top, self.wrap)
        words: list[Value] = []
        carry: Carry | None = None
        for k in range(self.n):
            word, carry = block.add(a.word(k), addend, carry)
            words.append(word)
            addend = sign or 0
        again = block.add(sign or block.constant(0), 0, carry)[0]
        return listed([block.op("mla", again, self.wrap, words[0]), *words[1:]])


class _Fold(Columns):
    """Adds `wrap` times each column of the high half to the low half, as soon as it is complete."""

    def __init__(self, field: Field) -> None:
        super().__init__(field.block, 2 * field.n)
        self.n = field.n
        self.wrap, self.folded, self.carry = field.wrap, list[Value](), list[Value]()

    def through(self, column: int) -> None:
        for k in range(len(self.folded), column - self.n + 1):
            high, addends = self.word(self.n + k), [self.word(k), *self.carry]
            word, *self.carry = self.block.multiply_add(high, self.wrap, addends)
            self.folded.append(word)

    def result(self) -> Element:
        self.through(2 * self.n - 1)
        return listed(self.folded, self.carry[0])
