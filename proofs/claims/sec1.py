"""The prime curves. P-521's elements are any numbers below 2^523."""

from collections.abc import Iterator

from proofs import Claim, Proof, claim
from proofs.claims import fields
from proofs.claims.prime_curves import Curve

P, WORDS, BITS = 2**521 - 1, 17, 523
P256 = Curve("p256", 2**256 - 2**224 + 2**192 + 2**96 - 1)
P384 = Curve("p384", 2**384 - 2**128 - 2**96 + 2**32 - 1)
PRODUCT = 2**522 + 2**516


@claim("fe521_sqr", fields.ONE_INPUT)
def square(p: Proof) -> None:
    a, c = p.input("a", WORDS, 2**BITS), p.output("c", WORDS)
    p.call("c", "a")
    p.congruent(c, a * a, P)
    p.below(c, PRODUCT)


@claim("fe521_combine_packed", fields.TWO_INPUTS)
def difference_of_multiples(p: Proof) -> None:
    a, b, c = p.input("a", WORDS, 2**BITS), p.input("b", WORDS, 2**BITS), p.output("c", WORDS)
    f, g = p.word("f", below=256), p.word("g", below=256)
    p.call("c", "a", "b", f + 256 * g)
    p.congruent(c, f * a - g * b, P)
    p.below(c, 2**BITS)


def claims() -> Iterator[tuple[str, Claim]]:
    results = {"mul": PRODUCT, "add": 2**522, "sub": 2**BITS}
    basic = (
        fields.operation("fe521", name, P, WORDS, BITS, most) for name, most in results.items()
    )
    for one in (*basic, square, difference_of_multiples, fields.look_up("p521_look_up", 2 * WORDS)):
        yield "crypto_dh/p521/m4", one
    for curve in P256, P384:
        look_up = fields.look_up(f"{curve.name}_look_up", 2 * curve.words)
        for one in (*curve.field(), curve.addition(), curve.fused_ladder(), look_up):
            yield f"crypto_dh/{curve.name}/m4", one
        yield f"crypto_sign/ecdsa-{curve.name}/m4", curve.doubling("double_fused", early=3)
    look_up = fields.look_up("p256_look_up", 2 * P256.words, entries=8)
    helpers = "mul", "sqr", "add", "sub", "combine_packed"
    small = fields.with_helpers(P256.field(), "p256_fe", "small256", *helpers)
    for one in (*small, P256.addition(), P256.doubling(), P256.ladder_step(), look_up):
        yield "crypto_dh/p256/m4small", one
