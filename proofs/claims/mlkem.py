"""FIPS 203, but for the transforms. Bytes may be unaligned."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from proofs import Claim, Proof, Value, claim
from proofs.claims import lattices
from proofs.claims.hashes import EVEN_THEN_ODD
from proofs.claims.lattices import ML_KEM
from proofs.claims.sampling import TURNS, Sampler

Number = TypeVar("Number", int, Value)
N, Q = ML_KEM.n, ML_KEM.q
SETS = {512: (2, 3, 10, 4), 768: (3, 2, 10, 4), 1024: (4, 2, 11, 5)}  # k, eta1, du and dv
SAMPLER = Sampler(Q, stride=12, bits=16)

ANY = range(-(2**15), 2**15)
DECODED, TRANSFORMED = 4095, lattices.KEM_FORWARD[1]  # the bounds of a product's factors
PIECE, SLACK = 64, 16  # coefficients: that m4stack takes at once, and after a sampled polynomial


def compress(d: int, x: Number) -> Number:
    """(4.7), where a half is rounded up."""
    return (x % Q * (2 << d) + Q) // (2 * Q) % (1 << d)


def decompress(d: int, y: Number) -> Number:
    """(4.8)"""
    return (y * 2 * Q + (1 << d)) // (2 << d)


def binomial(eta: int, bits: Sequence[Number]) -> list[Number]:
    """Algorithm 8."""
    sums = [sum(bits[k + 1 : k + eta], bits[k]) for k in range(0, len(bits), eta)]
    return [x - y for x, y in zip(sums[::2], sums[1::2], strict=True)]


def base_case(a: Sequence[Number], b: Sequence[Number], gamma: int) -> list[Number]:
    """Algorithm 12."""
    return [a[0] * b[0] + a[1] * b[1] * gamma, a[0] * b[1] + a[1] * b[0]]


def _inputs(p: Proof, name: str, magnitude: int | range, count: int = N) -> list[Value]:
    return [p.signed_input(name, 16, magnitude) for _ in range(count)]


def _changes(p: Proof, name: str, adds: bool, most: int, count: int = N) -> list[Value]:
    """The outputs, or what they gain. Callers leave room for the most that that can be."""
    after = [p.signed_output(name, 16) for _ in range(count)]
    if not adds:
        return after
    before = _inputs(p, name, 2**15 - 1 - most, count)
    return [new - old for new, old in zip(after, before, strict=True)]


def _packing(function: str, d: int) -> Claim:
    @claim(function, aliases=["bytes=f"] if d < 12 else [])
    def byte_encoding(p: Proof) -> None:
        p.unaligned("bytes")
        for x, field in zip(_inputs(p, "f", ANY), p.output_fields("bytes", d, N), strict=True):
            p.equal(field, compress(d, x) if d < 12 else x % Q)
        p.call("f", "bytes")

    return byte_encoding


def _unpacking(function: str, d: int, sign: int = 0) -> Claim:
    """With a sign, they are added or subtracted. Twelve bits are left unreduced."""

    @claim(function)
    def byte_decoding(p: Proof) -> None:
        p.unaligned("bytes")
        for x, y in zip(_changes(p, "f", sign != 0, Q), p.input_fields("bytes", d, N), strict=True):
            p.equal(x, (decompress(d, y) if d < 12 else y) * (sign or 1))
        p.call("f", "bytes")

    return byte_decoding


def _noise_from_lanes(function: str, adds: bool) -> Claim:
    @claim(function)
    def centred_binomial(p: Proof) -> None:
        lanes = [p.input_fields("lanes", 1, 64) for _ in range(16)]
        bits = [lane[EVEN_THEN_ODD.index(z)] for lane in lanes for z in range(64)]
        for x, due in zip(_changes(p, "f", adds, 2), binomial(2, bits), strict=True):
            p.equal(x, due)
        p.call("f", "lanes")

    return centred_binomial


def _noise_from_bytes(function: str) -> Claim:
    @claim(function, cases=("apart", "at the end of f"))
    def centred_binomial(p: Proof, place: str) -> None:
        home, offset = ("bytes", 0) if place == "apart" else ("f", 2 * N - 192)
        if offset:
            p.skip(home, offset // 4)
        else:
            p.unaligned(home)
        bits = p.input_fields(home, 1, 8 * 192)
        for x, due in zip(_changes(p, "f", False, 3), binomial(3, bits), strict=True):
            p.equal(x, due)
        p.call("f", p.address(home) + offset)

    return centred_binomial


def _products(function: str, table: str, terms: int, count: int, adds: bool, most: int) -> Claim:
    """Algorithm 11, on `count` coefficients from each offset, and summed."""

    @claim(function, cases=range(0, N, count))
    def sum_of_products(p: Proof, offset: int) -> None:
        pairs = []
        for _ in range(terms):
            pairs.append((_inputs(p, "a", DECODED, count), _inputs(p, "b", TRANSFORMED, count)))
            p.skip("a", SLACK // 2)
        total = _changes(p, "sum", adds, most, count)
        p.unaligned("a")
        p.call("sum", "a", "b", p.table(table) + offset)
        for k in range(0, count, 2):
            gamma = ML_KEM.gamma((offset + k) // 2)
            due = [base_case(a[k : k + 2], b[k : k + 2], gamma) for a, b in pairs]
            for half in range(2):
                p.congruent(total[k + half], sum(one[half] for one in due), Q)
                p.magnitude(total[k + half], most)

    return sum_of_products


def claims() -> Iterator[tuple[str, Claim]]:
    for size, (k, eta1, du, dv) in SETS.items():
        scheme, name = f"crypto_kem/ml-kem-{size}", f"mlkem{size}"
        (of_pieces, whole), table = lattices.KEM_INVERSE_IN[size], f"{name}_gammas"
        noise = f"{name}_noise"
        for one in (
            SAMPLER.into_memory(f"{name}_sample_lanes", range(1, TURNS + 1)),
            _noise_from_bytes(noise) if eta1 == 3 else _noise_from_lanes(noise, adds=False),
            _noise_from_lanes(f"{name}_add_noise", adds=True),
            _packing(f"{name}_encode", 12),
            _packing(f"{name}_compress_u", du),
            _packing(f"{name}_compress_v", dv),
            _packing(f"{name}_compress_message", 1),
            _unpacking(f"{name}_decode", 12),
            _unpacking(f"{name}_decompress_u", du),
            _unpacking(f"{name}_subtract_v", dv, sign=-1),
            _unpacking(f"{name}_add_message", 1, sign=1),
            _products(f"{name}_inner_product", table, k, N, False, whole),
            _products(f"{name}_add_inner_product", table, k, N, True, whole),
        ):
            yield f"{scheme}/m4", one
        yield (
            f"{scheme}/m4stack",
            _products(f"{name}_add_piece", table, 1, PIECE, True, of_pieces // k),
        )
