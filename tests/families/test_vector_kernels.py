"""The vector kernels against Python's integers, with limbs at their bounds."""

import random
import struct

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from emulated import emulated, needs_qemu, on_host

from asmgen.sec1 import k571_tau as tau

pytestmark = [pytest.mark.slow, needs_qemu]


def words(numbers):
    return bytearray(struct.pack(f"<{len(numbers)}I", *numbers))


def unpacked(data, form="I"):
    return struct.unpack(f"<{len(data) // struct.calcsize(form)}{form}", data)


def limbs_of(rng, count, most):
    """All at the bound, or runs of the bound and of zero with others between."""
    edgy = rng.choice([1, 0.9, 0.5, 0])
    choices = [most] if edgy == 1 else [0, 1, most, most]
    return [
        rng.choice(choices) if rng.random() < edgy else rng.randint(0, most) for _ in range(count)
    ]


def number(limbs, bits):
    return sum(limb << bits * k for k, limb in enumerate(limbs))


def split(x, count):
    return [x >> 28 * k & 2**28 - 1 for k in range(count)]


def montgomery_case(rng, bits, count):
    m = number(limbs_of(rng, count, 2**28 - 1), 28) % 2**bits | 1 << bits - 1 | 1
    x, y = (
        rng.choice([2 * m - 1, number(limbs_of(rng, count, 2**28 - 1), 28) % (2 * m)]) for _ in "xy"
    )
    return m, x, y


@pytest.mark.parametrize("bits", [1024, 2048, 3072])
def test_montgomery_products(bits):
    call, rng = emulated(f"crypto_kem/rsa{bits}-oaep/neon"), random.Random(bits)
    half, whole = -(-(bits // 2 + 2) // 28), 2 * -(-(bits + 2) // 56)

    def check(result, due, m, count):
        assert max(result) < 2**28 and number(result, 28) < 2 * m
        assert (number(result, 28) * 2 ** (28 * count) - due) % m == 0

    def woven(rows):
        return words([limb for both in zip(*rows, strict=True) for limb in both])

    for squares in [False, True] * 60:
        name, lanes = (
            "square" if squares else "multiply",
            [montgomery_case(rng, bits // 2, half) for _ in "pq"],
        )
        moduli = woven([*split(m, half), pow(-m, -1, 2**32)] for m, _, _ in lanes)
        x = woven(split(x, half) for _, x, _ in lanes)
        y = woven(
            [2 * limb for limb in split(x, half)] if squares else split(y, half)
            for _, x, y in lanes
        )
        call(f"rsa{bits}_{name}_pair", x, bytes(y), bytes(moduli), bytearray(8 * half))
        for lane, (m, a, b) in enumerate(lanes):
            check(unpacked(x)[lane::2], a * (a if squares else b), m, half)

        m, a, b = montgomery_case(rng, bits, whole)
        own, modulus = split(a, whole + 1), words([0, *split(m, whole + 1), pow(-m, -1, 2**32), 0])
        diagonal = [limb for k in range(whole) for limb in (own[k], 2 * own[k + 1])]
        y = words([0, *([2 * limb for limb in own] if squares else split(b, whole + 1)), *diagonal])
        call(f"rsa{bits}_{name}_whole", x := words(own), (y, 4), (modulus, 4), bytearray(4 * whole))
        check(unpacked(x), a * (a if squares else b), m, whole)


P521_ORDER = ec.SECP521R1().group_order
P521, LIMB = 2**521 - 1, 2**29 + 2**8 - 1


def test_the_field_of_p521():
    call, rng = emulated("crypto_dh/p521/neon"), random.Random(521)

    def value(data):
        limbs = unpacked(data)
        assert max(limbs) <= LIMB
        return number(limbs[0::2] + limbs[1::2], 29)

    for _ in range(1500):
        a, b = (bytes(words(limbs_of(rng, 18, rng.choice([LIMB, 2**29 - 1])))) for _ in "ab")
        x, y, f, g = (
            value(a),
            value(b),
            *(rng.choice([0, 1, 255, rng.randrange(256)]) for _ in "fg"),
        )
        formulas = {
            "mul": x * y,
            "sqr": x * x,
            "add": x + y,
            "sub": x - y,
            "combine_packed": f * x - g * y,
        }
        for name, due in formulas.items():
            call(f"fe521_{name}", c := bytearray(72), a, b, f | g << 8)
            assert (value(c) - due) % P521 == 0, name
        call("fe521_reduce", plain := bytearray(72), a)
        assert int.from_bytes(plain, "little") == x % P521
        call("fe521_enter", plain)
        assert value(plain) == x % P521


def test_the_field_of_k571():
    call, rng = emulated("crypto_dh/k571/aarch64"), random.Random(571)

    def product(a, b):
        total = 0
        for k in range(571):
            total ^= a << k if b >> k & 1 else 0
        while high := total >> 571:
            total = total % 2**571 ^ high ^ high << 2 ^ high << 5 ^ high << 10
        return total

    for _ in range(400):
        x, y = (number(limbs_of(rng, 9, 2**64 - 1), 64) % 2**571 for _ in "xy")
        call("fe571_mul", c := bytearray(72), x.to_bytes(72, "little"), y.to_bytes(72, "little"))
        assert int.from_bytes(c, "little") == product(x, y)
        call("fe571_sqr_times", c, x.to_bytes(72, "little"), 2)
        assert int.from_bytes(c, "little") == product(product(x, x), product(x, x))


@pytest.mark.parametrize(("name", "size"), [("p521/neon", 66), ("k571/aarch64", 72)])
def test_scalars_at_both_ends_agree_with_portable_c(name, size):
    """A last addition meets equal points only for such scalars."""
    curve, rng = name.partition("/")[0], random.Random(1)
    call, portable = emulated(f"crypto_dh/{name}"), on_host(f"crypto_dh/{curve}/ref")
    order = tau.norm(tau.DELTA) if curve == "k571" else P521_ORDER
    scalars = [*range(1, 40), *range(order - 40, order), *(rng.randrange(order) for _ in range(10))]
    if curve == "k571":  # twice each digit, where tau is a root of its polynomial modulo the order
        root = -tau.DELTA[0] * pow(tau.DELTA[1], -1, order)
        digits = {*tau.Window(5).digits, *tau.Window(7).digits}
        scalars += [
            sign * 2 * (a + b * root) % order for a, b in sorted(digits) for sign in (1, -1)
        ]
    peer = bytearray(1 + 2 * size)
    portable(f"{curve}_public_key", peer, (7).to_bytes(size))
    for scalar in (k.to_bytes(size) for k in scalars):
        ours, theirs = ((bytearray(1 + 2 * size), bytearray(size)) for _ in "ab")
        for run, (key, secret) in ((call, ours), (portable, theirs)):
            assert run(f"{curve}_public_key", key, scalar) == 0
            assert run(f"{curve}_shared_secret", secret, bytes(peer), scalar) == 0
        assert ours == theirs, scalar.hex()
