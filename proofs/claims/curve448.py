"""The field of X448 and Ed448, the ladders, and the group laws."""

from collections.abc import Iterator, Sequence

from proofs import Claim, Proof, Value, claim
from proofs.claims import fields

P, WORDS, A24 = 2**448 - 2**224 - 1, 14, 39081
TIGHT, LOOSE = 2**448, 64 * 2**448
POINT = LOOSE, LOOSE, LOOSE, TIGHT, LOOSE  # the bounds of X, Y, Z, E and H, where T = E H
SCALED = LOOSE, LOOSE, 4 * LOOSE, TIGHT, LOOSE
TWO_POINTS = "first", "first", "second", "second"  # the buffers of x2, z2, x3 and z3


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


# The small folders


@claim("x448_ladder_step", cases=(0, 1))
def small_ladder_step(p: Proof, bit: int) -> None:
    x2, z2, x3, z3 = (p.input(name, WORDS) for name in TWO_POINTS)
    u, after = p.input("u", WORDS), [p.output(name, WORDS) for name in TWO_POINTS]
    p.call("first", "second", "u", p.secret(bit))
    a, b, c, d = x2 + z2, x2 - z2, x3 + z3, x3 - z3
    plus, minus = (c, d) if bit else (a, b)
    da, cb = d * a, c * b
    total, difference = da + cb, da - cb
    due = *_doubling(plus * plus, minus * minus), total * total, difference * difference * u
    for coordinate, formula in zip(after, due, strict=True):
        p.congruent(coordinate, formula, P)


def _projective(p: Proof) -> tuple[list[Value], list[Value]]:
    return [p.input("point", WORDS) for _ in "xyz"], [p.output("point", WORDS) for _ in "xyz"]


@claim("ed448_double")
def projective_doubling(p: Proof) -> None:
    """RFC 8032, section 5.2.4, with the sign of J turned."""
    (x, y, z), after = _projective(p)
    p.call("point")
    total, c, d = x + y, x * x, y * y
    e = c + d
    j, twice_xy, difference = z * z * 2 - e, total * total - e, d - c
    for coordinate, formula in zip(after, (twice_xy * j, difference * e, j * e), strict=True):
        p.congruent(coordinate, formula, P)


@claim("ed448_add")
def projective_addition(p: Proof) -> None:
    """The same section's, where z is its A and d is -A24."""
    (x1, y1, z), after = _projective(p)
    x2, y2 = p.input("x", WORDS), p.input("y", WORDS)
    p.call("point", "x", "y")
    b, c, d = z * z, x1 * x2, y1 * y2
    f, first, second = b + c * d * A24, x1 + y1, x2 + y2
    g, cross, difference = b * 2 - f, first * second - c - d, d - c
    x3, y3 = cross * z, difference * z
    for coordinate, formula in zip(after, (x3 * f, y3 * g, f * g), strict=True):
        p.congruent(coordinate, formula, P)


def claims() -> Iterator[tuple[str, Claim]]:
    field = *fields.on_whole_words("fe448", P, WORDS), square, multiple_and_sum
    by_folder = {
        "crypto_dh/x448/m4": (
            *(*field, reduction, fields.swap("fe448_swap", WORDS)),
            *(edwards_doubling, scaling),
            *(_addition("curve448_add", 1), _addition("curve448_subtract", -1)),
            fields.ladder("x448_ladder_steps", P, _doubling, 4),
        ),
        "crypto_sign/ed448/m4": (two_squarings,),
        "crypto_dh/x448/m4small": (*field, two_squarings, small_ladder_step),
        "crypto_sign/ed448/m4small": (
            *(projective_doubling, projective_addition),
            fields.look_up("ed448_look_up", 2 * WORDS, entries=8),
        ),
    }
    return ((folder, one) for folder, some in by_folder.items() for one in some)
