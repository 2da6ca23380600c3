"""X25519, NUMS256, Ted379 and NUMS384."""

from collections.abc import Iterator
from functools import partial

from proofs import Claim, Proof, Value, claim
from proofs.claims import fields

# The prime, and (A + 2) / 4 of the Montgomery form as a fraction. That is a / (a - d).
CURVES = {
    "x25519": (2**255 - 19, 121666, 1),
    "nums256": (2**256 - 189, 1, 1 + 15342),
    "ted379": (2**379 - 19, 1, 1 + 143305),
    "nums384": (2**384 - 317, 1, 1 + 11556),
}


def _doubling(above: int, below: int, aa: Value, bb: Value) -> tuple[Value, Value]:
    """(AA BB : E (BB + E above / below)), with both coordinates multiplied by `below`."""
    e, scaled = aa - bb, bb * below if below > 1 else bb
    return aa * scaled, (scaled + e * above) * e


def _addition(name: str, prime: int, words: int) -> Claim:
    """Hisil, Wong, Carter and Dawson's, for a = -1 and an entry that is halved."""

    @claim(f"{name}_add_entry", cases=(0, 1))
    def edwards_addition(p: Proof, subtracts: int) -> None:
        x, y, z, t = (p.input("point", words) for _ in range(4))
        plus, minus, product = (p.input("entry", words) for _ in range(3))
        after = [p.output("point", words) for _ in range(4)]
        p.call("point", "entry", p.secret(-subtracts))
        plus, minus = (minus, plus) if subtracts else (plus, minus)
        a, b, c = minus * (y - x), plus * (y + x), product * t * (-1 if subtracts else 1)
        e, f, g, h = b - a, z - c, z + c, b + a
        for coordinate, due in zip(after, (e * f, g * h, f * g, e * h), strict=True):
            p.congruent(coordinate, due, prime)

    return edwards_addition


def claims() -> Iterator[tuple[str, Claim]]:
    for name, (prime, above, below) in CURVES.items():
        words = -(-prime.bit_length() // 32)
        for one in (
            *fields.on_whole_words(f"{name}_fe", prime, words),
            fields.ladder(f"{name}_ladder_steps", prime, partial(_doubling, above, below), 2),
            _addition(name, prime, words),
            fields.look_up(f"{name}_look_up", 3 * words),
        ):
            yield f"crypto_dh/{name}/m4", one
