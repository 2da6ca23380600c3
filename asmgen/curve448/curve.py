"""The curves, in Python integers.

Ed448 is x^2 + y^2 = 1 + D x^2 y^2. The tuned code works on the twisted curve
-x^2 + y^2 = 1 + (D - 1) x^2 y^2, where an addition takes one multiplication fewer. A 4-isogeny maps
Ed448 onto the twisted curve's points of order L, and its dual maps those back, times four.
"""

from dataclasses import dataclass

P = 2**448 - 2**224 - 1
L = 2**446 - 13818066809895115352007386748515426880336692474882178609894547503885
D = -39081
TWISTED_D = D - 1
A24 = -D  # (A - 2) / 4 of the Montgomery curve

Point = tuple[int, int]


def divide(a: int, b: int) -> int:
    return a * pow(b, -1, P) % P


def _base() -> Point:
    """RFC 8032 gives y, and x is the even root. Its image y^2 / x^2 is X448's base point."""
    y = int(
        "693f46716eb6bc248876203756c9c7624bea73736ca3984087789c1e"
        "05a0c2d73ad3ff1ce67c39c4fdbd132c4ed7c8ad9808795bf230fa14",
        16,
    )
    x = pow(divide(y * y - 1, D * y * y - 1), (P + 1) // 4, P)
    assert divide(y * y, x * x) == 5
    return P - x if x % 2 else x, y


BASE = _base()


def to_twisted(point: Point) -> Point:
    x, y = point
    return divide(2 * x * y, y * y - x * x), divide(y * y + x * x, 2 - y * y - x * x)


def negate(point: Point) -> Point:
    return -point[0] % P, point[1]


@dataclass(frozen=True)
class Curve:
    """a x^2 + y^2 = 1 + d x^2 y^2"""

    a: int
    d: int

    def add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2) = first, second
        t = self.d * x1 * x2 * y1 * y2 % P
        return divide(x1 * y2 + y1 * x2, 1 + t), divide(y1 * y2 - self.a * x1 * x2, 1 - t)

    def times(self, scalar: int, point: Point) -> Point:
        result = (0, 1)
        for bit in f"{scalar:b}":
            result = self.add(result, result)
            result = self.add(result, point) if bit == "1" else result
        return result


ED448, TWISTED = Curve(1, D), Curve(-1, TWISTED_D)
