"""FIPS 204, but for the transforms. Bytes may be unaligned."""

from collections.abc import Iterator
from dataclasses import dataclass

from proofs import Claim, Proof, Value, claim, dot
from proofs.claims import lattices, sampling
from proofs.claims.lattices import ML_DSA
from proofs.claims.mlkem import Number

N, Q, D = ML_DSA.n, ML_DSA.q, 13
SAMPLER = sampling.Sampler(Q, stride=24, bits=32)
TRANSFORMED = lattices.DSA_FORWARD[1]


def _most(terms: int, left: int) -> int:
    """That Montgomery's reduction leaves of so many products."""
    return (terms * left * TRANSFORMED >> 32) + Q // 2 + 2


TERM = _most(1, TRANSFORMED)  # the inverse transform takes a sum of l + 1 of these


@dataclass(frozen=True)
class Set:
    """Table 1."""

    columns: int  # l
    eta: int
    gamma1: int
    gamma2: int


SETS = {
    44: Set(4, 2, 2**17, (Q - 1) // 88),
    65: Set(5, 4, 2**19, (Q - 1) // 32),
    87: Set(7, 2, 2**19, (Q - 1) // 32),
}


def centred(r: Number, alpha: int) -> Number:
    """r mod± alpha, for an even alpha."""
    return (r + (alpha // 2 - 1)) % alpha - (alpha // 2 - 1)


def power2round(r: Number) -> tuple[Number, Number]:
    """Algorithm 35."""
    r0 = centred(r % Q, 2**D)
    return (r % Q - r0) // 2**D, r0


def decompose(r: Number, gamma2: int) -> tuple[Number, Number]:
    """Algorithm 36. r - r0 is q - 1 at most."""
    r = r % Q
    r0 = centred(r, 2 * gamma2)
    is_last = r - r0 > Q - 2
    return (r - r0 - is_last * (Q - 1)) // (2 * gamma2), r0 - is_last


def _inputs(p: Proof, name: str, magnitude: int | range) -> list[Value]:
    return [p.signed_input(name, 32, magnitude) for _ in range(N)]


def _outputs(p: Proof, name: str) -> list[Value]:
    return [p.signed_output(name, 32) for _ in range(N)]


def _unpacking(function: str, bits: int, b: int, scale: int = 1) -> Claim:
    @claim(function)
    def bit_unpacking(p: Proof) -> None:
        """Algorithm 19."""
        p.unaligned("bytes")
        for x, field in zip(_outputs(p, "f"), p.input_fields("bytes", bits, N), strict=True):
            p.equal(x, b - field * scale)
        p.call("f", "bytes")

    return bit_unpacking


def _packing(function: str, bits: int, b: int | None) -> Claim:
    @claim(function)
    def bit_packing(p: Proof) -> None:
        """Algorithm 17, or without b algorithm 16."""
        p.unaligned("bytes")
        f = _inputs(p, "f", range(2**bits) if b is None else range(b + 1 - 2**bits, b + 1))
        for x, field in zip(f, p.output_fields("bytes", bits, N), strict=True):
            p.equal(field, x if b is None else b - x)
        p.call("f", "bytes")

    return bit_packing


def _rounding(function: str) -> Claim:
    @claim(function)
    def rounding_to_a_power_of_two(p: Proof) -> None:
        """Of any a and b whose sum is within q of zero."""
        p.unaligned("t1", "t0")
        fields = p.output_fields("t1", 10, N), p.output_fields("t0", D, N)
        for high, low in zip(*fields, strict=True):
            t = p.word("t + q - 1", below=2 * Q - 1) - (Q - 1)
            p.put("a", t - p.input("b", 1))
            t1, t0 = power2round(t)
            p.equal(high, t1)
            p.equal(low, 2 ** (D - 1) - t0)
        p.call("a", "b", "t1", "t0")

    return rounding_to_a_power_of_two


def _decomposition(function: str, gamma2: int) -> Claim:
    @claim(function)
    def decomposition(p: Proof) -> None:
        p.unaligned("w1")
        highs = p.output_fields("w1", ((Q - 1) // (2 * gamma2) - 1).bit_length(), N)
        for w, high, low in zip(_inputs(p, "w", Q - 1), highs, _outputs(p, "w"), strict=True):
            w1, w0 = decompose(w, gamma2)
            p.equal(high, w1)
            p.equal(low, w0)
        p.call("w", "w1")

    return decomposition


def _checked_sum(function: str) -> Claim:
    @claim(function, cases=(2**22, -(2**22), 2**12, -(2**12)))
    def sum_and_norm(p: Proof, scale: int) -> None:
        """For f = a + 2^10 b, whose parts are below 2^9, and for any limit below q."""
        most, count = p.word("most", below=Q), []
        for before, after in zip(_inputs(p, "sum", Q), _outputs(p, "sum"), strict=True):
            a, b = (p.word(f"{name} + 511", below=1023) - 511 for name in "ab")
            p.put("f", a + b * 2**10)
            p.equal(after, before + (a if abs(scale) == 2**22 else b) * (scale // abs(scale)))
            count += [after > most, after < -most]
        p.equal(p.call("sum", "f", scale, most), dot([1] * len(count), count))

    return sum_and_norm


def _products(function: str, terms: int, left: int) -> Claim:
    @claim(function, aliases=("c=a", "c=b"))
    def sum_of_products(p: Proof) -> None:
        """Algorithms 45 and 48, divided by 2^32. The inverse transform makes up for that."""
        pairs = [(_inputs(p, "a", left), _inputs(p, "b", TRANSFORMED)) for _ in range(terms)]
        p.unaligned("a")
        for k, c in enumerate(_outputs(p, "c")):
            p.congruent(c * 2**32, sum(a[k] * b[k] for a, b in pairs), Q)
            p.magnitude(c, _most(terms, left))
        p.call("c", "a", "b")

    return sum_of_products


def _sampled_products(function: str, columns: int) -> Claim:
    @claim(function, cases=sampling.exits(sampling.TURNS))
    def products_as_they_are_sampled(p: Proof, way: sampling.Exit) -> None:
        def take(candidate: Value, index: Value, accepted: Value) -> None:
            factor = p.loads("f", index, 32, TRANSFORMED, when=accepted)
            before = p.loads("sum", index, 32, columns * TERM, when=accepted)
            term = p.stores("sum", index, 32, when=accepted) - before
            p.congruent(term * 2**32, candidate * factor, Q)
            p.magnitude(term, TERM)

        (start, end), total = SAMPLER.sample(p, way, take), p.address("sum")
        reached = p.call(total + start * 4, total + N * 4, "lanes", p.address("f") + start * 4)
        p.equal(reached, total + end * 4)

    return products_as_they_are_sampled


def claims() -> Iterator[tuple[str, Claim]]:
    for size, s in SETS.items():
        name, small, z = f"mldsa{size}", (2 * s.eta).bit_length(), s.gamma1.bit_length()
        for one in (
            SAMPLER.into_memory(f"{name}_sample_lanes", range(1, sampling.TURNS + 1)),
            _sampled_products(f"{name}_add_sampled", s.columns),
            _products(f"{name}_multiply", 1, TRANSFORMED),
            _products(f"{name}_inner_product", s.columns, Q),
            _products(f"{name}_row_product", s.columns + 1, Q),
            _unpacking(f"{name}_unpack_small", small, s.eta),
            _unpacking(f"{name}_unpack_t0", D, 2 ** (D - 1)),
            _unpacking(f"{name}_unpack_t1", 10, 0, scale=2**D),
            _unpacking(f"{name}_unpack_z", z, s.gamma1),
            _packing(f"{name}_pack_fields", small, None),
            _packing(f"{name}_pack_z", z, s.gamma1),
            _rounding(f"{name}_power2round"),
            _decomposition(f"{name}_decompose", s.gamma2),
            _checked_sum(f"{name}_add_checked"),
        ):
            yield f"crypto_sign/ml-dsa-{size}/m4", one
