"""The tables and strategies of families/sike/compressed/sikec_log.c."""

from collections.abc import Mapping
from dataclasses import dataclass

from asmgen.field.montgomery import Field
from asmgen.sike.curve import Fp2

PIECES = 3  # of a digit
MULTIPLES = 4  # a piece is at most this in size
DENSE_HEIGHT = 8  # digits up to this height have a row for every piece


@dataclass(frozen=True)
class Group:
    """The elements of Fp2 whose order divides prime^exponent."""

    generator: Fp2
    prime: int
    exponent: int

    @property
    def piece_width(self) -> int:
        return {2: 3, 3: 2}[self.prime]

    @property
    def radix(self) -> int:
        return int(self.prime ** (PIECES * self.piece_width))

    @property
    def digits(self) -> int:
        return -(-self.exponent // (PIECES * self.piece_width))

    @property
    def padding(self) -> int:
        return int(self.radix**self.digits // self.prime**self.exponent)

    def logarithm(self, unit: Fp2) -> int:
        """By halves, with no table."""
        prime, low = self.prime, self.exponent // 2
        if not low:
            return next(k for k in range(prime) if self.generator**k == unit)
        high = self.exponent - low
        part = Group(self.generator**prime**high, prime, low).logarithm(unit**prime**high)
        upper = Group(self.generator**prime**low, prime, high)
        return int(part + prime**low * upper.logarithm(unit / self.generator**part))

    def bases(self) -> list[Fp2]:
        """For each height from 1 up: an element of order radix^height; at last the generator."""
        found = [self.generator, self.generator ** (self.radix // self.padding)]
        while len(found) < self.digits:
            found.append(found[-1] ** self.radix)
        return found[::-1]

    def rows(self) -> list[list[Fp2]]:
        """Inverse powers, which take a piece out of a logarithm."""
        piece = self.prime**self.piece_width
        return [
            [base.of(base.re, -base.im) ** (piece**place * k) for k in range(1, MULTIPLES + 1)]
            for height, base in enumerate(self.bases(), 1)
            for place in range(PIECES if height <= DENSE_HEIGHT else 1)
        ]

    def fingerprints(self, field: Field) -> list[int]:
        """Of the lowest base's powers: bits 1-31 of the real part, and bit 0 of the imaginary."""
        base, power, found = self.bases()[0], self.generator.of(2), []
        for _ in range(self.radix // 2 + 1):
            re, im = field.montgomery(power.re), field.montgomery(power.im)
            found.append(re & 0xFFFFFFFE | im & 1)
            power *= base
        assert len({mark >> 1 for mark in found}) == len(found)
        return found

    def next_heights(self, cycles: Mapping[str, int]) -> list[int]:
        """The optimal strategy, in the form of asmgen/sike/strategy.py."""
        square, product, add = cycles["fp_sqr"], cycles["fp_mul"], cycles["fp_sub"]
        power = 2 * square + 4 * add if self.prime == 2 else square + 2 * product + 3 * add
        descend = PIECES * self.piece_width * power
        remove = PIECES * cycles["fp2_mul"] * 8 // 9  # one piece in about nine is zero
        horner = descend * (PIECES - 1) // PIECES + cycles["fp2_mul"]
        best, total = [0, 0], [0, 0]
        for height in range(2, self.digits + 1):
            cost, low = min(
                (total[low] + total[height - low] + (height - low) * descend + low * remove, low)
                for low in range(1, height)
            )
            total.append(cost + horner if height > DENSE_HEIGHT else cost)
            best.append(low)
        return best
