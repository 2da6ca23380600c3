"""The claims' formulas, on constants, against hashlib and the tests' own models."""

import hashlib
import math
import random
import struct
from fractions import Fraction

import numpy as np
import pytest
from lattice_support import interleaved, transform, unpack
from mldsa_model import Model

from proofs import Value
from proofs.bitwise import Bitwise
from proofs.claims import hashes, lattices, mldsa, mlkem, montgomery
from proofs.values import value_of
from proofs.vectors import constant, joined

RNG = random.Random(36)


def vectors(content, width, order="little"):
    starts = range(0, len(content), width // 8)
    return [constant(int.from_bytes(content[k : k + width // 8], order), width) for k in starts]


def evaluated(words):
    (bits,) = Bitwise().formulas([joined(words)], {})
    return np.packbits(bits, bitorder="little").tobytes()


def test_keccak_and_the_order_of_a_lanes_bits():
    seed = RNG.randbytes(34)
    lanes = hashes.keccak_f(vectors((seed + b"\x1f").ljust(167, b"\0") + b"\x80" + bytes(32), 64))
    stream = hashlib.shake_128(seed).digest(336)
    assert evaluated([*lanes[:21], *hashes.keccak_f(lanes)[:21]]) == stream
    assert evaluated([*map(hashes.interleaved, vectors(stream, 64))]) == interleaved(stream)


@pytest.mark.parametrize("sha", [hashes.SHA256, hashes.SHA512])
def test_sha2(sha):
    roots = (math.isqrt(prime << 2 * sha.bits) for prime in (2, 3, 5, 7, 11, 13, 17, 19))
    chain, size = [constant(root, sha.bits) for root in roots], 2 * sha.bits
    message = RNG.randbytes(size + 9)
    padded = (message + b"\x80").ljust(2 * size - 8, b"\0") + struct.pack(">Q", 8 * len(message))
    for block in padded[:size], padded[size:]:
        chain = sha.compress(chain, [word.swapped() for word in vectors(block, sha.bits)])
    digest = hashlib.new(f"sha{8 * sha.bits}", message).digest()
    assert evaluated([word.swapped() for word in chain]) == digest


def nearest(fraction):
    return int(fraction + Fraction(1, 2))


@pytest.mark.parametrize("d", [1, 4, 5, 10, 11])
def test_compression(d):
    for x in range(-3329, 3329):
        assert mlkem.compress(d, x) == nearest(Fraction(2**d * (x % 3329), 3329)) % 2**d
    for y in range(2**d):
        assert mlkem.decompress(d, y) == nearest(Fraction(3329 * y, 2**d))


@pytest.mark.parametrize("eta", [2, 3])
def test_the_binomial_distribution(eta):
    content = RNG.randbytes(64 * eta)
    weights = np.array([int(field).bit_count() for field in unpack(content, eta)])
    assert mlkem.binomial(eta, list(unpack(content, 1))) == list(weights[::2] - weights[1::2])


def test_the_base_case_multiplies_polynomials():
    f, g = ([RNG.randrange(3329) for _ in range(256)] for _ in "fg")
    whole = np.append(np.convolve(f, g), 0)
    a, b, due = (transform(one, 3329, 17, 128) for one in (f, g, whole[:256] - whole[256:]))
    for k in range(0, 256, 2):
        pair = mlkem.base_case(a[k : k + 2], b[k : k + 2], lattices.ML_KEM.gamma(k // 2))
        assert [x % 3329 for x in pair] == list(due[k : k + 2])


@pytest.mark.parametrize("gamma2", sorted({s.gamma2 for s in mldsa.SETS.values()}))
def test_rounding_on_every_input(gamma2):
    r = np.arange(-1000, mldsa.Q)
    model = Model(0, 0, 0, 0, 0, gamma2, 0, 0)
    assert np.array_equal(mldsa.decompose(r, gamma2), model.decompose(r))
    high, low = mldsa.power2round(r)
    assert np.array_equal(high * 8192 + low, r % mldsa.Q) and (low.min(), low.max()) == (
        -4095,
        4096,
    )


def test_a_formula_means_the_same_for_values_as_for_integers():
    gamma2 = mldsa.SETS[44].gamma2
    for r in -1, 0, gamma2, gamma2 + 1, mldsa.Q - gamma2 - 1, mldsa.Q - gamma2, -gamma2:
        parts = mldsa.decompose(value_of(r), gamma2)
        assert all(isinstance(part, Value) for part in parts)
        assert tuple(part.at([]) for part in parts) == mldsa.decompose(r, gamma2)
    assert complex(*montgomery.times((3, 4), (5, -7))) == (3 + 4j) * (5 - 7j)
