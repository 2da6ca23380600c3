"""X25519, NUMS256, Ted379 and NUMS384."""

from collections.abc import Iterator

from proofs import Claim
from proofs.claims import fields
from proofs.claims.curves import Curve

# (A + 2) / 4 of the Montgomery form is a / (a - d).
X25519 = Curve("x25519", 2**255 - 19, 121666)
CURVES = (
    X25519,
    Curve("nums256", 2**256 - 189, 1, 1 + 15342),
    Curve("ted379", 2**379 - 19, 1, 1 + 143305),
    Curve("nums384", 2**384 - 317, 1, 1 + 11556),
)
SQUARINGS = 1, 2, 3, 7, 15, 31, 62, 125  # in a row, as curve25519_root.c asks for them


def claims() -> Iterator[tuple[str, Claim]]:
    for curve in CURVES:
        wrap = 2 ** (32 * curve.words) % curve.prime
        field = fields.on_whole_words(f"{curve.name}_fe", curve.prime, curve.words)
        for one in (*field, *curve.fast(8 if curve is X25519 else 16, 0, wrap - 1)):
            yield f"crypto_dh/{curve.name}/m4", one
    field_of = "x25519_fe", X25519.prime, X25519.words
    look_up = fields.look_up("x25519_read_entry", 24, 8)
    squarings, in_small = (fields.sqr_times(*field_of, SQUARINGS, small) for small in (False, True))
    whole = *fields.on_whole_words(*field_of), fields.scale_add(*field_of), in_small
    small = fields.with_helpers(whole, "x25519_fe", "small25519", "mul", "sqr", "scale_add", "sub")
    by_folder = {
        "crypto_dh/x25519/m4small": (*small, X25519.ladder_step()),
        "crypto_sign/ed25519/m4": (
            squarings,
            X25519.doubling("x25519_double_fused"),
            X25519.addition(-1),
        ),
        "crypto_sign/ed25519/m4small": (X25519.doubling(), X25519.addition(), look_up),
    }
    yield from ((folder, one) for folder, some in by_folder.items() for one in some)
