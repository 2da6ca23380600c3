"""The distribution of a sample's magnitude, and the tables of both samplers.

The integer x has a probability in proportion to exp(-pi x^2 / s^2). Both samplers draw |x| and a
fair sign apart, so every magnitude but zero counts twice.
"""

import decimal
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import accumulate, count

from asmgen.rlwe.parameters import Ring

DISTANCE = Fraction(1, 1 << 90)  # statistical, of each sample from the true distribution
DIGITS = 70
FAR = 100  # all magnitudes from here up weigh less than 10^-90


def _pi() -> decimal.Decimal:
    """By the series of Bailey, Borwein and Plouffe."""
    total = sum(
        (Fraction(4, k + 1) - Fraction(2, k + 4) - Fraction(1, k + 5) - Fraction(1, k + 6))
        / 16 ** (k // 8)
        for k in range(0, 8 * DIGITS, 8)
    )
    return decimal.Decimal(total.numerator) / total.denominator


@cache
def probabilities(ring: Ring) -> list[Fraction]:
    with decimal.localcontext(prec=DIGITS):
        scale = _pi() / decimal.Decimal(ring.s) ** 2
        weights = [Fraction((-scale * x * x).exp()) * (2 if x else 1) for x in range(FAR)]
    total = sum(weights)
    return [weight / total for weight in weights]


@cache
def tail(ring: Ring) -> int:
    """The largest magnitude that is drawn. Leaving out the rest takes up half of the distance."""
    return next(k for k in count() if sum(probabilities(ring)[k + 1 :]) < DISTANCE / 2)


def _distance(ring: Ring, drawn: Sequence[Fraction]) -> Fraction:
    padded = [*drawn, *[Fraction(0)] * (FAR - len(drawn))]
    return sum(abs(p - d) for p, d in zip(probabilities(ring), padded, strict=True)) / Fraction(2)


# Knuth-Yao

FIRST_LEVELS = 7  # with the sign they make a byte
LEVELS = FIRST_LEVELS + 12 * 8
UNDECIDED = 64  # plus its distance, stands for a walk that has reached no leaf


@dataclass(frozen=True)
class KnuthYao:
    columns: list[int]  # bit k of column j is the bit of weight 2^-(j + 1) in magnitude k's share

    def walk(self, distance: int, level: int, bits: int, levels: int) -> int:
        """Goes down from a level, by the highest bit first."""
        for step, column in enumerate(self.columns[level : level + levels], 1):
            distance = 2 * distance + (bits >> levels - step & 1)
            leaves = [row for row in reversed(range(column.bit_length())) if column >> row & 1]
            if distance < len(leaves):
                return leaves[distance]
            distance -= len(leaves)
        return UNDECIDED + distance

    def _after_first_levels(self) -> list[int]:
        return [self.walk(0, 0, bits, FIRST_LEVELS) for bits in range(1 << FIRST_LEVELS)]

    def first_table(self) -> list[int]:
        """By a byte whose lowest bit is the sign: a halfword, or 2^31 plus a distance."""
        return [
            sign * end & 0xFFFF if end < UNDECIDED else 1 << 31 | end - UNDECIDED
            for end in self._after_first_levels()
            for sign in (1, -1)
        ]

    def first_bytes(self) -> list[int]:
        """The same for an 8-bit processor: a sample, or UNDECIDED plus a distance."""
        ends = self._after_first_levels()
        return [sign * end if end < UNDECIDED else end for end in ends for sign in (1, -1)]

    def second_table(self) -> list[int]:
        """By the distance after the first table, and the next byte."""
        distances = range(max(self._after_first_levels()) - UNDECIDED + 1)
        return [self.walk(d, FIRST_LEVELS, byte, 8) for d in distances for byte in range(256)]

    def compressed(self) -> tuple[bytes, list[int]]:
        """The columns without their leading zero bytes, and where each starts and the last ends."""
        parts = [c.to_bytes((c.bit_length() + 7) // 8, "little") for c in self.columns]
        return b"".join(parts), [0, *accumulate(map(len, parts))]


@cache
def knuth_yao(ring: Ring) -> KnuthYao:
    rows = [math.floor(p * (1 << LEVELS)) for p in probabilities(ring)[: tail(ring) + 1]]
    lost = (1 << LEVELS) - sum(rows)  # walks that leave the matrix, and give zero
    drawn = [Fraction(row, 1 << LEVELS) for row in (rows[0] + lost, *rows[1:])]
    assert _distance(ring, drawn) < DISTANCE and tail(ring) < UNDECIDED
    return KnuthYao(
        [
            sum((row >> LEVELS - 1 - level & 1) << k for k, row in enumerate(rows))
            for level in range(LEVELS)
        ]
    )


# Constant time. families/rlwe/rlwe_stages.h explains the stages.

LANES = 32
MOST_POLYNOMIALS = 3  # that share one reserve
MIDDLE_BITS, LAST_BITS = 28, 63
SHORTAGE = DISTANCE / 8  # how likely each reserve may be to run out


@dataclass(frozen=True)
class Stage:
    """A uniform number of `bits` bits gives the count of the thresholds that it reaches. In all
    stages but the last, one that reaches them all defers to the next stage."""

    bits: int
    thresholds: list[int]

    @property
    def deferral(self) -> Fraction:
        return 1 - Fraction(self.thresholds[-1], 1 << self.bits)


@dataclass(frozen=True)
class Stages:
    first: Stage
    middle: Stage
    last: Stage
    last_samples: int


def _split(shares: Sequence[Fraction], bits: int) -> tuple[Stage, list[Fraction]]:
    """A stage with each share rounded down, and the distribution that makes up for the rounding."""
    counts = [math.floor(share * (1 << bits)) for share in shares]
    deferred = (1 << bits) - sum(counts)
    rest = [(share * (1 << bits) - c) / deferred for share, c in zip(shares, counts, strict=True)]
    used = max(k for k, c in enumerate(counts) if c) + 1
    return Stage(bits, list(accumulate(counts[:used]))), rest


def _shortage(samples: int, deferral: Fraction, reserve: int) -> Fraction:
    """A bound on the chance that more samples defer than the reserve holds: some set of one more
    must all defer."""
    return math.comb(samples, reserve + 1) * deferral ** (reserve + 1)


def _mixture(stage: Stage, following: Sequence[Fraction]) -> list[Fraction]:
    edges = [0, *stage.thresholds, *stage.thresholds[-1:] * len(following)]
    return [
        Fraction(edges[k + 1] - edges[k], 1 << stage.bits) + stage.deferral * share
        for k, share in enumerate(following)
    ]


@cache
def stages(ring: Ring) -> Stages:
    """The first stage has as few bits, and the last as few samples, as the distance allows."""
    samples = MOST_POLYNOMIALS * ring.n
    kept = probabilities(ring)[: tail(ring) + 1]
    shares = [kept[0] + 1 - sum(kept), *kept[1:]]
    splits = (_split(shares, bits) for bits in count(8))
    first, rest = next(s for s in splits if _shortage(samples, s[0].deferral, LANES) < SHORTAGE)
    middle, rest = _split(rest, MIDDLE_BITS)
    last = Stage(LAST_BITS, [round(sum_ * (1 << LAST_BITS)) for sum_ in accumulate(rest[:-1])])
    both = first.deferral * middle.deferral
    last_samples = next(k for k in count() if _shortage(samples, both, k) < SHORTAGE)

    drawn = _mixture(last, [*[Fraction(0)] * tail(ring), Fraction(1)])
    assert _distance(ring, _mixture(first, _mixture(middle, drawn))) + 2 * SHORTAGE < DISTANCE
    return Stages(first, middle, last, last_samples)
