"""The field of X448 and Ed448, the ladders, and the group laws."""

from collections.abc import Iterator

from proofs import Claim, Proof, Value, claim, dot
from proofs.claims import fields
from proofs.claims.curves import Curve

P, WORDS, MINUS_D = 2**448 - 2**224 - 1, 14, 39081
LIMBS = 17  # of the inversion's signed numbers
SQUARINGS = 1, 2, 3, 9, 18, 37, 111, 223  # in a row, as the root and the inversion ask for them
CURVE = Curve("curve448", P, 1 + MINUS_D, top=64)


@claim("fe448_tighten", fields.ONE_INPUT)
def reduction(p: Proof) -> None:
    a, c = p.input("a", WORDS + 1, below=2 ** (448 + 24)), p.output("c", WORDS)
    p.call("c", "a")
    p.congruent(c, a, P)


@claim("curve448_scale_z")
def scaling(p: Proof) -> None:
    (x, y, z, e, h), after = CURVE.point(p)
    factor = p.input("z", WORDS)
    p.call("point", "z")
    CURVE.becomes(p, after, x, y, z * factor, e, h, is_scaled=True)


@claim("curve448_transform")
def matrix_product(p: Proof) -> None:
    """Each sum gains the least multiple of p that clears its lowest limb, which is none if the limb
    is clear already."""
    weights = [2 ** (32 * k) for k in range(LIMBS)]
    limbs = [p.signed_input("pair", 32, range(-(2**31), 2**31)) for _ in range(2 * LIMBS)]
    after = [p.signed_output("pair", 32) for _ in limbs]
    rows = [[p.signed_input("matrix", 32, 2**30) for _ in "uv"] for _ in "xy"]
    p.call("pair", "matrix")
    x, y = dot(weights, limbs[0::2]), dot(weights, limbs[1::2])
    for k, (u, v) in enumerate(rows):
        lowest = (u * limbs[0] + v * limbs[1] + 2**31) % 2**32 - 2**31
        p.equal(dot(weights, after[k::2]) * 2**32, u * x + v * y + lowest * P)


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
    """The same section's, where z is its A and d is -MINUS_D."""
    (x1, y1, z), after = _projective(p)
    x2, y2 = p.input("x", WORDS), p.input("y", WORDS)
    p.call("point", "x", "y")
    b, c, d = z * z, x1 * x2, y1 * y2
    f, first, second = b + c * d * MINUS_D, x1 + y1, x2 + y2
    g, cross, difference = b * 2 - f, first * second - c - d, d - c
    x3, y3 = cross * z, difference * z
    for coordinate, formula in zip(after, (x3 * f, y3 * g, f * g), strict=True):
        p.congruent(coordinate, formula, P)


def claims() -> Iterator[tuple[str, Claim]]:
    field = *fields.on_whole_words("fe448", P, WORDS), fields.scale_add("fe448", P, WORDS)
    squarings, in_small = (fields.sqr_times("fe448", P, WORDS, SQUARINGS, s) for s in (False, True))
    small = fields.with_helpers(field, "fe448", "small448", "mul", "sqr", "scale_add", "sub")
    by_folder = {
        "crypto_dh/x448/m4": (
            *field,
            reduction,
            scaling,
            matrix_product,
            CURVE.addition(-1),
            *CURVE.fast(16, 7, 1),
        ),
        "crypto_sign/ed448/m4": (squarings,),
        "crypto_dh/x448/m4small": (*small, in_small, CURVE.ladder_step()),
        "crypto_sign/ed448/m4small": (
            *(projective_doubling, projective_addition),
            fields.look_up("ed448_look_up", 2 * WORDS, entries=8),
        ),
    }
    return ((folder, one) for folder, some in by_folder.items() for one in some)
