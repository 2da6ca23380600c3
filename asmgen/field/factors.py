"""Multiplication in Fp2 by a factor: an element b that is prepared once for several products.

A factor holds b0, -b0 - b1 and b1 - b0, which fp2_mul has to make each time. It then holds those
three divided by a power of two. The low words of the other operand meet the divided ones, so that
their products lie in the same columns as those of its high words. The sum is then little more than
one and a half times as long as p, and needs little more than half a reduction.
"""

from dataclasses import dataclass

from asmgen.bignum.products import Tile, spans, split_evenly
from asmgen.bignum.words import Words, once
from asmgen.field.montgomery import Field, Writer
from asmgen.m4 import Loop

WHOLE = 3  # elements of Fp in a factor that are not divided
PARTS = 2 * WHOLE


@dataclass(frozen=True)
class Cut:
    """Where the other operand's low words end, and the words that the reduction takes off."""

    strips: tuple[range, ...]
    low: int
    reduction: int

    @classmethod
    def of(cls, field: Field) -> "Cut":
        """The low words have no spare bits, so they need one word of reduction more than theirs."""
        strips = tuple(spans(split_evenly(field.n, 5)[::-1]))
        cuts = (cls(strips, s.start, max(s.start + 1, field.n - s.start)) for s in strips)
        return min(cuts, key=lambda cut: cut.reduction)


def fit(field: Field) -> bool:
    """Whether a product stays below 2p: the low words add far less than p^2 / R to fp2_mul's."""
    return field.lazy and (5 * field.operand**2 + 1) * field.p < field.radix


def _whole_parts(field: Field) -> Loop:
    loop, n = Loop(1, {"r0": 0, "r1": 0}), field.n
    w = Writer(field, block=loop)
    b0, b1 = once(lambda k: loop.word("r1", k)), once(lambda k: loop.word("r1", n + k))
    minus_sum = w.negated(w.sum_beside_chain(b0, b1), 2 * field.operand)
    parts = b0, minus_sum, w.plus_multiple(minus_sum, b1, loop.constant(2))
    for k in range(n):
        for part, words in enumerate(parts):
            loop.set_word("r0", part * n + k, words(k))
    return loop


def _divided_parts(field: Field) -> Loop:
    loop, n = Loop(WHOLE, {"r0": 4 * field.n}), field.n
    w = Writer(field, block=loop)
    whole = [loop.word("r0", k) for k in range(n)]
    w.store(w.divided(w.accumulate([], whole, n - Cut.of(field).reduction)), WHOLE, "r0")
    return loop


def fp2_prepare(field: Field) -> list[Loop]:
    return [_whole_parts(field), _divided_parts(field)]


def fp2_mul_by(w: Writer) -> None:
    """As fp2_mul: c0 = k + (-b0 - b1) a1 and c1 = k + (b1 - b0) a0, with k = (a0 + a1) b0."""
    n, cut = w.field.n, Cut.of(w.field)

    def tiles(held: Words, part: int) -> list[Tile]:
        whole, divided = w.part(w.b, part), w.part(w.b, WHOLE + part)
        return [
            Tile(held, span, divided, range(n))
            if span.start < cut.low
            else Tile(held, span, whole, range(n), cut.reduction - n)
            for span in cut.strips
        ]

    a0, a1 = w.part(w.a, 0), w.part(w.a, 1)
    w.block.comment("k = (a0 + a1) b0")
    k = w.multiply(tiles(w.sum(a0, a1), 0))
    w.block.comment("k + (-b0 - b1) a1")
    real = w.accumulate(tiles(a1, 1), k, cut.reduction, chained=False)
    w.block.comment("k + (b1 - b0) a0")
    imaginary = w.accumulate(tiles(a0, 2), k, cut.reduction, chained=False)
    w.store(w.divided(imaginary), 1)
    w.store(w.divided(real), 0)
