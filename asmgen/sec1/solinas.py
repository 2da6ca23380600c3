"""Arithmetic modulo the primes of P-256 and P-384, in Montgomery's form with R = W^n, for W = 2^32.

A *tight* element is n words that hold any number, and a *loose* one has a small signed word on top.
Both primes are -1 modulo W, so the quotient of a step of reduction is the lowest word itself, and
its product with p + 1 is a few more addends for the product's columns.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from asmgen.bignum.products import Columns, tiles
from asmgen.curves.field import Element, Unrolled, listed
from asmgen.m4 import Block, Carry, Shifted, Value
from asmgen.m4.ops import Operand


@dataclass(frozen=True)
class Prime:
    words: int
    complement: Sequence[int]  # W^n - p, as digits of -1, 0 and 1, lowest first
    multiple: Mapping[int, int]  # p + 1, as a factor for each of some columns: -1, or a word

    @property
    def p(self) -> int:
        p = sum(factor << 32 * column for column, factor in self.multiple.items()) - 1
        assert p + sum(d << 32 * k for k, d in enumerate(self.complement)) == 1 << 32 * self.words
        return p


@dataclass(frozen=True)
class Tiling:
    multiply: Sequence[int]
    fresh: int
    square: Sequence[int]
    early: tuple[int, int]  # the columns of each that are finished while products remain


@dataclass(frozen=True)
class _Reduced(Element):
    """A product, which is below W^n + p."""


def _sign(word: Value) -> Shifted:
    return Shifted(word, "asr #31")


class Field(Unrolled):
    def __init__(self, block: Block, prime: Prime, tiling: Tiling) -> None:
        super().__init__(block, prime.words)
        self.prime, self.tiling = prime, tiling

    def multiply(self, a: Element, b: Element) -> Element:
        a, b, n = self.tighten(a), self.tighten(b), self.n
        product = _Reducing(self, (i + j for i in range(n) for j in range(n)), self.tiling.early[0])
        product.multiply(tiles(a.word, self.tiling.multiply, b.word, n), self.tiling.fresh)
        return product.result()

    def square(self, a: Element) -> Element:
        columns = (i + j for j in range(self.n) for i in range(j + 1))
        product = _Reducing(self, columns, self.tiling.early[1])
        product.square(self.tighten(a).word, self.tiling.square)
        return product.result()

    def as_first_factor(self, a: Element) -> Element:
        return self.tighten(a)

    def add(self, a: Element, b: Element) -> Element:
        """Loose, since what needs it tight tightens it. So is a difference."""
        return self.loose_sum(a, b)

    def subtract(self, a: Element, b: Element) -> Element:
        return self.loose_difference(a, b)

    def _tightened(self, a: Element, top: Value) -> Element:
        """Takes k p away, which adds k times the complement and drops the top."""
        block, words = self.block, [a.word(k) for k in range(self.n)]
        if isinstance(a, _Reduced):
            return listed(self._add_complement(words, top)[0])
        if len(self.prime.complement) == self.n:
            # The complement is just below W^(n - 1). So the top word nearly gains the top, and if k
            # counts that carry too, the words below are too small to bring about another.
            k = block.add(top, _sign(top), block.add(words[-1], top)[1])[0]
            return listed(self._add_complement(words, k)[0])
        # The complement is short. After a second carry or borrow, the number is as close to a
        # multiple of W^n, so one more complement stays within as many words.
        words, sign, carry = self._add_complement(words, top)
        again, low = block.add(block.constant(0), sign, carry)[0], len(self.prime.complement)
        return listed(self._add_complement(words[:low], again)[0] + words[low:])

    def _add_complement(self, words: list[Value], k: Value) -> tuple[list[Value], Operand, Carry]:
        """Also gives the sign of k times the complement, and the sum's carry."""
        block, total = self.block, []
        word, carry = block.add(words[0], k)
        sign = _sign(k)
        total.append(word)
        for at in range(1, len(words)):
            addend: Operand = sign
            if at < len(self.prime.complement) and (digit := self.prime.complement[at]):
                addend = block.alu("add" if digit > 0 else "rsb", k, sign)
                sign = _sign(addend)
            word, carry = block.add(words[at], addend, carry)
            total.append(word)
        return total, sign, carry


