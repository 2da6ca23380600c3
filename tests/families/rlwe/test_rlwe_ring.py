"""rlwe_ring.h against Python's integers, at the bounds of each contract."""

import numpy as np
import pytest
from emulated import emulated, needs_qemu
from rlwe_firmware import firmware, halfwords, numbers, seeded
from rlwe_model import RINGS, Scheme, bits_of

from asmgen.lattice import plantard
from asmgen.rlwe import ntt, parameters


@pytest.fixture(params=RINGS, ids=str)
def ring(request):
    return request.param


@pytest.fixture(params=["ref", "m4", pytest.param("neon", marks=needs_qemu)])
def implementation(request):
    return request.param


class OnLinux:
    """As much of Firmware as these tests use."""

    def __init__(self, ring):
        self.ring, self.call = ring, emulated(f"crypto_kem/rlwe{ring.n}/neon")

    def in_place(self, function, data, *inputs):
        guard = b"\xa5" * 16
        self.call(function, buffer := bytearray(data + guard), *inputs)
        assert buffer.endswith(guard)
        return bytes(buffer[: len(data)])

    def output(self, function, size, *inputs):
        return self.in_place(function, b"\x5a" * size, *inputs)


@pytest.fixture
def board(ring, implementation):
    if implementation == "neon":
        return OnLinux(ring)
    return firmware(Scheme(ring, False), implementation)


@pytest.fixture
def stored(ring, implementation):
    """NTT-domain values as the implementation keeps them."""
    order = [ntt.position(k) if implementation == "m4" else k for k in range(ring.n)]
    return lambda x: halfwords(x[order])


def extremes(ring, low, high, randoms=4):
    """Constant, alternating in runs of every length, at random ends, and anywhere between."""
    generator, index = np.random.default_rng(high), np.arange(ring.n)
    yield from (np.full(ring.n, end) for end in (low, high))
    for bit in range(ring.n.bit_length() - 1):
        yield np.where(index >> bit & 1, low, high)
    for _ in range(randoms):
        yield generator.choice([low, high], ring.n)
        yield generator.integers(low, high, ring.n, endpoint=True)


def packed_ntt(board, x):
    ring = board.ring
    transformed = board.in_place("rlwe_ntt", halfwords(x))
    return board.output("rlwe_pack", ring.n * ring.bits // 8, transformed)


def product(board, z, x, y):
    """Of packed operands, back in plain form."""
    values = board.output("rlwe_unpack_plus_product", 2 * board.ring.n, z, x, y)
    return numbers(board.in_place("rlwe_inverse_ntt", values)) % board.ring.q


def test_transform_up_to_its_bound(ring, board):
    bound = ring.q // 2 + ring.tail
    for x in extremes(ring, -bound, bound, randoms=20):
        assert packed_ntt(board, x) == ring.pack(ring.ntt(x))


def test_inverse_transform_up_to_its_bound(ring, implementation, board, stored):
    bound = ring.q - 1 if implementation == "neon" else ring.q * 17 // 32
    for x in extremes(ring, -bound, bound, randoms=20):
        plain = numbers(board.in_place("rlwe_inverse_ntt", stored(x)))
        assert (plain % ring.q == ring.inverse_ntt(x)).all()


def test_products_equal_schoolbook_ones(ring, board):
    q, signs = ring.q, (-1) ** np.arange(ring.n)
    polys = [np.full(ring.n, q - 1), signs * (q - 1), np.full(ring.n, q // 2), signs * (q // 2)]
    polys += [np.eye(ring.n, dtype=int)[-1], np.random.default_rng(1).integers(0, q, ring.n)]
    transformed = [(x, packed_ntt(board, ring.centred(x))) for x in polys]
    zero = ring.pack(np.zeros(ring.n, int))
    for x, packed_x in transformed:
        for y, packed_y in transformed:
            assert (product(board, zero, packed_x, packed_y) == ring.schoolbook(x, y)).all()


def test_packed_operands_of_any_size(ring, board):
    cases = [*extremes(ring, 0, 2**ring.bits - 1), *extremes(ring, ring.q - 1, ring.q, 1)]
    for k, x in enumerate(cases):
        for z, y in (x, x), (cases[k - 1], cases[k - 2]):
            due = ring.inverse_ntt(z + x * y)
            assert (product(board, *map(ring.pack, (z, x, y))) == due).all()


def test_pointwise_results_for_any_halfwords(ring, board, stored):
    size, cases = ring.n * ring.bits // 8, list(extremes(ring, -(2**15), 2**15 - 1))
    for k, (y, x) in enumerate(zip(cases, extremes(ring, 0, 2**ring.bits - 1), strict=True)):
        for z, factor in (y, 2**ring.bits - 1 - x), (cases[k - 1], x):
            for function, inputs, due in [
                ("rlwe_plus_a_times", [], z + ring.a * y),
                ("rlwe_minus_a_times", [], z - ring.a * y),
                ("rlwe_plus_product", [ring.pack(factor)], z + factor * y),
            ]:
                result = board.output(function, size, stored(z), *inputs, stored(y))
                assert result == ring.pack(due % ring.q), function


def test_packing_and_decoding_of_every_halfword(ring, board, stored):
    for x in np.arange(-(2**15), 2**15).reshape(-1, ring.n):
        assert board.output("rlwe_pack", ring.n * ring.bits // 8, stored(x)) == ring.pack(
            x % ring.q
        )
        assert board.output("rlwe_decode", ring.n // 8, halfwords(x)) == ring.decode(x)


def test_pairs_on_both_sides_of_the_limit(ring, board):
    generator, q = np.random.default_rng(2), ring.q
    cases = list(extremes(ring, -(2**15), 2**15 - 1))
    for _ in range(50):
        u = generator.integers(0, q // 2, ring.n // 2, endpoint=True)
        x = np.append(u, q // 2 - u + generator.integers(0, 2, ring.n // 2))
        wraps = (2**15 - q // 2) // q
        multiples = q * generator.integers(-wraps, wraps, ring.n, endpoint=True)
        cases.append(x * generator.choice([-1, 1], ring.n) + multiples)
    for x in cases:
        assert board.output("rlwe_decode_pairs", ring.n // 16, halfwords(x)) == ring.decode_pairs(x)


def test_message_is_added_bit_by_bit(ring, board):
    draw = seeded(3)
    for x in extremes(ring, -ring.tail, ring.tail):
        message = draw(ring.n // 8)
        total = numbers(board.in_place("rlwe_add_message", halfwords(x), message))
        assert (total == x + ring.q // 2 * bits_of(message)).all()


@pytest.mark.parametrize("generated", parameters.RINGS, ids=lambda ring: ring.name)
def test_plantard_product_is_centred_for_every_halfword(generated):
    """The bound that the generator's proof of no overflow rests on."""
    q, x = generated.q, np.arange(-(2**15), 2**15)
    largest = [-b * pow(2, -32, q) for b in (q // 2, -(q // 2))]
    for w in [*largest, *map(generated.zeta, range(0, generated.n, 7))]:
        top = (x * plantard.factor(generated, w) >> 16).astype(np.int16).astype(np.int64)
        assert (top * q + 2**15 >> 16 == (x * w + q // 2) % q - q // 2).all()


def test_generator_refuses_a_pass_that_could_overflow():
    with pytest.raises(OverflowError):
        ntt.forward(parameters.RINGS[1], (4, 5))
