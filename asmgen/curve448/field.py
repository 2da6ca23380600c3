"""Arithmetic modulo p = W^2 - W - 1, with W = 2^224, written into a block.

A *tight* element is 14 words: any number below 2^448, so not always below p. A *loose* one has a
fifteenth word on top, below 2^24. Products are loose unless their names say otherwise, and sums
and differences are tight. Only the first factor of a product may be loose.
"""

from collections.abc import Callable, Sequence

from asmgen.curve448 import products
from asmgen.curve448.products import HALF, WORDS, Tiling, Wide
from asmgen.curves.field import Element, Unrolled, listed
from asmgen.m4 import Block, Carry, Value
from asmgen.m4.ops import Operand, Shifted

BYTES = 4 * WORDS


def _sign(value: Value) -> Shifted:
    return Shifted(value, "asr #31")


# Given q, the words of a low half plus q, and the signed word that they carry out.
LowHalf = Callable[[Value], tuple[list[Value], Operand]]


class Field(Unrolled):
    def __init__(self, block: Block, tiling: Tiling) -> None:
        super().__init__(block, WORDS)
        self.tiling, self.one = tiling, block.constant(1)

    # A loose element takes 15 words of memory.

    def loose_at(self, pointer: Value) -> Element:
        return Element(self.at(pointer).word, self.block.load(pointer, BYTES))

    def store_loose(self, pointer: Value, a: Element) -> None:
        self.store(pointer, Element(a.word))
        self.block.store(pointer, BYTES, a.top or self.block.constant(0))

    # Products

    def multiply(self, a: Element, b: Element) -> Element:
        """Only `a` may be loose. Its top word is below 2^20."""
        assert not b.top
        return self._fold(products.multiply(self.block, a, b.word, self.tiling).words)

    def square(self, a: Element) -> Element:
        assert not a.top
        return self._fold(products.square(self.block, a.word, self.tiling).words)

    def _fold(self, wide: Sequence[Value]) -> Element:
        """c0 + c1 W + c2 W^2 + c3 W^3 = (c0 + t) + (c1 + t + c3) W, with t = c2 + c3."""
        c0, c1, c2, c3 = (wide[k : k + HALF] for k in range(0, 4 * HALF, HALF))
        c3_top = wide[4 * HALF] if len(wide) > 4 * HALF else None
        low, high = _Chain(self), _Chain(self)
        flag: Carry | None = None
        for k in range(HALF):
            t, flag = self.block.add(c2[k], c3[k], flag)
            high.add(c3[k], t)
            low.add(c0[k], t)
        t_top = self.block.add(c3_top or self.block.constant(0), 0, flag)[0]
        above = self._total(high.carry, t_top, c3_top)
        last = _Chain(self, self._total(low.carry, t_top))
        for k in range(HALF):
            last.add(high.words[k], c1[k])
        return listed(low.words + last.words, self._total(last.carry, above))

    # Tight results

    def multiply_tight(self, a: Element, b: Element, plus: Element | None = None) -> Element:
        """a b + plus. All but `b` may be loose."""
        assert not b.top
        return self.fold_tight(products.multiply(self.block, a, b.word, self.tiling, plus))

    def square_tight(self, a: Element, plus: Element | None = None) -> Element:
        """a^2 + plus. Only `plus` may be loose."""
        assert not a.top
        return self.fold_tight(products.square(self.block, a.word, self.tiling, plus))

    def plus_and_minus(self, a: Element, b: Element, c: Element) -> tuple[Element, Element]:
        """The product absorbs c, and the difference is that sum less twice c."""
        total = self.square_tight(a, plus=c) if a is b else self.multiply_tight(a, b, plus=c)
        return total, self.subtract_twice(total, c)

    def fold_tight(self, wide: Wide) -> Element:
        """As `_fold`. The high half comes first, so that the low one is summed only once."""
        block = self.block
        c0, c1, c2, c3, c3_top = (wide.words[k : k + HALF] for k in range(0, 5 * HALF, HALF))
        partial, high = _Chain(self), _Chain(self)
        t: list[Value] = []
        flag: Carry | None = None
        for k in range(HALF):
            word, flag = block.add(c2[k], c3[k], flag)
            t.append(word)
            partial.add(c3[k], word)
            high.add(partial.words[k], c1[k])
        t_top = block.add(c3_top[0] if c3_top else block.constant(0), 0, flag)[0]
        top = self._total(partial.carry, high.carry, t_top, *c3_top, *wide.extra)
        _, flag = block.add(c0[-1], t[-1])
        reach = block.alu("add", block.add(top, 1, flag)[0], t_top)

        def low(q: Value) -> tuple[list[Value], Operand]:
            chain = _Chain(self, q)
            for k in range(HALF):
                chain.add(c0[k], t[k])
            return chain.words, self._total(chain.carry, t_top)

        return self._reduce(high.words, top, reach, low, signed=False)

    def _tightened(self, a: Element, top: Value) -> Element:
        def low(q: Value) -> tuple[list[Value], Operand]:
            words, flag = self._increase([a.word(k) for k in range(HALF)], q, 0)
            return words, self.block.add(self.block.constant(0), 0, flag)[0]

        high = [a.word(HALF + k) for k in range(HALF)]
        return self._reduce(high, top, self.block.alu("add", top, 1), low, signed=False)

    def add(self, a: Element, b: Element) -> Element:
        block = self.block
        high, flag = self._high_half(block.add, a, b)
        top = block.add(a.top or b.top or block.constant(0), (a.top and b.top) or 0, flag)[0]
        _, flag = block.add(a.word(HALF - 1), b.word(HALF - 1))
        reach = block.add(top, 1, flag)[0]

        def low(q: Value) -> tuple[list[Value], Operand]:
            chain = _Chain(self, q)
            for k in range(HALF):
                chain.add(a.word(k), b.word(k))
            return chain.words, self._total(chain.carry)

        return self._reduce(high, top, reach, low, signed=False)

    def scale_add(self, a: Element, factor: Value, b: Element) -> Element:
        """a factor + b, for tight elements and a factor below 2^24."""
        assert not a.top and not b.top

        def run(words: range, *carry: Value) -> tuple[list[Value], Value]:
            result = []
            for k in words:
                word, last = self.block.multiply_add(a.word(k), factor, [b.word(k), *carry])
                result.append(word)
                carry = (last,)
            return result, last

        _, estimate = run(range(HALF - 1, HALF))
        high, top = run(range(HALF, WORDS))
        reach = self.block.alu("add", self.block.alu("add", top, estimate), 1)
        return self._reduce(high, top, reach, lambda q: run(range(HALF), q), signed=False)

    def subtract(self, a: Element, b: Element) -> Element:
        block = self.block
        high, flag = self._high_half(block.subtract, a, b)
        if a.top or b.top:
            top = block.subtract(a.top or block.constant(0), b.top or 0, flag)[0]
        else:
            top = block.borrow_mask(flag, high[-1])
        # The low half's last words, less a margin for those below them, give e.
        rough = block.shift("lsr", a.word(HALF - 1), 4)
        rough = block.alu("sub", block.alu("sub", rough, Shifted(b.word(HALF - 1), "lsr #4")), 4)
        reach = block.alu("add", top, Shifted(rough, "asr #28"))
        reach = block.alu("add", block.alu("add", reach, _sign(reach)), 1)

        def low(q: Value) -> tuple[list[Value], Operand]:
            chain, sign = _Chain(self), block.shift("asr", q, 31)
            borrow: Carry | None = None
            for k in range(HALF):
                word, borrow = block.subtract(a.word(k), b.word(k), borrow)
                chain.add(word, sign if k else q)
            return chain.words, block.subtract(self._total(chain.carry, sign), 0, borrow)[0]

        return self._reduce(high, top, reach, low, signed=True)

    def subtract_twice(self, a: Element, b: Element) -> Element:
        """a - 2 b, for a tight `a`. If top and e are both 0 it is already tight, so `reach` never
        needs its one more, and q is never positive."""
        assert not a.top
        block = self.block

        def run(words: range, doubling: _Chain) -> tuple[list[Value], Carry]:
            result, borrow = [], None
            for k in words:
                doubling.add(word := b.word(k), word)
                word, borrow = block.subtract(a.word(k), doubling.words[-1], borrow)
                result.append(word)
            assert borrow
            return result, borrow

        def below_zero(lost: Value, borrow: Carry) -> Value:
            return block.subtract(block.constant(0), lost, borrow)[0]

        high, borrow = run(range(HALF, WORDS), doubling := _Chain(self))
        top = below_zero(self._total(doubling.carry, b.top, b.top), borrow)
        rough = block.shift("lsr", a.word(HALF - 1), 4)
        rough = block.alu("sub", block.alu("sub", rough, Shifted(b.word(HALF - 1), "lsr #3")), 4)
        reach = block.alu("add", top, Shifted(rough, "asr #28"))

        def low(q: Value) -> tuple[list[Value], Operand]:
            words, borrow = run(range(HALF), doubling := _Chain(self, block.alu("rsb", q, 0)))
            return words, below_zero(self._total(doubling.carry), borrow)

        return self._reduce(high, top, reach, low, signed=True)

    def _reduce(
        self, high: list[Value], top: Value, reach: Value, low: LowHalf, signed: bool
    ) -> Element:
        """Takes q p from low + high W + top W^2, with q found first so that no carry is left over.

        The new halves are low + q, which carries out some c, and high + q + c + (top - q) W. Since
        2^448 - p > W, it is enough to know an e with c = e or e + 1. `reach` is top + e, and one
        more if that is not negative; q is top plus what high + reach carries out. Then:
          - if that is 1, the new high half is high + reach - W or one more, which is small;
          - if it is -1, it is high + reach + W or one less, which is just below W;
          - if it is 0, it lies between high and high + reach.
        """
        block = self.block
        extension: Operand = _sign(reach) if signed else 0
        q = block.add(top, extension, self._increase(high, reach, extension)[1])[0]
        words, carried = low(q)
        rest = block.alu("add", q, carried)
        return listed(words + self._increase(high, rest, _sign(rest) if signed else 0)[0])

    def _increase(
        self, words: Sequence[Value], by: Value, extension: Operand
    ) -> tuple[list[Value], Carry]:
        first, flag = self.block.add(words[0], by)
        result = [first]
        for word in words[1:]:
            word, flag = self.block.add(word, extension, flag)
            result.append(word)
        return result, flag

    @staticmethod
    def _high_half(
        step: Callable[[Value, Value, Carry | None], tuple[Value, Carry]],
        a: Element,
        b: Element,
    ) -> tuple[list[Value], Carry]:
        words, flag = [], None
        for k in range(HALF, WORDS):
            word, flag = step(a.word(k), b.word(k), flag)
            words.append(word)
        assert flag
        return words, flag

    def _total(self, *small: Value | None) -> Value:
        total, *others = (word for word in small if word)
        for word in others:
            total = self.block.alu("add", total, word)
        return total


class _Chain:
    """A multi-word sum by UMAAL, which leaves the flags free and takes any word as its carry."""

    def __init__(self, field: Field, carry: Value | None = None) -> None:
        self.field, self.carry = field, carry
        self.words: list[Value] = []

    def add(self, overwritten: Value, kept: Value) -> None:
        addends = [overwritten, self.carry] if self.carry else [overwritten]
        word, self.carry = self.field.block.multiply_add(kept, self.field.one, addends)
        self.words.append(word)
