"""RSA's table look-up and its linear combination."""

from collections.abc import Iterator

from proofs import Claim, Proof, claim
from proofs.claims import fields


def _combination(bits: int) -> Claim:
    @claim(f"rsa{bits}_combine", ("b=r",), cases=(4, bits // 64))
    def sum_of_multiples(p: Proof, words: int) -> None:
        r, b, low = p.input("r", words), p.input("b", words), p.output("r", words)
        f, g, c = (p.word(name, below=2**31) for name in "fgc")
        high = p.call("r", f, "b", g, words, c)
        p.equal(low + high * 2 ** (32 * words), f * r + g * b + c)

    return sum_of_multiples


def claims() -> Iterator[tuple[str, Claim]]:
    for bits in (1024, 2048, 3072):
        for one in (fields.look_up(f"rsa{bits}_look_up", bits // 64 + 1), _combination(bits)):
            yield f"crypto_kem/rsa{bits}-oaep/m4", one