class _Reducing(Columns):
    """Finishes the lowest columns as soon as they have all their products, so that those still to
    come can absorb their quotients. The others wait until the factors have left the registers."""

    def __init__(self, field: Field, columns: Iterable[int], early: int) -> None:
        super().__init__(field.block, 2 * field.n)
        self.n = field.n
        self.multiple, self.missing, self.early = field.prime.multiple, Counter(columns), early
        self.constants = {factor: self.block.constant(factor) for factor in self.multiple.values()}
        self.done: list[Value] = []
        self.negative: dict[int, list[Value]] = defaultdict(list)
        self.chains: dict[int, Value] = {}  # of each factor's chain of UMAAL
        self.flag: Carry | None = None  # a carry, or the borrow where some columns are negative

    def product(self, column: int, x: Value, y: Value, absorbs: bool = True) -> None:
        super().product(column, x, y, absorbs)
        self.missing[column] -= 1
        while len(self.done) < self.early and not self.missing[len(self.done)]:
            self._finish(len(self.done))

    def _chain(self, factor: int, word: Value, x: Value) -> Value:
        """word + x times the factor's size, which leaves the flags alone."""
        addends = [word, self.chains[factor]] if factor in self.chains else [word]
        word, self.chains[factor] = self.block.multiply_add(x, self.constants[abs(factor)], addends)
        return word

    def _with_addends(self, word: Value, addends: list[Value]) -> Value:
        """One goes through the flags, and one through the chain of ones. Where only one of those is
        needed, the other's carry joins it."""
        block = self.block
        if self.flag and len(addends) == 1 and 1 in self.chains:
            self.chains[1], self.flag = block.add(self.chains[1], 0, self.flag)[0], None
        if not addends and 1 in self.chains:
            addends.append(self.chains.pop(1))
        if self.flag or len(addends) > (1 in self.chains):
            word, self.flag = block.add(word, addends.pop() if addends else 0, self.flag)
        return self._with_ones(word, addends)

    def _with_ones(self, word: Value, addends: list[Value]) -> Value:
        for k, addend in enumerate(addends):
            earlier = self.chains.pop(1) if k else None
            word = self._chain(1, word, addend)
            if earlier:
                self.chains[1] = self.block.alu("add", self.chains[1], earlier)
        return word

    def _with_negatives(self, word: Value, addends: list[Value], negative: list[Value]) -> Value:
        """The flags have the borrow, so there is a chain of ones for each sign."""
        block = self.block
        word = self._with_ones(word, addends)
        less: Operand = 0
        if len(negative) == 2 or (negative and -1 in self.chains):
            less = self._chain(-1, negative[1] if negative[1:] else block.constant(0), negative[0])
        elif negative or -1 in self.chains:
            less = negative[0] if negative else self.chains.pop(-1)
        if less or self.flag:
            word, self.flag = block.subtract(word, less, self.flag)
        return word

    def _emptied(self, column: int) -> list[Value]:
        return [self.take(column, 0) for _ in range(len(self.bags[column]))]

    def _finish(self, column: int) -> None:
        *addends, word = self._emptied(column)
        for at, factor in self.multiple.items():
            if factor > 1 and 0 <= column - at < self.n:
                word = self._chain(factor, word, self.done[column - at])
            elif factor > 1 and factor in self.chains:
                addends.append(self.chains.pop(factor))
        if -1 in self.constants:
            word = self._with_negatives(word, addends, self.negative[column][::-1])
        else:
            word = self._with_addends(word, addends)
        self.done.append(word)
        for at, factor in self.multiple.items():
            if abs(factor) == 1 and column < self.n:
                (self.bags if factor > 0 else self.negative)[column + at].insert(0, word)

    def result(self) -> Element:
        block, top = self.block, self.length
        for column in range(len(self.done), top):
            self._finish(column)
        (word,) = [*self._emptied(top), *self.chains.values()] or [block.constant(0)]
        step = block.subtract if -1 in self.constants else block.add
        return _Reduced(self.done[self.n :].__getitem__, step(word, 0, self.flag)[0])
