"""X25519, NUMS256, Ted379 and NUMS384."""

from collections.abc import Iterator

from proofs import Claim
from proofs.claims import fields
from proofs.claims.curves import Curve

# (A + 2) / 4 of the Montgomery form is a / (a - d).
CURVES = (
    Curve("x25519", 2**255 - 19, 121666),
    Curve("nums256", 2**256 - 189, 1, 1 + 15342),
    Curve("ted379", 2**379 - 19, 1, 1 + 143305),
    Curve("nums384", 2**384 - 317, 1, 1 + 11556),
)


def claims() -> Iterator[tuple[str, Claim]]:
    for curve in CURVES:
        wrap = 2 ** (32 * curve.words) % curve.prime
        field = fields.on_whole_words(f"{curve.name}_fe", curve.prime, curve.words)
        for one in (*field, *curve.fast(16, 0, wrap - 1)):
            yield f"crypto_dh/{curve.name}/m4", one
