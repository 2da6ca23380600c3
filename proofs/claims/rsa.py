"""The kernels of rsa_kernels.h."""

from collections.abc import Iterator

from proofs import Claim, Proof, claim
from proofs.claims import fields

W = 2**32


def steps(function: str, n: int, squarings: int, aliases: tuple[str, ...] = ()) -> Claim:
    """Modulo f W - 1, of which the modulus is a factor."""

    @claim(function, aliases)
    def montgomery_steps(p: Proof) -> None:
        x, y, result = p.input("x", n + 1), p.input("y", n + 1), p.output("x", n + 1)
        modulus = p.input("f", n, below=(W - 1) * W ** (n - 1) + 1) * W - 1
        p.allow(50 * (squarings + 1) * (n + 2) ** 2)
        p.call("x", "y", "f", squarings)
        for _ in range(squarings):
            x = p.divided(x * x, n + 2, modulus)
        p.divided(x * y, n + 2, modulus, result)

    return montgomery_steps


def _combination(bits: int) -> Claim:
    @claim(f"rsa{bits}_combine", ("b=r",), cases=(4, bits // 64, bits // 32))
    def sum_of_multiples(p: Proof, words: int) -> None:
        r, b, low = p.input("r", words), p.input("b", words), p.output("r", words)
        f, g, c = map(p.word, "fgc")
        high = p.call("r", f, "b", g, words, c)
        p.congruent(low + high * W**words, f * r + g * b + c, W ** (words + 1))

    return sum_of_multiples


def _accumulation(bits: int) -> Claim:
    @claim(f"rsa{bits}_add_product", cases=(4, bits // 64 + 4, bits // 32 + 4))
    def sum_with_a_product(p: Proof, words: int) -> None:
        t, a, b = p.input("t", words), p.input("a", 4), p.input("b", words)
        p.congruent(p.output("t", words), t + a * b, W**words)
        p.call("t", "a", "b", words)

    return sum_with_a_product


def claims() -> Iterator[tuple[str, Claim]]:
    """With the numbers of squarings that rsa_powers.c asks for."""
    folders = [(bits, "m4") for bits in (3072, 2048, 1024)] + [(2048, "m4small"), (3072, "m4small")]
    for bits, implementation in folders:
        name, half = f"rsa{bits}", bits // 64
        for one in (
            steps(f"{name}_whole_step", 2 * half, 16),
            steps(f"{name}_half_step", half, 0, ("y=x",)),
            steps(f"{name}_half_step", half, 4),
            steps(f"{name}_half_step", half, 8),
            fields.look_up(f"{name}_look_up", half + 1),
            _combination(bits),
            _accumulation(bits),
        ):
            yield f"crypto_kem/rsa{bits}-oaep/{implementation}", one
