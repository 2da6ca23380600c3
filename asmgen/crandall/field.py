"""Arithmetic modulo W^n - wrap, where W = 2^32, which is a multiple of p; written into a block.

A *tight* element is n words that hold any number. A *loose* one has a small word on top. Products
take tight elements and give loose ones; sums and differences take either, and give tight ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from asmgen.bignum.tiles import Product
from asmgen.crandall.curves import Curve
from asmgen.field.columns import Words, from_memory
from asmgen.m4 import GE, Block, Carry, Place, Value
from asmgen.m4.block import Operand


@dataclass(frozen=True)
class Tiling:
    multiply: Sequence[int]
    fresh: int
    square: Sequence[int]


@dataclass(frozen=True)
class Element:
    word: Words
    top: Value | None = None


def listed(words: Sequence[Value], top: Value | None = None) -> Element:
    return Element(words.__getitem__, top)


class Field:
    def __init__(self, block: Block, curve: Curve, tiling: Tiling) -> None:
        self.block, self.tiling = block, tiling
        self.n, self.wrap = curve.words, block.constant(curve.wrap)

    # Memory. Elements are numbered from where the pointer, or SP, points.

    def at(self, pointer: Value, index: int = 0) -> Element:
        return Element(from_memory(self.block, pointer, self.n * index))

    def store(self, pointer: Value, a: Element, index: int = 0) -> None:
        a = self.tighten(a)
        for k in range(self.n):
            self.block.store(pointer, 4 * (self.n * index + k), a.word(k))

    def in_frame(self, index: int) -> Element:
        return listed([self.block.read(self._place(index, k)) for k in range(self.n)])

    def store_in_frame(self, index: int, a: Element) -> None:
        """Each word is written as soon as it is made."""
        ops, a = self.block.ops, self.tighten(a)
        for k in range(self.n):
            self.block.write(self._place(index, k), word := a.word(k))
            made = next(at for at in reversed(range(len(ops))) if word in ops[at].outputs)
            ops.insert(made + 1, ops.pop())

    def _place(self, index: int, word: int) -> Place:
        return Place("sp", 4 * (self.n * index + word))

    def select(self, ge: GE, if_set: Element, if_clear: Element) -> Element:
        """Each word is chosen when it is first needed."""
        chosen: dict[int, Value] = {}

        def word(k: int) -> Value:
            if k not in chosen:
                chosen[k] = self.block.select(ge, if_set.word(k), if_clear.word(k))
            return chosen[k]

        return Element(word)

    # Products, whose top word is at most `wrap`

    def multiply(self, a: Element, b: Element) -> Element:
        a, b = self.tighten(a), self.tighten(b)
        fold = _Fold(self)
        fold.multiply(a.word, b.word, self.tiling.multiply, self.tiling.fresh, fold.through)
        return fold.result()

    def square(self, a: Element) -> Element:
        fold = _Fold(self)
        fold.square(self.tighten(a).word, self.tiling.square)
        return fold.result()

    def scale_add(self, a: Element, factor: int, b: Element | None = None) -> Element:
        """a factor + b, for a tight a and a factor below 2^20."""
        assert not a.top and factor < 1 << 20
        constant, words, carry = self.block.constant(factor), [], list[Value]()
        for k in range(self.n):
            addends = [b.word(k), *carry] if b else carry
            word, *carry = self.block.multiply_add(a.word(k), constant, addends)
            words.append(word)
        return listed(words, self.block.alu("add", carry[0], b.top) if b and b.top else carry[0])

    # Sums

    def add(self, a: Element, b: Element) -> Element:
        block, words, carry = self.block, [], None
        for k in range(self.n):
            word, carry = block.add(a.word(k), b.word(k), carry)
            words.append(word)
        top = block.add(a.top or b.top or block.constant(0), (a.top and b.top) or 0, carry)[0]
        return self.tighten(listed(words, top))

    def subtract(self, a: Element, b: Element) -> Element:
        block, words, borrow = self.block, [], None
        for k in range(self.n):
            word, borrow = block.subtract(a.word(k), b.word(k), borrow)
            words.append(word)
        assert borrow
        if a.top or b.top:
            top = block.subtract(a.top or block.constant(0), b.top or 0, borrow)[0]
        else:
            top = block.borrow_mask(borrow, words[-1])
        return self._wrap_round(listed(words), top, block.shift("asr", top, 31))

    def tighten(self, a: Element) -> Element:
        return self._wrap_round(a, a.top, None) if a.top else a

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


class _Fold(Product):
    """Adds `wrap` times each column of the high half to the low half, as soon as it is complete."""

    def __init__(self, field: Field) -> None:
        super().__init__(field.block, field.n)
        self.wrap, self.folded, self.carry = field.wrap, list[Value](), list[Value]()

    def through(self, column: int) -> None:
        for k in range(len(self.folded), column - self.words + 1):
            high, addends = self.word(self.words + k), [self.word(k), *self.carry]
            word, *self.carry = self.block.multiply_add(high, self.wrap, addends)
            self.folded.append(word)

    def result(self) -> Element:
        self.through(2 * self.words - 1)
        return listed(self.folded, self.carry[0])
