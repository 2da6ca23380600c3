"""Ring-LWE's packing, one of its products, and its encoding. Bytes may be unaligned."""

from collections.abc import Iterator

from proofs import Claim, Proof, Value, claim
from proofs.claims.lattices import RING_LWE, Ring
from proofs.claims.mlkem import ANY


def _claims(ring: Ring, most: int) -> Iterator[Claim]:
    """`most` is what the inverse transform takes."""
    n, q, bits = ring.n, ring.q, ring.q.bit_length()

    def halfwords(p: Proof, name: str, magnitude: int | range = ANY) -> list[Value]:
        return [p.signed_input(name, 16, magnitude) for _ in range(n)]

    @claim("rlwe_pack")
    def packing(p: Proof) -> None:
        p.unaligned("out")
        y = halfwords(p, "y")
        for k, field in enumerate(p.output_fields("out", bits, n)):
            p.equal(field, y[ring.position(k)] % q)
        p.call("out", "y")

    @claim("rlwe_unpack_plus_product")
    def sum_with_a_product(p: Proof) -> None:
        p.unaligned(*"zxy")
        out = [p.signed_output("out", 16) for _ in range(n)]
        for k, (z, x, y) in enumerate(
            zip(*(p.input_fields(s, bits, n) for s in "zxy"), strict=True)
        ):
            p.congruent(out[ring.position(k)], z + x * y, q)
            p.magnitude(out[k], most)
        p.call("out", *"zxy")

    @claim("rlwe_add_message")
    def encoding(p: Proof) -> None:
        p.unaligned("message")
        before = halfwords(p, "x", 2**15 - 1 - q // 2)
        for x, bit in zip(before, p.input_fields("message", 1, n), strict=True):
            p.equal(p.signed_output("x", 16), x + bit * (q // 2))
        p.call("x", "message")

    yield from (packing, sum_with_a_product, encoding)


def claims() -> Iterator[tuple[str, Claim]]:
    for ring, (_, (most, _)) in RING_LWE.items():
        for one in _claims(ring, most):
            yield f"crypto_kem/rlwe{ring.n}/m4", one
