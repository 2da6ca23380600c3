"""Fp2 and affine Montgomery curves on Python integers, for deriving constants."""

from dataclasses import dataclass

from asmgen.curves import groups


@dataclass(frozen=True)
class Fp2:
    """re + im i, with i^2 = -1 modulo p = 3 mod 4."""

    p: int
    re: int
    im: int = 0

    def of(self, re: int, im: int = 0) -> "Fp2":
        return Fp2(self.p, re % self.p, im % self.p)

    def _lift(self, other: "Fp2 | int") -> "Fp2":
        return self.of(other) if isinstance(other, int) else other

    def __bool__(self) -> bool:
        return bool(self.re or self.im)

    def __neg__(self) -> "Fp2":
        return self.of(-self.re, -self.im)

    def __add__(self, other: "Fp2 | int") -> "Fp2":
        other = self._lift(other)
        return self.of(self.re + other.re, self.im + other.im)

    def __sub__(self, other: "Fp2 | int") -> "Fp2":
        return self + -other

    def __mul__(self, other: "Fp2 | int") -> "Fp2":
        b = self._lift(other)
        return self.of(self.re * b.re - self.im * b.im, self.re * b.im + self.im * b.re)

    def __truediv__(self, other: "Fp2 | int") -> "Fp2":
        b = self._lift(other)
        return self * self.of(b.re, -b.im) * pow(b.re**2 + b.im**2, -1, self.p)

    def __pow__(self, exponent: int) -> "Fp2":
        result = self.of(1)
        for bit in f"{exponent:b}":
            result = result * result * (self if bit == "1" else 1)
        return result

    def sqrt(self) -> "Fp2 | None":
        """The root whose real part is even, or whose imaginary part is if the real one is zero."""
        p = self.p
        modulus = pow(self.re**2 + self.im**2, (p + 1) // 4, p)
        for half in ((self.re + sign * modulus) * (p + 1) // 2 for sign in (1, -1)):
            part = pow(half, (p + 1) // 4, p)
            other = self.im * pow(2 * part, -1, p) if part else 0
            for root in (self.of(part, other), self.of(other, part)):
                if root * root == self:
                    return -root if (root.re or root.im) % 2 else root
        return None


@dataclass(frozen=True)
class Point(groups.Point):
    """A point of y^2 = x^3 + a x^2 + x; the neutral element has no coordinates."""

    a: Fp2
    xy: tuple[Fp2, Fp2] | None = None

    @staticmethod
    def above(a: Fp2, x: Fp2) -> "Point | None":
        y = (((x + a) * x + 1) * x).sqrt()
        return None if y is None else Point(a, (x, y))

    @property
    def x(self) -> Fp2:
        assert self.xy
        return self.xy[0]

    @property
    def y(self) -> Fp2:
        assert self.xy
        return self.xy[1]

    @property
    def neutral(self) -> "Point":
        return Point(self.a)

    def __neg__(self) -> "Point":
        return Point(self.a, self.xy and (self.x, -self.y))

    def __add__(self, other: "Point") -> "Point":
        if not self.xy or not other.xy:
            return self if self.xy else other
        if self == -other:
            return Point(self.a)
        if self == other:
            slope = ((self.x * 3 + self.a * 2) * self.x + 1) / (self.y * 2)
        else:
            slope = (other.y - self.y) / (other.x - self.x)
        x = slope * slope - self.a - self.x - other.x
        return Point(self.a, (x, slope * (self.x - x) - self.y))
