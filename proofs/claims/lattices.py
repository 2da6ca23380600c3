"""The number-theoretic transforms, as matrices modulo q, with the magnitudes that they state."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from proofs import Claim, Proof, claim, dot


@dataclass(frozen=True)
class Ring:
    """Polynomials modulo x^n + 1. The transform gives their remainders by `factors` polynomials
    x^(n / factors) - root^(2 k + 1), in the order of k with its bits reversed."""

    n: int
    q: int
    root: int
    factors: int
    bits: int  # of a coefficient in memory
    # The last layer on pairs of halfwords leaves the middle two of every four values exchanged.
    position: Callable[[int], int] = lambda index: index

    def gamma(self, block: int) -> int:
        reverse = int(f"{block:0{self.factors.bit_length() - 1}b}"[::-1], 2)
        return pow(self.root, 2 * reverse + 1, self.q)


def _exchanged(index: int) -> int:
    return index ^ 3 if index % 4 in (1, 2) else index


ML_KEM = Ring(256, 3329, 17, 128, 16)
ML_DSA = Ring(256, 8380417, 1753, 256, 32)

# The most that goes into a transform, and the most that comes out.
RING_LWE = {
    Ring(256, 7681, 62, 256, 16, _exchanged): ((3890, 23040), (4080, 30720)),
    Ring(512, 12289, 49, 512, 16, _exchanged): ((6197, 30720), (6528, 24576)),
}
KEM_FORWARD, KEM_INVERSE_OUT = (3329, 14977), 13312
KEM_INVERSE_IN = {512: (3408, 1743), 768: (5112, 1781), 1024: (6816, 1820)}  # m4stack, then m4
DSA_FORWARD = 8380417, 42082410
DSA_INVERSE = {44: (23012680, 4567211), 65: (27615216, 4639337), 87: (36820288, 4783587)}


def forward(function: str, ring: Ring, given: int, left: int) -> Claim:
    @claim(function)
    def transform(p: Proof) -> None:
        f = [p.signed_input("f", ring.bits, given) for _ in range(ring.n)]
        out = [p.signed_output("f", ring.bits) for _ in range(ring.n)]
        p.call("f")
        width = ring.n // ring.factors
        for index in range(ring.n):
            gamma = ring.gamma(index // width)
            powers = (pow(gamma, k, ring.q) for k in range(ring.factors))
            p.congruent(out[ring.position(index)], dot(powers, f[index % width :: width]), ring.q)
            p.magnitude(out[index], left)

    return transform


def inverse(function: str, ring: Ring, given: int, left: int, scale: int = 1) -> Claim:
    @claim(function)
    def inverse_transform(p: Proof) -> None:
        held = [p.signed_input("f", ring.bits, given) for _ in range(ring.n)]
        out = [p.signed_output("f", ring.bits) for _ in range(ring.n)]
        p.call("f")
        values, width = [held[ring.position(k)] for k in range(ring.n)], ring.n // ring.factors
        inverses = [pow(ring.gamma(block), -1, ring.q) for block in range(ring.factors)]
        for index, coefficient in enumerate(out):
            weights = (scale * pow(one, index // width, ring.q) for one in inverses)
            p.congruent(
                coefficient * ring.factors, dot(weights, values[index % width :: width]), ring.q
            )
            p.magnitude(coefficient, left)

    return inverse_transform


def claims() -> Iterator[tuple[str, Claim]]:
    for ring, (there, back) in RING_LWE.items():
        folder = f"crypto_kem/rlwe{ring.n}/m4"
        yield folder, forward("rlwe_ntt", ring, *there)
        yield folder, inverse("rlwe_inverse_ntt", ring, *back)
    for size, limits in KEM_INVERSE_IN.items():
        scheme, prefix = f"crypto_kem/ml-kem-{size}", f"mlkem{size}"
        yield f"{scheme}/m4", forward(f"{prefix}_ntt", ML_KEM, *KEM_FORWARD)
        for name, given in zip(("m4stack", "m4"), limits, strict=True):
            yield (
                f"{scheme}/{name}",
                inverse(f"{prefix}_inverse_ntt", ML_KEM, given, KEM_INVERSE_OUT),
            )
    for size, limits in DSA_INVERSE.items():
        folder = f"crypto_sign/ml-dsa-{size}/m4"
        yield folder, forward(f"mldsa{size}_ntt", ML_DSA, *DSA_FORWARD)
        # It also undoes the division by 2^32 of the products before it.
        yield folder, inverse(f"mldsa{size}_inverse_ntt", ML_DSA, *limits, scale=2**32)
