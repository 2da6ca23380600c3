"""Scalars, the group law, the comb and the verification equation."""

import random

import pytest
from curve448_cases import CORNERS, ED448, Raw, W, call, element
from curve448_model import (
    BASE,
    LOW_ORDER,
    D,
    L,
    P,
    add,
    affine,
    decode_point,
    encode_point,
    encoded,
    number,
    times,
)
from scheme_support import words
from support import library

SCALARS = [0, 1, 2, L - 2, L - 1, L // 2, W // 2 - 1, W // 2, W // 2 + 1, W - 1, W, 2**445]
ANY_WORDS = [*SCALARS, L, L + 1, 2 * L, 4 * L - 1, 4 * L, 2**446 - 1, 2**446, W * W - 1]


@pytest.fixture
def m4():
    return library(ED448["m4"])


@pytest.fixture
def small():
    return library(ED448["m4small"])


@pytest.fixture(params=["m4", "m4small"])
def tuned(request):
    return library(ED448[request.param])


def elements(data, size=56):
    return [number(data[at : at + size]) for at in range(0, len(data), size)]


def joined(values, size=56):
    return b"".join(encoded(value, size) for value in values)


def test_scalar_reduction(m4):
    rng = random.Random(1)
    cases = [(s, 57) for s in ANY_WORDS] + [(2 ** (8 * n) - 1, n) for n in range(115)]
    cases += [(words(rng, 29) % 2**912, 114) for _ in range(500)]
    multiples = (words(rng, 15) % (2**912 // L) * L for _ in range(100))
    cases += [(multiple + s, 114) for multiple in multiples for s in SCALARS]
    for value, size in cases:
        assert call(m4, "curve448_scalar_decode", Raw(encoded(value, size)), Raw(size)) == value % L


def test_scalar_mul_add(m4):
    rng = random.Random(2)
    cases = [(a, b, c) for a in ANY_WORDS for b in ANY_WORDS for c in (0, L - 1, W * W - 1)]
    for a, b in ((element(rng), element(rng)) for _ in range(400)):
        cases += [(a, b, element(rng)), (a, b, (rng.choice(SCALARS) - a * b) % L)]
    for a, b, c in cases:
        assert call(m4, "curve448_scalar_mul_add", a, b, c) == (a * b + c) % L


def with_quotients(quotients):
    """A k with which Euclid's algorithm on L and k starts with these quotients."""
    above, below = 1, 0
    for quotient in reversed(quotients):
        above, below = quotient * above + below, above
    return L * below // above % L


def test_splitting_a_scalar(m4):
    rng = random.Random(3)
    cases = SCALARS + [2**k for k in range(446)] + [L - 2**k for k in range(446)]
    cases += [element(rng) % L for _ in range(200)] + [with_quotients([1] * 400)]
    for _ in range(300):
        sizes = (rng.choice([0, 1, 14, 15, 16, 17, 31, 32, 33, 64, 100]) for _ in range(20))
        cases.append(with_quotients([max(2**size + rng.randint(-1, 1), 1) for size in sizes]))
    for k in cases:
        n, d = bytearray(56), bytearray(56)
        sign = -1 if m4.call("curve448_split", n, d, encoded(k)).value else 1
        assert number(n) < 2**223 and 0 < number(d) < 2**223
        assert (number(d) * k - sign * number(n)) % L == 0


def test_every_entry_of_every_comb_and_its_negative(m4):
    tables, quarter = m4.read("curve448_combs"), times(pow(4, -1, L), BASE)
    size, tooth = len(tables) // 6, quarter
    for comb in range(6):
        teeth = [tooth := times(2**15 if comb or k else 1, tooth) for k in range(5)]
        for signs in range(32):
            x, y = LOW_ORDER[0]
            for k, (tooth_x, tooth_y) in enumerate(teeth):
                x, y = add((x, y), (tooth_x if signs >> k & 1 else -tooth_x, tooth_y))
            f, g = 2 - y * y - x * x, y * y - x * x
            x, y = affine(2 * x * y * f, (y * y + x * x) * g, f * g)
            negate, out = signs // 16 - 1, bytearray(168)
            table = tables[comb * size :][:size]
            m4.call("curve448_look_up", out, table, (signs ^ negate) % 16, negate)
            plus, minus, product = elements(out)
            assert ((plus - minus) % P, (plus + minus) % P) == (x, y)
            assert product % P == (D - 1) * x * y % P


def test_the_small_group_law_holds_as_polynomials(small):
    rng = random.Random(5)
    for _ in range(300):
        x, y, z, x2, y2 = (rng.choice([element(rng), rng.choice(CORNERS)]) for _ in range(5))
        doubled, added = (bytearray(joined([x, y, z])) for _ in range(2))
        small.call("ed448_double", doubled)
        small.call("ed448_add", added, encoded(x2), encoded(y2))
        e, j = x * x + y * y, 2 * z * z - x * x - y * y
        f, g = z * z - D * x * x2 * y * y2, z * z + D * x * x2 * y * y2
        due = 2 * x * y * j, e * (y * y - x * x), e * j
        due += z * f * (x * y2 + y * x2), z * g * (y * y2 - x * x2), f * g
        assert [each % P for each in elements(doubled + added)] == [each % P for each in due]


def test_every_entry_of_the_small_combs(small):
    tables, tooth = small.read("curve448_combs"), BASE
    size = len(tables) // 3
    for comb in range(3):
        *lower, top = [tooth := times(2**38 if comb or k else 1, tooth) for k in range(4)]
        for index in range(8):
            due, out = top, bytearray(112)
            for k, (x, y) in enumerate(lower):
                due = add(due, (x if index >> k & 1 else -x, y))
            small.call("ed448_look_up", out, tables[comb * size :][:size], index)
            assert tuple(elements(out)) == due
            assert due[0] >> 224 & 0xFFFFFFFF != 0xFFFFFFFF  # or its negation would borrow


@pytest.mark.parametrize(
    ("name", "scalars"), [("m4", ANY_WORDS), ("m4small", ANY_WORDS), ("ref", [0, W * W - 1])]
)
def test_multiples_of_the_base(name, scalars):
    for k in scalars:
        point = bytearray(168)
        library(ED448[name]).call("ed448_multiply_base", point, encoded(k))
        assert affine(*elements(point)) == times(k, BASE)


def test_the_equation_with_scalars_that_no_hash_would_give(tuned):
    rng = random.Random(4)
    secret = rng.randrange(L)
    a = add(times(secret, BASE), LOW_ORDER[2])
    for k in [*SCALARS, with_quotients([1] * 400), pow(W // 2 - 1, -1, L)]:
        s = rng.choice([*SCALARS, words(rng, 14) % L])
        r = add(times((s - k * secret) % L, BASE), rng.choice(LOW_ORDER))
        for claimed in (s, (s + 1) % L):
            arguments = encoded(claimed), joined([*r, 1]), encoded(k), joined([*a, 1])
            assert tuned.call("ed448_equation_holds", *arguments).value == (claimed == s)


def test_decoding_and_encoding_points(m4):
    ys = [*range(12), *range(P - 4, P + 4), W * W - 1, *(1 + 2**bit for bit in range(448, 455))]
    outcomes = set()
    for data in (encoded(y | odd << 455, 57) for y in ys for odd in (0, 1)):
        point, due = bytearray(168), decode_point(data)
        outcomes.add(valid := m4.call("ed448_point_decode", point, data).value)
        assert valid == (due is not None)
        if due:
            assert affine(*elements(point)) == due
            unreduced = [c + P if c + P < W * W else c for c in (*due, 1)]
            m4.call("ed448_point_encode", again := bytearray(57), joined(unreduced))
            assert again == encode_point(due) == data
    assert outcomes == {0, 1}
