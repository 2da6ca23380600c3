"""The ladder of RFC 7748, and the twisted Edwards curves with a = -1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofs import Claim, Proof, Value, claim
from proofs.claims.ladders import Ladder


@dataclass(frozen=True)
class Curve(Ladder):
    above: int  # (A + 2) / 4 of the Montgomery form is above / below
    below: int = 1
    top: int = 0  # the bound on a word above each coordinate of an Edwards point, if they have one
    elements = 5
    given_back = 2

    def step(self, p: Proof, state: Sequence[Value], bit: int, after: Sequence[Value]) -> None:
        """RFC 7748's step, on two points that are held as x + z and x - z. The doubling's
        coordinates are both multiplied by `below`."""
        a, b, c, d, u = state
        plus, minus = (c, d) if bit else (a, b)
        aa, bb, da, cb = plus * plus, minus * minus, d * a, c * b
        e, total, difference = aa - bb, da + cb, da - cb
        scaled = bb * self.below if self.below > 1 else bb
        x2, z2 = aa * scaled, (scaled + e * self.above) * e
        x3, z3 = total * total, difference * difference * u
        for element, due in zip(after, (x2 + z2, x2 - z2, x3 + z3, x3 - z3, u), strict=False):
            p.congruent(element, due, self.prime)

    def bounds(self, is_scaled: bool = False) -> list[int]:
        """Of X, Y, Z, E and H, where T = E H."""
        tight = 2 ** (32 * self.words)
        loose = max(self.top, 1) * tight
        return [loose, loose, 4 * loose if is_scaled and self.top else loose, tight, loose]

    def point(self, p: Proof, is_scaled: bool = False) -> tuple[list[Value], list[Value]]:
        """Before the call and after it."""
        words = self.words + bool(self.top)
        before = [p.input("point", words, bound) for bound in self.bounds(is_scaled)]
        return before, [p.output("point", words) for _ in before]

    def becomes(
        self, p: Proof, after: Sequence[Value], *due: Value, is_scaled: bool = False
    ) -> None:
        for coordinate, formula, bound in zip(after, due, self.bounds(is_scaled), strict=True):
            p.congruent(coordinate, formula, self.prime)
            p.below(coordinate, bound)

    def doubling(self, function: str = "") -> Claim:
        @claim(function or f"{self.name}_double")
        def edwards_doubling(p: Proof) -> None:
            """Hisil, Wong, Carter and Dawson's, with the signs of E, F, G and H turned."""
            (x, y, z, *_), after = self.point(p)
            p.call("point")
            total, xx, yy = x + y, x * x, y * y
            h, g = xx + yy, xx - yy
            e, f = h - total * total, z * z * 2 + g
            self.becomes(p, after, f * e, h * g, f * g, e, h)

        return edwards_doubling

    def addition(self, sign: int = 1) -> Claim:
        @claim(f"{self.name}_{'add' if sign == 1 else 'subtract'}")
        def edwards_addition(p: Proof) -> None:
            """Theirs too, for an addend that is halved."""
            (x, y, z, e, h), after = self.point(p, is_scaled=True)
            plus, minus, product = (p.input("addend", self.words) for _ in range(3))
            p.call("point", "addend")
            plus, minus = (plus, minus)[::sign]
            a, b, c = (y - x) * minus, (y + x) * plus, h * e * product * sign
            e, f, g, h = b - a, z - c, z + c, b + a
            self.becomes(p, after, f * e, h * g, f * g, e, h)

        return edwards_addition

    def signed_look_up(self, entries: int, at: int, amount: int) -> Claim:
        """The table has two words of each part of an entry at a time. A negation exchanges the
        first two parts, and takes `amount` from word `at` of the third's complement."""
        n, cases = self.words, [(index, negate) for index in range(entries) for negate in (0, 1)]

        @claim(f"{self.name}_look_up", cases=range(len(cases)))
        def signed_entry(p: Proof, case: int) -> None:
            index, negate = cases[case]
            places = [
                (entry, part, first + k)
                for first in range(0, n, 2)
                for entry in range(entries)
                for k in (0, 1)
                for part in range(3)
            ]
            most = {(2, at): 2**32 - amount}
            table = {place: p.input("table", 1, most.get(place[1:], 2**32)) for place in places}
            plus, minus, product = (p.output("addend", n) for _ in range(3))
            p.call("addend", "table", p.secret(index), p.secret(-negate))
            due = [
                sum(table[index, part, k] * 2 ** (32 * k) for k in range(n)) for part in range(3)
            ]
            p.equal(plus, due[negate])
            p.equal(minus, due[1 - negate])
            p.congruent(product, due[2] * (1 - 2 * negate), self.prime)

        return signed_entry

    def fast(self, entries: int, at: int, amount: int) -> Iterator[Claim]:
        """What the key exchange's m4 folder has."""
        yield from (self.fused_ladder(), self.doubling(), self.addition())
        yield self.signed_look_up(entries, at, amount)
