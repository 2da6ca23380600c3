"""Curves y^2 = x^3 - 3 x + b of prime order, for families/ec/ec_weierstrass.h."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from asmgen.curves import comb, headers
from asmgen.curves.groups import Weierstrass
from asmgen.text import rows

Limbs = Callable[[int], Sequence[int]]  # how a field holds an element
WINDOW = 5


@dataclass(frozen=True)
class Curve:
    name: str
    base: Weierstrass
    order: int
    hash_bits: int  # of ECDSA's SHA-2

    @property
    def size(self) -> int:
        """Of a coordinate, in bytes."""
        return -(-self.base.p.bit_length() // 8)

    def __post_init__(self) -> None:
        assert self.order * self.base == self.base.neutral
        signs = -(-self.order.bit_length() // WINDOW) * WINDOW
        self._check_additions([range(at, at + WINDOW) for at in reversed(range(0, signs, WINDOW))])

    def _check_additions(self, digits: Iterable[Sequence[int]]) -> None:
        """That no addition but the last can meet equal or opposite points. Each digit is the
        positions of its signs. The signs from the order's top bit up are those of +-2^top.

        A failure needs the sum so far, plus or minus the digit, to be j n. The lowest position m
        makes that an odd multiple of 2^m, so j is one too."""
        *digits, last = digits
        top, count = self.order.bit_length() - 1, max(map(max, digits)) + 1
        known, unknown, lowest = 0, 0, count
        for digit in digits:
            step = sum(2**i if i == count - 1 else -(2**i) for i in digit if i >= top)
            unknown, lowest = unknown + sum(2**i for i in digit if i < top), min(lowest, *digit)
            unit = self.order << lowest
            for centre in known + step, known - step:
                multiples = range(-(-(centre - unknown) // unit), (centre + unknown) // unit + 1)
                assert not any(j % 2 for j in multiples), f"{self.name}: the digit at {digit[0]}"
            known += step
        assert 0 in last

    def header(self, generator: str, field: str, more: dict[str, object]) -> str:
        p, (x, y) = self.base.p, self.base.coordinates
        order = rows(map(hex, self.order.to_bytes(self.size)), 14)
        macros = {
            "CURVE(name)": f"{self.name}_##name",
            "FIELD(name)": f"{field}_##name",
            "DH_HEADER": f'"{self.name}.h"',
            "SIGN_HEADER": f'"{self.name}.h"',
            "HASH(name)": f"sha{self.hash_bits}##name",
            "HASH_BYTES": self.hash_bits // 8,
            "ROOT_EXPONENT": headers.number((p + 1) // 4, p),
            "CURVE_B": headers.number(self.base.b, p),
            "BASE_X": headers.number(x, p),
            "BASE_Y": headers.number(y, p),
            "ORDER_BYTES": f"{{\n{order}}}".replace("\n", " \\\n"),
        }
        return headers.curve(generator, p, self.order, macros | more)

    def combs(self, generator: str, shape: comb.Shape, limbs: Limbs) -> str:
        span = shape.teeth * shape.spacing
        starts = (k + row for row in range(shape.spacing) for k in range(0, shape.signs, span))
        self._check_additions(reversed([range(at, at + span, shape.spacing) for at in starts]))
        tables = (
            [word for point in table for part in point.coordinates for word in limbs(part)]
            for table in comb.multiples(self.base, shape)
        )
        return comb.header(generator, shape, tables)

    def odd_multiples(self, generator: str, count: int, limbs: Limbs) -> str:
        """ec_odd_multiples.h, for verification."""
        point, twice, table = self.base, self.base + self.base, list[int]()
        for _ in range(count):
            table += [word for part in point.coordinates for word in limbs(part)]
            point += twice
        declaration = "static const affine_point CURVE(base_multiples)[BASE_MULTIPLES]"
        return headers.multiples(generator, "ec_weierstrass.h", count, declaration, table)
