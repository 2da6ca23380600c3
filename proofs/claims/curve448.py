"""The field of X448 and Ed448, the ladder, and the group law of the twisted curve."""

from collections.abc import Iterator, Sequence

from proofs import Claim, Proof, Value, claim
from proofs.claims import fields

P, WORDS, A24 = 2**448 - 2**224 - 1, 14, 39081
TIGHT, LOOSE = 2**448, 64 * 2**448
POINT = LOOSE, LOOSE, LOOSE, TIGHT, LOOSE  # the bounds of X, Y, Z, E and H, where T = E H
SCALED = LOOSE, LOOSE, 4 * LOOSE, TIGHT, LOOSE


@claim("fe448_sqr", fields.ONE_INPUT)
def square(p: Proof) -> None:
    a, c = p.input("a", WORDS), p.output("c", WORDS)
    p.call("c", "a")
    p.congruent(c, a * a, P)


@claim("fe448_scale_add", fields.TWO_INPUTS)
def multiple_and_sum(p: Proof) -> None:
    a, b, c = p.input("a", WORDS), p.input("b", WORDS), p.output("c", WORDS)
    factor = p.word("factor", below=2**24)
    p.call("c", "a", "b", factor)
    p.congruent(c, a * factor + b, P)


@claim("fe448_tighten", fields.ONE_INPUT)
def reduction(p: Proof) -> None:
    a, c = p.input("a", WORDS + 1, below=2**24 * TIGHT), p.output("c", WORDS)
    p.call("c", "a")
    p.congruent(c, a, P)


@claim("fe448_sqr_times", fields.ONE_INPUT)
def two_squarings(p: Proof) -> None:
    a, c = p.input("a", WORDS), p.output("c", WORDS)
    p.call("c", "a", 2)
    once = a * a
    p.congruent(c, once * once, P)


def _doubling(aa: Value, bb: Value) -> tuple[Value, Value]:
    e = aa - bb
    return aa * bb, (aa + A24 * e) * e


def _point(p: Proof, bounds: Sequence[int] = POINT) -> tuple[list[Value], list[Value]]:
    before = [p.input("point", WORDS + 1, bound) for bound in bounds]
    return before, [p.output("point", WORDS + 1) for _ in POINT]


def _becomes(p: Proof, after: Sequence[Value], *due: Value, bounds: Sequence[int] = POINT) -> None:
    for coordinate, formula, bound in zip(after, due, bounds, strict=True):
        p.congruent(coordinate, formula, P)
        p.below(coordinate, bound)


@claim("curve448_double")
def edwards_doubling(p: Proof) -> None:
    """Hisil, Wong, Carter and Dawson's for a = -1, with the signs of E, F, G and H turned."""
    (x, y, z, *_), after = _point(p)
    p.call("point")
    total, xx, yy = x + y, x * x, y * y
    h, g = xx + yy, xx - yy
    e, f = h - total * total, z * z * 2 + g
    _becomes(p, after, f * e, h * g, f * g, e, h)


def _addition(function: str, sign: int) -> Claim:
    @claim(function)
    def edwards_addition(p: Proof) -> None:
        (x, y, z, e, h), after = _point(p, SCALED)
        plus, minus, product = (p.input("addend", WORDS) for _ in range(3))
        p.call("point", "addend")
        plus, minus = (plus, minus)[::sign]
        a, b, c = (y - x) * minus, (y + x) * plus, h * e * product * sign
        e, f, g, h = b - a, z - c, z + c, b + a
        _becomes(p, after, f * e, h * g, f * g, e, h)

    return edwards_addition


@claim("curve448_scale_z")
def scaling(p: Proof) -> None:
    (x, y, z, e, h), after = _point(p)
    factor = p.input("z", WORDS)
    p.call("point", "z")
    _becomes(p, after, x, y, z * factor, e, h, bounds=SCALED)


def claims() -> Iterator[tuple[str, Claim]]:
    for one in (
        *fields.on_whole_words("fe448", P, WORDS),
        *(square, multiple_and_sum, reduction, fields.swap("fe448_swap", WORDS)),
        *(edwards_doubling, scaling),
        *(_addition("curve448_add", 1), _addition("curve448_subtract", -1)),
        fields.ladder("x448_ladder_steps", P, _doubling, 4),
    ):
        yield "crypto_dh/x448/m4", one
    yield "crypto_sign/ed448/m4", two_squarings
