"""The parts of compression, on the virtual board, against Python's integers."""

import functools
import itertools
import random

import pytest
from sikec_support import SETS, board, by_default

from asmgen.sike.curve import Fp2, Point
from asmgen.sike_compressed import miller
from asmgen.sike_compressed.sources import scalar_words


class Set:
    """Numbers as the board holds them."""

    def __init__(self, name):
        self.each, self.board, self.rng = SETS[name], board(name), random.Random(name)
        self.p, self.field, self.call = self.each.p, self.each.field, self.board.call
        self.scalar_bytes = 4 * scalar_words(self.each)
        self.moduli = {2: 2**self.each.ea, 3: 3**self.each.eb}

    def element(self, re=None, im=0):
        if re is None:
            re, im = self.rng.randrange(self.p), self.rng.randrange(self.p)
        return Fp2(self.p, re % self.p, im % self.p)

    def pack(self, *elements, lift=1):
        """Each part is as large as the bound `lift + 1` allows."""
        parts = (self.field.montgomery(n) + lift * self.p for e in elements for n in (e.re, e.im))
        return bytearray().join(part.to_bytes(4 * self.field.n, "little") for part in parts)

    def room(self, count):
        return bytearray(8 * self.field.n * count)

    def unpack(self, data):
        size, unit = 4 * self.field.n, pow(self.field.radix, -1, self.p)
        parts = [int.from_bytes(data[k : k + size], "little") for k in range(0, len(data), size)]
        return [
            self.element(re * unit, im * unit)
            for re, im in zip(parts[::2], parts[1::2], strict=True)
        ]

    def scalar(self, number):
        return number.to_bytes(self.scalar_bytes, "little")

    def scalar_result(self, function, *arguments):
        result = bytearray(self.scalar_bytes)
        self.call(function, result, *arguments)
        return int.from_bytes(result, "little")

    def awkward_scalar(self, modulus):
        """Any words at all, and mostly those that make long carry chains."""
        rng, limit = self.rng, 256**self.scalar_bytes
        usual = rng.choice([0, 0xFFFFFFFF])
        words = (
            rng.choice([usual] * 4 + [1, rng.getrandbits(32)])
            for _ in range(limit.bit_length() // 32)
        )
        chained = sum(word << 32 * k for k, word in enumerate(words))
        return rng.choice(
            [chained, chained, rng.randrange(limit), limit - 1, modulus + rng.randrange(-2, 3)]
        )

    def is_residue(self, n):
        return pow(n, (self.p - 1) // 2, self.p) != self.p - 1

    def is_square(self, e):
        return self.is_residue(e.re**2 + e.im**2)

    def point(self, a):
        return next(filter(None, (Point.above(a, self.element()) for _ in itertools.count())))

    def logarithms(self, values, prime):
        group, size = self.board.address(f"sikec_group{prime}"), 8 * self.field.n
        return [self.scalar_result("sikec_log", values[k : k + size], group) for k in (0, size)]


@pytest.fixture(params=by_default("p434", "p610"))
def s(request):
    return Set(request.param)


@pytest.mark.parametrize("prime", [2, 3])
def test_scalars(s, prime):
    ring, modulus = s.board.address(f"sikec_ring{prime}"), s.moduli[prime]
    for _ in range(60):
        a, b, c = (s.awkward_scalar(modulus) for _ in range(3))
        product = s.scalar_result("sikec_scalar_mul_add", *map(s.scalar, (a, b, c)), ring)
        assert product == (a * b + c) % modulus
        assert s.scalar_result("sikec_scalar_negate", s.scalar(a), ring) == -a % modulus
        assert s.call("sikec_scalar_mod_3", s.scalar(a)).value == a % 3
        if a % prime:
            assert s.scalar_result("sikec_scalar_invert", s.scalar(a), ring) == pow(a, -1, modulus)


def test_is_square(s):
    cases = [s.element(k, 1) for k in range(8)] + [s.element() for _ in range(20)]
    cases += [s.element(0), s.element(1), s.element(2**64, 2**64), s.element(2**96, 2**32)]
    for e in cases:
        assert s.call("sikec_is_square", s.pack(e, lift=11)).value & 1 == s.is_square(e)


def test_roots(s):
    special = [s.element(*parts) for parts in ((0, 0), (3, 0), (0, 3), (0, 4), (5, 5))]
    for w in special + [s.element() for _ in range(6)]:
        roots = s.room(1), s.room(1)
        s.call("sikec_even_root", roots[0], s.pack(w * w, lift=7))
        s.call("sikec_residue_root", roots[1], s.pack(w * w, lift=7))
        even, residue = s.unpack(roots[0] + roots[1])
        assert even in (w, -w) and (even.re or even.im) % 2 == 0
        assert residue in (w, -w)
        assert s.is_residue(residue.re) if s.is_square(w) else not s.is_residue(residue.im)


def test_combination(s):
    a, bits = s.element(), 40
    p, q = s.point(a), s.point(a)
    pair = s.pack(p.x, q.x, p.y * q.y * 2)
    for k, scaled in itertools.product([0, 1, 2**bits - 1, s.rng.getrandbits(bits)], (0, 1)):
        result = s.room(2)
        s.call("sikec_combination", result, pair, scaled, s.scalar(k), bits, s.pack(a))
        x, z = s.unpack(result)
        assert x / z == (p + k * q if scaled else q + k * p).x


@functools.cache
def exponents(modulus):
    """With digits that are all zero, and all at either end of their range."""
    rng = random.Random(modulus)
    return [(0, 1), (modulus - 1, modulus // 2), (modulus // 2 + 1, rng.randrange(modulus))]


def test_pairings_and_logarithms_of_order_2(s):
    (p, q), modulus = s.each.basis2, s.moduli[2]
    weights = s.board.read("sikec_miller2")[-2 * s.scalar_bytes :]
    weights = [
        int.from_bytes(weights[k : k + s.scalar_bytes], "little") for k in (0, s.scalar_bytes)
    ]
    for u, v in exponents(modulus):
        point, values = u * p + v * q + s.each.basis3[0], s.room(2)
        s.call("sikec_pairings2", values, s.pack(point.x, point.y))
        logs = s.logarithms(values, 2)
        assert logs[0] == v
        assert (logs[0] * weights[0] + logs[1] * weights[1]) % modulus == u


def test_pairings_and_logarithms_of_order_3(s):
    (p, q), modulus = s.each.conjugate_basis3, s.moduli[3]
    for u, v in exponents(modulus):
        point = miller.to_special_curve(u * p + v * q + s.each.basis2[0] + 3 * s.each.basis2[1])
        packed, values = s.pack(point.x, point.y), s.room(2)
        s.call("sikec_pairings3", values, packed)
        assert s.logarithms(values, 3) == [2 * u % modulus, 2 * v % modulus]
        for u0, v0 in ((0, 1), (1, 0), (1, 1), (2, 1)):
            dependent = s.call("sikec_is_dependent3", packed, u0, v0).value
            assert dependent == ((u * v0 - v * u0) % 3 == 0)


# Of the A = k + i, these are among the first whose 17 listed rho all fail.
@pytest.mark.parametrize("k", [88111, 129718, 150912, 224706])
def test_the_search_goes_past_the_listed_indices(k):
    s = Set("p434")
    a = s.element(k, 1)
    square = s.is_square(a)
    listed = s.each.admissible_rhos(square)
    for index, rho in enumerate(itertools.chain(listed, itertools.count(listed[-1] + 1))):  # noqa: B007
        divisor = s.element(1, 2 * rho**2)
        x = -a / divisor
        if s.is_square(divisor) != square and s.is_square(((x + a) * x + 1) * x):
            break
    found = s.room(2)
    assert s.call("sikec_find_entangled_pair", found, s.pack(a), int(square)).value == index >= 17
    assert s.unpack(found) == [x, -a - x]
