"""Curves y^2 = x^3 - 3 x + b whose elements fill their words, in Montgomery's form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofs import Claim, Proof, Value, claim
from proofs.claims import fields
from proofs.claims.ladders import Ladder


@dataclass(frozen=True)
class Curve(Ladder):
    elements = given_back = 4

    def times(self, a: Value, b: Value) -> Value:
        return a * b * pow(2, -32 * self.words, self.prime)

    def _are(self, p: Proof, after: Sequence[Value], *due: Value) -> None:
        for element, formula in zip(after, due, strict=True):
            p.congruent(element, formula, self.prime)

    def field(self) -> Iterator[Claim]:
        prefix, n = f"{self.name}_fe", self.words
        for name in "add", "sub":
            yield fields.operation(prefix, name, self.prime, n, 32 * n, 2 ** (32 * n))

        @claim(f"{prefix}_mul", fields.TWO_INPUTS)
        def product(p: Proof) -> None:
            a, b, c = p.input("a", n), p.input("b", n), p.output("c", n)
            p.call("c", "a", "b")
            self._are(p, [c], self.times(a, b))

        @claim(f"{prefix}_sqr", fields.ONE_INPUT)
        def square(p: Proof) -> None:
            a, c = p.input("a", n), p.output("c", n)
            p.call("c", "a")
            self._are(p, [c], self.times(a, a))

        @claim(f"{prefix}_combine_packed", fields.TWO_INPUTS)
        def difference_of_multiples(p: Proof) -> None:
            a, b, c = p.input("a", n), p.input("b", n), p.output("c", n)
            f, g = p.word("f", below=256), p.word("g", below=256)
            p.call("c", "a", "b", f + 256 * g)
            self._are(p, [c], f * a - g * b)

        yield from (product, square, difference_of_multiples)

    def step(self, p: Proof, state: Sequence[Value], bit: int, after: Sequence[Value]) -> None:
        """Hamburg's, for points on one line with one Z. R is doubled, and Q becomes Q - R."""
        (r, q, m, y), times = state, self.times
        r, q = (q, r) if bit else (r, q)
        y_r, e = times(m, r) * 2 + y, q - r
        f, g, h = times(y_r, e), times(e, e), times(y_r, y_r)
        r, m, y = times(r, g), times(m, f), times(times(y, f), g)
        self._are(p, after, times(r, r) + y, times(h + m * 2, h), r - h - m, times(y, h))

    def _point(self, p: Proof) -> tuple[list[Value], list[Value]]:
        before = [p.input("point", self.words) for _ in "xyz"]
        return before, [p.output("point", self.words) for _ in "xyz"]

    def doubling(self, function: str = "double", early: int = 1) -> Claim:
        """Of the slope's factor 3, the code brings in `early` before the slope's products."""

        @claim(f"{self.name}_{function}")
        def jacobian_doubling(p: Proof) -> None:
            ((x, y, z), after), times = self._point(p), self.times
            p.call("point")
            zz, yy = times(z, z), times(y, y)
            m, s = times(x - zz, x + zz) * early, times(x, yy) * 4
            x = times(m, m) * (9 // early**2) - s * 2
            y_after = times((s - x) * (3 // early), m) - times(yy, yy) * 8
            self._are(p, after, x, y_after, times(y, z) * 2)

        return jacobian_doubling

    def addition(self) -> Claim:
        @claim(f"{self.name}_add")
        def mixed_addition(p: Proof) -> None:
            ((x, y, z), after), times = self._point(p), self.times
            u, v = (p.input("addend", self.words) for _ in "uv")
            ratio = p.output("ratio", self.words)
            p.call("point", "addend", "ratio")
            zz = times(z, z)
            h, r = times(u, zz) - x, times(times(z, zz), v) - y
            hh = times(h, h)
            cube, v = times(h, hh), times(x, hh)
            x = times(r, r) - cube - v * 2
            self._are(p, [*after, ratio], x, times(v - x, r) - times(y, cube), times(z, h), h)

        return mixed_addition
