"""Arithmetic modulo any odd p, in Montgomery form with R = 2^(32 n).

If p = -1 mod 2^32, the Montgomery multiplier of a word is the word itself, and q p = q (p + 1) - q
needs no product with the lowest word. No modulus needs products with its zero words.

With ten spare bits or so the field is lazy: products come out below 2p, and sums are left
unreduced, as the multipliers take anything below 12p. With fewer, every result is below p.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from asmgen.bignum.products import Columns, Tile, spans, split_evenly, tiles
from asmgen.bignum.words import Words, added, from_memory, once, subtracted
from asmgen.m4 import Block, Carry, Loop, Value
from asmgen.m4.instructions import MASK, is_immediate
from asmgen.text import words

BITS = range(192, 771)
LAZY_OPERAND, LAZY_PRODUCT, LAZY_SUBTRAHEND = 12, 2, 4  # in multiples of p


@dataclass(frozen=True)
class Field:
    name: str
    p: int
    spare_words: int = 0  # to which its kernels may spill

    def __post_init__(self) -> None:
        if self.p < 0 or self.p.bit_length() not in BITS:
            has = "is negative" if self.p < 0 else f"has {self.p.bit_length()}"
            raise ValueError(f"the modulus must have {BITS[0]} to {BITS[-1]} bits, and this {has}")
        if self.p % 2 == 0:
            raise ValueError("the modulus must be odd")

    @property
    def is_prime(self) -> bool:
        """Probably: this is Euler's criterion for a few bases."""
        p = self.p
        return all(pow(base, p // 2, p) in (1, p - 1) for base in (2, 3, 5, 7, 11, 13, 17, 19))

    @cached_property
    def n(self) -> int:
        return -(-self.p.bit_length() // 32)

    @cached_property
    def zeros(self) -> int:
        """Words of p + 1 that are zero."""
        return ((self.p + 1 & -(self.p + 1)).bit_length() - 1) // 32

    @property
    def has_long_zeros(self) -> bool:
        """Whether a tile of the quotient fits beside them, so that none of its words waits."""
        return self.zeros >= 4

    @property
    def multiple(self) -> int:
        """What the reduction multiplies its quotient by."""
        return self.p + 1 if self.zeros else self.p

    @property
    def radix(self) -> int:
        return 1 << 32 * self.n

    def montgomery(self, residue: int) -> int:
        return residue * self.radix % self.p

    @property
    def lazy(self) -> bool:
        """Whether the largest double-width sum, 5 (12p)^2, reduces to less than 2p."""
        return 5 * LAZY_OPERAND**2 * self.p < self.radix

    @property
    def operand(self) -> int:
        return LAZY_OPERAND if self.lazy else 1

    @property
    def result(self) -> int:
        return LAZY_PRODUCT if self.lazy else 1

    @property
    def subtrahend(self) -> int:
        return LAZY_SUBTRAHEND if self.lazy else 1


@dataclass(frozen=True)
class Unreduced:
    """A sum of products, and the tiles of its reduction by 2^(32 count), which have yet to run."""

    columns: Columns
    reduction: Sequence[Tile]
    count: int


class Writer:
    """One kernel c = f(a, b) under way."""

    def __init__(self, field: Field, widths: Sequence[int] = (), block: Loop | None = None) -> None:
        """A loop names its own pointers."""
        self.field, self.widths, self.block = field, widths, block or Block()
        self.c, self.a, self.b = (self.block.argument(f"r{k}") for k in range(3))
        self.one = self.block.constant(1)
        self._constants: dict[int, Value] = {}

    def part(self, pointer: Value, part: int = 0) -> Words:
        return from_memory(self.block, pointer, part * self.field.n)

    def store(self, result: Words, part: int = 0, pointer: Value | str | None = None) -> None:
        for k in range(self.field.n):
            self.block.store(pointer or self.c, 4 * (part * self.field.n + k), result(k))

    def streamed(self, source: Words) -> Words:
        """Six-word tiles leave no register for a pointer, so they stream from a copy."""
        return once(source) if max(self.widths) == 6 else source

    def constant(self, number: int, k: int) -> Value:
        """Its word k. A loop has no registers to keep one in."""
        word = number >> 32 * k & MASK
        if isinstance(self.block, Loop):
            return self.block.constant(word)
        if word not in self._constants:
            self._constants[word] = self.block.constant_once(word)
        return self._constants[word]

    def multiple_word(self, k: int) -> Value:
        return self.constant(self.field.multiple, k)

    # Additions

    def reduced(self, x: Words, top: Callable[[], Value] | None, times: int) -> Words:
        """x - p unless that is negative, so many times over, for x below (times + 1) p. `top` is a
        word above x's own."""
        block, field = self.block, self.field
        value = [x(k) for k in range(field.n)]
        if top and (times + 1) * field.p > field.radix:
            value.append(top())
        for _ in range(times):
            carry, difference = None, []
            for k, word in enumerate(value):
                word, carry = block.subtract(word, self._p_operand(k), carry)
                difference.append(word)
            assert carry
            value = self.plus_masked_p(difference, block.borrow_mask(carry, word))
        return value.__getitem__

    def _p_operand(self, k: int) -> Value | int:
        word = self.field.p >> 32 * k & MASK
        return word if is_immediate(word) else self.constant(self.field.p, k)

    def plus_masked_p(self, value: Sequence[Value], mask: Value) -> list[Value]:
        """Words of all zeros or all ones need no masking. If there are few, UMAAL is shorter."""
        block, p_words = self.block, words(self.field.p, len(value))
        if 3 * sum(word in (0, MASK) for word in p_words) < len(value):
            p = partial(self.constant, self.field.p)
            multiple = self.plus_multiple(value.__getitem__, p, block.shift("lsr", mask, 31))
            return [multiple(k) for k in range(len(value))]
        carry, total = None, []
        for k, (word, p_word) in enumerate(zip(value, p_words, strict=True)):
            masked: Value | int = mask if p_word else 0
            if p_word not in (0, MASK):
                masked = block.alu("and", mask, self._p_operand(k))
            word, carry = block.add(word, masked, carry)
            total.append(word)
        return total

    def _whole_chain(
        self, step: Callable[[Value, Value, Carry | None], tuple[Value, Carry]], x: Words, y: Words
    ) -> tuple[list[Value], Value]:
        """All the words of a sum or difference, and a mask that is set if the carry is clear."""
        carry, total = None, []
        for k in range(self.field.n):
            word, carry = step(x(k), y(k), carry)
            total.append(word)
        assert carry
        return total, self.block.borrow_mask(carry, word)

    def sum(self, x: Words, y: Words) -> Words:
        if self.field.lazy:
            return added(self.block, x, y)
        total, no_carry = self._whole_chain(self.block.add, x, y)
        return self.reduced(total.__getitem__, lambda: self.block.alu("add", no_carry, 1), 1)

    def sum_beside_chain(self, x: Words, y: Words) -> Words:
        """As `sum`, but by UMAAL, which leaves the flags to another chain."""
        return self.plus_multiple(x, y, self.one) if self.field.lazy else self.sum(x, y)

    def plus_multiple(self, x: Words, y: Words, factor: Value) -> Words:
        """x + factor y, not reduced."""
        pending = list[Value]()

        def word(k: int) -> Value:
            low, high = self.block.multiply_add(y(k), factor, [x(k), *pending])
            pending[:] = [high]
            return low

        return once(word)

    def negated(self, x: Words, multiple: int) -> Words:
        """multiple p - x"""
        bias = words(multiple * self.field.p, self.field.n)
        constants = {word: self.block.constant(word) for word in bias}
        return subtracted(self.block, lambda k: constants[bias[k]], x)

    def difference(self, x: Words, y: Words, multiple: int, from_table: bool = False) -> Words:
        """x - y + multiple p if lazy. UMAAL adds the multiple, as the flags are taken."""
        block, field = self.block, self.field
        if not field.lazy:
            return self.plus_masked_p(*self._whole_chain(block.subtract, x, y)).__getitem__
        plain, factor, ones = subtracted(block, x, y), block.constant(multiple), block.constant(-1)
        upper, pending = words(field.p, field.n), list[Value]()

        def word(k: int) -> Value:
            term = ones if upper[k] == MASK else block.constant(upper[k])
            if from_table and k > field.zeros:
                term = self.multiple_word(k)
            low, high = block.multiply_add(term, factor, [plain(k), *pending])
            pending[:] = [high]
            return low

        return once(word)

    # Products

    def product_tiles(self, held: Words, stream: Words) -> list[Tile]:
        return tiles(held, self.widths, self.streamed(stream), self.field.n)

    def _run(self, columns: Columns, whole: Sequence[Tile], chained: bool) -> None:
        """`chained` says that the held words come from a carry chain, which needs the flags."""
        columns.expect(whole)
        for tile in whole:
            left_open = columns.run(tile, fresh=max(11 - 2 * len(tile.held_range), 0))
            columns.tidy(left_open, keep_flags=chained and tile is not whole[-1])

    def multiply(self, whole: Sequence[Tile]) -> list[Value]:
        top = max(column for tile in whole for column in tile.columns()) + 2
        columns = Columns(self.block, top if self.field.lazy else top + 1)
        self._run(columns, whole, chained=True)
        return columns.words()

    def _quotient(self, columns: Columns, count: int) -> Words:
        """The words whose multiples of p clear the lowest columns."""
        block, p = self.block, self.field.p
        if self.field.zeros:
            return columns.word
        minus_inverse = block.constant_once(pow(-p, -1, 2**32))
        columns.promised.update(range(1, count + 1))

        def word(k: int) -> Value:
            q = block.op("mul", columns.word(k), minus_inverse)
            columns.product(k, q, self.multiple_word(0))
            columns.promised[k + 1] -= 1
            return q

        return once(word)

    def _reduction(self, quotient: Words, count: int) -> Iterator[Tile]:
        """A few words of the quotient at a time. Each needs the products of those before it that
        fall in its column, so a strip begins with that triangle, and the rest of its square."""
        field, stream = self.field, self.multiple_word
        used = [j for j in range(1, field.n + 1) if field.multiple >> 32 * j & MASK]
        widest = min(6, field.zeros) if field.has_long_zeros else 5
        for span in spans(split_evenly(count, widest)):
            for i in span:
                if early := [j for j in used if i + j < span.stop]:
                    yield Tile(quotient, range(i, i + 1), stream, early)
            for j in (j for j in used if j < len(span)):
                yield Tile(quotient, range(span.stop - j, span.stop), stream, [j])
            yield Tile(quotient, span, stream, [j for j in used if j >= len(span)])

    def accumulate(
        self,
        whole: Sequence[Tile],
        addend: Sequence[Value] = (),
        count: int | None = None,
        chained: bool = True,
    ) -> Unreduced:
        """A sum that is to be divided by 2^(32 count), or by R. Its columns are left as they are,
        since the reduction's products can take in words that would otherwise need adding."""
        field, count = self.field, count or self.field.n
        columns = Columns(self.block, count + (field.n if field.lazy else field.n + 1))
        columns.add(addend)
        reduction = list(self._reduction(self._quotient(columns, count), count))
        columns.expect(reduction)
        self._run(columns, whole, chained)
        return Unreduced(columns, reduction, count)

    def square(self, a: Words) -> Unreduced:
        wide = self.accumulate([])
        wide.columns.square(a, self.widths)
        return wide

    def divided(self, wide: Unreduced) -> Words:
        """Modulo p. It exceeds the plain quotient by less than p."""
        self.block.comment("Montgomery reduction")
        for tile in wide.reduction:
            left_open = wide.columns.run(tile)
            if self.field.has_long_zeros:  # between triangles, the carry chains would cross
                wide.columns.tidy(left_open)
        return lambda k: wide.columns.word(wide.count + k)

    def reduce_and_store(self, wide: Unreduced, part: int, bound: int) -> None:
        """Stores wide / R mod p, for wide < bound p^2."""
        field = self.field
        result = quotient = self.divided(wide)
        if not field.lazy:  # the quotient is below (bound p / R + 1) p
            times = -(-bound * field.p // field.radix)
            result = self.reduced(quotient, lambda: quotient(field.n), times)
        self.store(result, part)
