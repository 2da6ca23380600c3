"""Fp and Fp2 = Fp(i) for a prime p = c 2^k - 1, in Montgomery form with R = 2^(32 n).

As p = -1 mod 2^64, the Montgomery multiplier of a word is the word itself, and q p = q (p + 1) - q
needs no product with the zero words of p + 1.

With ten spare bits or so the field is lazy: products come out below 2p, and sums are left
unreduced, as the multipliers take anything below 12p. With fewer, every result is below p.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from asmgen.field.columns import (
    Columns,
    Tile,
    Words,
    added,
    from_memory,
    once,
    spans,
    split_evenly,
    subtracted,
)
from asmgen.m4 import Block, Carry, Loop, Value
from asmgen.m4.block import Shifted
from asmgen.text import words

LAZY_OPERAND, LAZY_PRODUCT, LAZY_SUBTRAHEND = 12, 2, 4  # in multiples of p


@dataclass(frozen=True)
class Field:
    name: str
    p: int

    def __post_init__(self) -> None:
        if (self.p + 1) % (1 << 64) or not 250 <= self.p.bit_length() <= 770:
            raise ValueError("the prime must be c 2^k - 1 with k >= 64, and have 250 to 770 bits")
        if any(pow(base, self.p - 1, self.p) != 1 for base in (2, 3, 5, 7, 11, 13)):
            raise ValueError("that number is not prime")

    @cached_property
    def n(self) -> int:
        return -(-self.p.bit_length() // 32)

    @cached_property
    def zeros(self) -> int:
        """Words of p + 1 that are zero."""
        return ((self.p + 1 & -(self.p + 1)).bit_length() - 1) // 32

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
    """A sum of products, and the tiles of its reduction, which have yet to run."""

    columns: Columns
    reduction: Sequence[Tile]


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

    def p_plus_1(self, k: int) -> Value:
        """Word k above its zero ones."""
        word = self.field.p + 1 >> 32 * (self.field.zeros + k)
        if isinstance(self.block, Loop):
            return self.block.constant(word)
        if k not in self._constants:
            self._constants[k] = self.block.constant_once(word)
        return self._constants[k]

    # Additions

    def reduced(self, x: Words, top: Callable[[], Value] | None, times: int) -> Words:
        """x - p unless that is negative, so many times over. `top` is a word above x's own."""
        block, field = self.block, self.field
        value = [x(k) for k in range(field.n)] + ([top()] if top else [])
        for _ in range(times):
            carry, difference = None, []
            for word, p_word in zip(value, words(field.p, len(value)), strict=True):
                word, carry = block.subtract(word, p_word, carry)
                difference.append(word)
            assert carry
            value = self.plus_masked_p(difference, block.borrow_mask(carry, word))
        return value.__getitem__

    def plus_masked_p(self, value: Sequence[Value], mask: Value) -> list[Value]:
        carry, total = None, []
        for word, p_word in zip(value, words(self.field.p, len(value)), strict=True):
            masked = mask if p_word == 0xFFFFFFFF else self.block.alu("and", mask, p_word)
            word, carry = self.block.add(word, masked, carry)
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
            term = ones if upper[k] == 0xFFFFFFFF else block.constant(upper[k])
            if from_table and k > field.zeros:
                term = self.p_plus_1(k - field.zeros)
            low, high = block.multiply_add(term, factor, [plain(k), *pending])
            pending[:] = [high]
            return low

        return once(word)

    # Products

    def product_tiles(self, held: Words, stream: Words) -> list[Tile]:
        stream = self.streamed(stream)
        return [Tile(held, span, stream, range(self.field.n)) for span in spans(self.widths)]

    def square_tiles(self, a: Words) -> list[Tile]:
        """a^2 is the sum of A (A + 2 H), over each run A of words with H above it."""
        block, n, tiles = self.block, self.field.n, []
        a = once(a)
        twice = once(
            lambda k: (
                block.alu("orr", block.shift("lsl", a(k), 1), Shifted(a(k - 1), "lsr #31"))
                if k
                else a(0)
            )
        )
        for span in spans(self.widths[::-1]):

            def stream(j: int, end: int = span.stop) -> Value:
                return a(j) if j < end else block.shift("lsl", a(j), 1) if j == end else twice(j)

            tiles.append(Tile(a, span, stream, range(span.start, n)))
        return tiles

    def _run(self, columns: Columns, tiles: Sequence[Tile], chained: bool) -> None:
        """`chained` says that the held words come from a carry chain, which needs the flags."""
        columns.expect(tiles)
        for tile in tiles:
            spare = max(11 - 2 * len(tile.held_range), 0)
            columns.run(tile, spare, keep_flags=chained and tile is not tiles[-1])

    def multiply(self, tiles: Sequence[Tile], addend: Sequence[Value] = ()) -> list[Value]:
        top = max(tile.shift + tile.held_range.stop + tile.stream_range.stop for tile in tiles)
        columns = Columns(self.block, top + (not self.field.lazy))
        columns.add(addend)
        self._run(columns, tiles, chained=True)
        return [columns.word(k) for k in range(columns.length)]

    def accumulate(
        self,
        tiles: Sequence[Tile],
        addend: Sequence[Value] = (),
        count: int | None = None,
        chained: bool = True,
    ) -> Unreduced:
        """A sum that is to be divided by 2^(32 count), or by R. Its columns are left as they are,
        since the reduction's products can take in words that would otherwise need adding."""
        field, count = self.field, count or self.field.n
        columns = Columns(self.block, count + field.n + (not field.lazy))
        columns.add(addend)
        reduction = [
            Tile(columns.word, span, self.p_plus_1, range(field.n - field.zeros), field.zeros)
            for span in spans(split_evenly(count, min(6, field.zeros)))
        ]
        columns.expect(reduction)
        self._run(columns, tiles, chained)
        return Unreduced(columns, reduction)

    def divided(self, wide: Unreduced) -> Words:
        """Modulo p. It exceeds the plain quotient by less than p."""
        self.block.comment("Montgomery reduction")
        for tile in wide.reduction:
            wide.columns.run(tile)
        return lambda k: wide.columns.word(wide.reduction[-1].held_range.stop + k)

    def reduce_and_store(self, wide: Unreduced, part: int, bound: int) -> None:
        """Stores wide / R mod p, for wide < bound p^2."""
        field = self.field
        result = quotient = self.divided(wide)
        if not field.lazy:  # the quotient is below (bound p / R + 1) p
            times = -(-bound * field.p // field.radix)
            result = self.reduced(quotient, lambda: quotient(field.n), times)
        self.store(result, part)
