"""Affine group laws on Python integers, for deriving tables."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self


class Point(ABC):
    @property
    @abstractmethod
    def neutral(self) -> Self: ...

    @abstractmethod
    def __neg__(self) -> Self: ...

    @abstractmethod
    def __add__(self, other: Self) -> Self: ...

    def __sub__(self, other: Self) -> Self:
        return self + -other

    def __rmul__(self, scalar: int) -> Self:
        result, addend = self.neutral, self if scalar >= 0 else -self
        for bit in f"{abs(scalar):b}":
            result += result
            if bit == "1":
                result += addend
        return result


@dataclass(frozen=True)
class Edwards(Point):
    """A point of a x^2 + y^2 = 1 + d x^2 y^2, modulo p."""

    p: int
    a: int
    d: int
    x: int
    y: int

    def __post_init__(self) -> None:
        xx, yy = self.x**2, self.y**2
        assert (self.a * xx + yy - 1 - self.d * xx * yy) % self.p == 0

    @property
    def neutral(self) -> Self:
        return replace(self, x=0, y=1)

    def __neg__(self) -> Self:
        return replace(self, x=-self.x % self.p)

    def __add__(self, other: Self) -> Self:
        p, xx, yy = self.p, self.x * other.x, self.y * other.y
        t = self.d * xx * yy % p
        inverse = pow(1 - t * t, -1, p)
        x = (self.x * other.y + self.y * other.x) * (1 - t)
        return replace(self, x=x * inverse % p, y=(yy - self.a * xx) * (1 + t) * inverse % p)

    def twisted(self) -> Self:
        """Its image on a curve with a = -1, where additions are cheapest. From a = 1, that is under
        an isogeny of degree 4, whose dual takes the image to four times the point."""
        if self.a == -1:
            return self
        p, xx, yy = self.p, self.x**2, self.y**2
        x, y = 2 * self.x * self.y * pow(yy - xx, -1, p), (yy + xx) * pow(2 - yy - xx, -1, p)
        return replace(self, a=-1, d=self.d - 1, x=x % p, y=y % p)


@dataclass(frozen=True)
class Weierstrass(Point):
    """A point of y^2 = x^3 - 3 x + b, modulo p. The neutral element has no coordinates."""

    p: int
    xy: tuple[int, int] | None

    @property
    def coordinates(self) -> tuple[int, int]:
        assert self.xy
        return self.xy

    @property
    def b(self) -> int:
        x, y = self.coordinates
        return (y * y - x**3 + 3 * x) % self.p

    @property
    def neutral(self) -> Self:
        return replace(self, xy=None)

    def __neg__(self) -> Self:
        return replace(self, xy=self.xy and (self.xy[0], -self.xy[1] % self.p))

    def __add__(self, other: Self) -> Self:
        if not self.xy or not other.xy:
            return self if self.xy else other
        if self == -other:
            return self.neutral
        (x1, y1), (x2, y2), p = self.xy, other.xy, self.p
        rise, run = (3 * x1**2 - 3, 2 * y1) if self == other else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, p)
        x = (slope**2 - x1 - x2) % p
        return replace(self, xy=(x, (slope * (x1 - x) - y1) % p))
