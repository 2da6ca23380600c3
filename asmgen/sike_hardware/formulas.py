"""Fp2, and the x-only formulas of SIKE's specification, written into a routine."""

from collections.abc import Callable
from dataclasses import dataclass

from asmgen.sike_hardware.machine import Op
from asmgen.sike_hardware.routine import Fp, Routine


@dataclass(frozen=True)
class Fp2:
    """A sum takes as long to issue as a product, so Karatsuba's method would not pay."""

    re: Fp
    im: Fp

    def __add__(self, other: "Fp2") -> "Fp2":
        return Fp2(self.re + other.re, self.im + other.im)

    def __sub__(self, other: "Fp2") -> "Fp2":
        return Fp2(self.re - other.re, self.im - other.im)

    def __mul__(self, other: "Fp2") -> "Fp2":
        return Fp2(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)

    def doubled(self) -> "Fp2":
        return self + self

    def squared(self) -> "Fp2":
        mixed = self.re * self.im
        return Fp2(self.re * self.re - self.im * self.im, mixed + mixed)


Pair = tuple[Fp2, Fp2]  # a point's X and Z, or a curve's two constants


def read(r: Routine, name: str) -> Fp2:
    return Fp2(r.read(f"{name}.re"), r.read(f"{name}.im"))


def write(r: Routine, name: str, value: Fp2) -> None:
    r.write(f"{name}.re", value.re)
    r.write(f"{name}.im", value.im)


def read_pair(r: Routine, name: str) -> Pair:
    return read(r, f"{name}.0"), read(r, f"{name}.1")


def write_pair(r: Routine, name: str, pair: Pair) -> None:
    for k, value in enumerate(pair):
        write(r, f"{name}.{k}", value)


def constant(r: Routine, re: int, im: int = 0) -> Fp2:
    return Fp2(r.constant(re), r.constant(im))


def chosen(r: Routine, usually: Pair, otherwise: Pair) -> Pair:
    x, z = (
        Fp2(r.apply(Op.CHOOSE, a.re, b.re), r.apply(Op.CHOOSE, a.im, b.im))
        for a, b in zip(usually, otherwise, strict=True)
    )
    return x, z


def spread(point: Pair) -> Pair:
    return point[0] + point[1], point[0] - point[1]


def double(curve: Pair, plus: Fp2, minus: Fp2) -> Pair:
    """Of X + Z and X - Z, on the curve (A + 2 C, 4 C)."""
    upper, lower = plus.squared(), minus.squared()
    scaled, difference = curve[1] * lower, upper - lower
    return scaled * upper, (scaled + curve[0] * difference) * difference


def add(p: Pair, spread_q: Pair, difference: Pair) -> Pair:
    plus, minus = spread(p)
    total, rest = spread((plus * spread_q[1], minus * spread_q[0]))
    return difference[1] * total.squared(), difference[0] * rest.squared()


def quadruple(curve: Pair, point: Pair) -> Pair:
    return double(curve, *spread(double(curve, *spread(point))))


def triple(curve: Pair, point: Pair) -> Pair:
    """On the curve (A + 2 C, A - 2 C)."""
    upper, lower = (one.squared() for one in spread(point))
    x2, z2 = (one.doubled() for one in point)
    high, low = upper * curve[0], lower * curve[1]
    total, rest = spread(
        (low * lower - high * upper, (x2.squared() - upper - lower) * (high - low))
    )
    return x2 * total.squared(), z2 * rest.squared()


def curve_of_degree_4(kernel: Pair) -> Pair:
    x, z = (one.squared().doubled().squared() for one in kernel)
    return x, z


def map_of_degree_4(kernel: Pair) -> Callable[[Pair], Pair]:
    (k_plus, k_minus), factor = spread(kernel), kernel[1].doubled().squared()

    def image(point: Pair) -> Pair:
        plus, minus = spread(point)
        total, rest = (one.squared() for one in spread((plus * k_minus, minus * k_plus)))
        mixed = plus * minus * factor
        return (total + mixed) * total, (rest - mixed) * rest

    return image


def curve_of_degree_3(kernel: Pair) -> Pair:
    upper, lower = (one.squared() for one in spread(kernel))
    x4 = kernel[0].doubled().squared()
    first, second = x4 - upper, x4 - lower
    return first * (lower + (upper + second).doubled()), second * (
        upper + (first + lower).doubled()
    )


def map_of_degree_3(kernel: Pair) -> Callable[[Pair], Pair]:
    k_plus, k_minus = spread(kernel)

    def image(point: Pair) -> Pair:
        plus, minus = spread(point)
        total, rest = spread((plus * k_minus, minus * k_plus))
        return point[0] * total.squared(), point[1] * rest.squared()

    return image


def curve_through(u: Fp2, v: Fp2, w: Fp2, one: Fp2) -> Pair:
    """(A + 2 C, 4 C), from x(P), x(Q) and x(P - Q)."""
    uv, total = u * v, u + v
    c = (uv * w).doubled().doubled()
    a = (uv + total * w - one).squared() - c * (total + w)
    twice = c.doubled()
    return a + twice, twice.doubled()


def j_invariant(r: Routine, a: Fp2, c: Fp2) -> Pair:
    """As a fraction."""
    cc = c.squared()
    less = a.squared() - cc.doubled() - cc
    return less.squared() * (less * constant(r, 256)), cc.squared() * (less - cc)
