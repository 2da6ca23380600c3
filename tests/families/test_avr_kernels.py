"""The AVR's assembly against Python's integers and the models."""

import hashlib
import random

import numpy as np
import pytest
from avr_support import Drawing, opened
from curve_models import CRANDALL
from rlwe_firmware import scripted, seeded
from rlwe_model import RINGS, SCHEMES
from scheme_support import words

pytestmark = pytest.mark.slow


def chains(rng, size):
    """Runs of 0x00 and 0xFF, of any length. Its halves are often equal, or nearly."""
    if size % 16 == 0 and rng.random() < 0.3:
        half = chains(rng, size // 2)
        return half << 4 * size | (half + rng.randint(-1, 1)) % 16**size
    value = byte = 0
    for _ in range(size):
        byte = (
            rng.choice([0, 255, 255, 1, 254, rng.randrange(256)]) if rng.random() < 0.25 else byte
        )
        value = value << 8 | byte
    return rng.choice(
        [value, value, 256**size - 1 - value, words(rng, size // 4), rng.getrandbits(8 * size)]
    )


def packed(size, *numbers):
    return b"".join(number.to_bytes(size, "little") for number in numbers)


def unpacked(size, content):
    return [
        int.from_bytes(content[at : at + size], "little") for at in range(0, len(content), size)
    ]


def element(rng, curve):
    small = rng.randint(-(most := rng.choice([2, 700, 2**20])), most)
    return rng.choice([small, curve.p + small, *[chains(rng, curve.size)] * 3]) % 256**curve.size


@pytest.mark.parametrize("name", CRANDALL)
def test_the_field(name):
    board, rng, curve = opened(f"{name}/avr"), random.Random(name), CRANDALL[name]
    p, size = curve.p, curve.size
    for turn in range(1000):
        a, b = element(rng, curve), element(rng, curve)
        due = {"mul": a * b, "sqr": a * a, "add": a + b, "sub": a - b}
        for function, value in (due | ({"invert": pow(a, p - 2, p)} if turn < 60 else {})).items():
            x = bytearray(packed(size, a))
            out = x if turn % 2 else bytearray(size)
            board.call(f"{name}_fe_{function}", out, x, packed(size, b))
            assert unpacked(size, out)[0] % p == value % p, (function, a, b)


@pytest.mark.parametrize(
    ("bits", "kind"), [(b, k) for b in (1024, 2048) for k in ("half", "whole")]
)
def test_montgomery_products_and_reductions(bits, kind):
    board, rng = opened(f"rsa{bits}-oaep/avr"), random.Random(f"{bits}{kind}")
    size = bits // (16 if kind == "half" else 8)
    limit = {64: 42_000, 128: 142_000, 256: 462_000}[size]
    for _ in range(200):
        x, y, m, wide = (
            chains(rng, size),
            chains(rng, size),
            chains(rng, size) | 1,
            chains(rng, 2 * size),
        )
        modulus = packed(size, m), -pow(m, -1, 256) % 256
        for t, is_square in (x * y, False), (x * x, True), (wide, None):
            out, room = bytearray(packed(size, x)), bytearray(packed(2 * size, wide))
            name, other = (
                ("reduction", ())
                if is_square is None
                else ("product", [out if is_square else packed(size, y)])
            )
            assert (
                board.call(f"rsa{bits}_{kind}_{name}", out, room, *modulus, *other).cycles <= limit
            )
            assert (unpacked(size, out)[0] * 256**size - t) % m == 0, (name, x, y, m)


def test_the_other_rsa_kernels():
    board, rng = opened("rsa1024-oaep/avr"), random.Random(0)
    for _ in range(300):
        count = rng.choice([4, 16, 32])
        r, b = chains(rng, 4 * count), chains(rng, 4 * count)
        f, g, c = factors = [chains(rng, 4) for _ in range(3)]
        f2, g2, c2 = (divmod(value, 1 << 16) for value in factors)
        out, due = bytearray(packed(4 * count, r)), f * r + g * b + c
        board.call("rsa1024_combine", out, *f2, packed(4 * count, b), *g2, count, *c2)
        top = board.board.argument(0) << 16 | board.board.argument(1)
        assert unpacked(4 * count, out)[0] + (top << 32 * count) == due % 2 ** (32 * count + 32)
    entries = [rng.randbytes(64) for _ in range(16)]
    for index, entry in enumerate(entries):
        board.call("rsa1024_choose", out := bytearray(64), b"".join(entries), 0, index)
        assert out == entry


@pytest.mark.parametrize("opt", ["speed", "size", "debug"])
def test_the_symmetric_code(opt):
    names = "sha224", "sha256", "sha512", "sha3_256"
    board, rng = opened("rsa1024-oaep/avr", also=names, opt=opt), random.Random(0)
    for size in 0, 1, 55, 56, 64, 119, 128, 300:
        for message in rng.randbytes(size), b"\xff" * size:
            for name in names:
                due = hashlib.new(name, message).digest()
                board.call(name, out := bytearray(len(due)), message, size)
                assert out == due, (name, size)
    assert board.call("sha256_compress", bytearray(32), bytes(64)).cycles < 24_000


def coefficients(rng, ring):
    """Any 16 bits, with many at the ends and beside a multiple of q."""
    edges = [0, 0xFFFF, 0xFF00, 0x00FF, *(k * ring.q + d for k in range(1, 6) for d in (-1, 0))]
    choices = rng.choice([edges, [0, 0xFFFF], [0xFFFF], range(1 << 16)])
    return np.array([rng.choice(choices) for _ in range(ring.n)])


def poly(x):
    return bytearray((np.asarray(x) % 2**16).astype("<u2").tobytes())


def after(board, function, x, *others):
    board.outcome = board.call(function, content := poly(x), *others)
    return np.frombuffer(content, "<u2").astype(np.int64)


@pytest.mark.parametrize("ring", RINGS, ids=str)
def test_the_ring(ring):
    board, rng, q = opened(f"{ring}/avr"), random.Random(ring.n), ring.q
    for turn in range(24):
        ends = -ring.tail, q // 2 + ring.tail
        x = np.array([rng.choice(ends) if turn % 2 else rng.randint(*ends) for _ in range(ring.n)])
        assert (after(board, "rlwe_ntt", x) % q == ring.ntt(x)).all()
        assert board.outcome.cycles <= {256: 46_000, 512: 117_000}[ring.n]
        y, z = coefficients(rng, ring), coefficients(rng, ring)
        assert (after(board, "rlwe_inverse_ntt", y) % q == ring.inverse_ntt(y) * ring.n % q).all()
        raw = coefficients(rng, ring) % 2**ring.bits
        for function, others, due in (
            ("add_a_times", [poly(y)], z + ring.a * y),
            ("subtract_a_times", [poly(y)], z - ring.a * y),
            ("add_product", [ring.pack(raw), poly(y)], z + raw * y),
            ("unpack", [ring.pack(raw)], raw),
        ):
            assert (after(board, f"rlwe_{function}", z, *others) % q == due % q).all(), function


@pytest.mark.parametrize("ring", RINGS, ids=str)
def test_packing_and_distances_of_every_coefficient(ring):
    board, q = opened(f"{ring}/avr"), ring.q
    for x in np.random.default_rng(0).permutation(1 << 16).reshape(-1, ring.n):
        board.call("rlwe_pack", out := bytearray(ring.n * ring.bits // 8), bytes(poly(x)))
        assert out == ring.pack(x % q)
        assert (
            after(board, "rlwe_distances", x) == abs(ring.centred(x * pow(ring.n, -1, q)))
        ).all()


@pytest.mark.parametrize("scheme", SCHEMES, ids=str)
def test_the_scheme_with_random_bytes_that_take_the_rare_paths(scheme):
    """Bytes that are mostly ones make long walks, and make many lanes defer."""
    board, rng, ring = Drawing(opened(f"{scheme}/avr").image), random.Random(0), scheme.ring
    size = ring.n * ring.bits // 8
    for ones in 0.5, 0.8, 0.9, 0.95, 0.98, 0.995, 1:
        stream = np.packbits([rng.random() < ones for _ in range(8 * 1500)]).tobytes()
        pk, sk, ct, out = (bytearray(n) for n in (size, size, 2 * size, ring.n // 8))
        board.draw = scripted(stream)
        board.call("rlwe_keypair", pk, sk)
        assert (pk, sk) == scheme.keypair(scripted(stream))
        board.draw, message = seeded(ones), rng.randbytes(ring.n // 8)
        board.call("rlwe_encrypt", ct, message, bytes(pk))
        assert ct == scheme.encrypt(message, pk, seeded(ones))
        board.call("rlwe_decrypt", out, ct := rng.randbytes(2 * size), bytes(sk))
        assert out == scheme.decrypt(ct, sk)
