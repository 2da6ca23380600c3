"""The Miller lines of families/sike/compressed/sikec_pairing.c, and the pairings that they give."""

from dataclasses import dataclass

from asmgen.sike.curve import Fp2, Point
from asmgen.sike_compressed.parameters import conjugate


def tangent(point: Point) -> tuple[Fp2, Fp2]:
    """(a, b) of y + a x + b."""
    x, y = point.x, point.y
    slope = ((x * 3 + point.a * 2) * x + 1) / (y * 2)
    return -slope, slope * x - y


def real(*values: Fp2) -> tuple[int, ...]:
    assert not any(value.im for value in values)
    return tuple(value.re for value in values)


def miller_of_order_2n(base: Point, point: Point) -> Fp2:
    """The textbook loop, for a base whose order is a power of 2."""
    f = base.a.of(1)
    while base.y:
        a, b = tangent(base)
        base += base
        f = f * f * (point.y + a * point.x + b) * conjugate(point.x - base.x)
    return f * f * (point.x - base.x)


@dataclass(frozen=True)
class Cubic:
    """A point of y^2 = x^3 - x, which is not of Montgomery's form."""

    x: Fp2
    y: Fp2

    @staticmethod
    def image_of(point: Point) -> "Cubic":
        x, y = point.x, point.y
        return Cubic((x + 1) ** 2 / (x * 4), y * (x * x - 1) / (x * x * 8))

    def preimage(self) -> Point:
        root = (self.x * self.x - self.x).sqrt()
        assert root
        x = (self.x + root) * 2 - 1
        return Point(x.of(6), (x, self.y * x * x * 8 / (x * x - 1)))

    def tangent_and_double(self) -> tuple[tuple[Fp2, Fp2], "Cubic"]:
        slope = (self.x * self.x * 3 - 1) / (self.y * 2)
        x, b = slope * slope - self.x * 2, slope * self.x - self.y
        return (-slope, b), Cubic(x, b - slope * x)


@dataclass(frozen=True)
class Doublings:
    """As sikec_doublings in sikec_pairing.h."""

    bases: tuple[Point, Point]
    tangent: tuple[Fp2, Fp2]
    first_x: int
    lines: list[tuple[int, ...]]
    last_x: int

    @staticmethod
    def of(p2: Point, exponent: int) -> "Doublings":
        first_tangent, twice = Cubic.image_of(p2).tangent_and_double()
        first = point = Cubic(-twice.x, twice.y * p2.a.of(0, -1))
        lines = []
        for step in range(exponent - 2):
            line, point = point.tangent_and_double()
            mirror = -1 if (exponent - step) % 2 else 1
            lines.append(real(*(part * mirror for part in line)))
        assert not point.y
        return Doublings((p2, first.preimage()), first_tangent, first.x.re, lines, point.x.re)


@dataclass(frozen=True)
class Triplings:
    """For a real point of order 3^e on y^2 = x^3 + x."""

    parabolas: list[tuple[int, ...]]  # (a, b, c) of x^2 + a x + b + c y
    last: tuple[int, ...]

    @staticmethod
    def of(point: Point, exponent: int) -> "Triplings":
        parabolas = []
        for _ in range(exponent - 1):
            x, y, twice = point.x, point.y, point + point
            first, second = -tangent(point)[0], (twice.y - y) / (twice.x - x)
            a, c = twice.x + first * second, -first - second
            parabolas.append(real(a, -x * (x + a) - c * y, c))
            point += twice
        assert not (3 * point).xy
        return Triplings(parabolas, real(*tangent(point)))

    def at(self, point: Point) -> Fp2:
        """The Miller function at (-x, i y) for a real (x, y), up to a factor in Fp."""
        x, y, f = -point.x, point.y * point.a.of(0, 1), point.a.of(1)
        for a, b, c in self.parabolas:
            f = f * f * f * ((x + a) * x + b + y * c)
        return f * f * f * (y + x * self.last[0] + self.last[1])


def reduced(miller_value: Fp2, cofactor: int) -> Fp2:
    return (miller_value / conjugate(miller_value)) ** cofactor


def to_special_curve(point: Point) -> Point:
    """The isogeny of degree 2 from the starting curve to y^2 = x^3 + x."""
    x, i = point.x, point.a.of(0, 1)
    root = i.sqrt()
    assert root
    image = -i * (x + 1) ** 2 / (x * 4), root * point.y * (x * x - 1) / (x * x * 8)
    return Point(point.a.of(0), image)
