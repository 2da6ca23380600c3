"""What Curve448's field has beyond the functions that test_fields.py tests."""

import random
import struct

import pytest
from curve448_cases import CORNERS, ED448, X448, Raw, W, any_form, call, element
from curve448_model import P, encoded
from support import library


@pytest.fixture(params=ED448)
def board(request):
    return library(ED448[request.param])


def test_scale_add(board):
    rng = random.Random(1)
    for _ in range(3000):
        a, factor = element(rng), rng.choice([0, 1, 2, 39081, 2**24 - 1, rng.getrandbits(24)])
        b = rng.choice([element(rng), any_form(rng, element(rng) - a * factor)])
        assert call(board, "fe448_scale_add", a, b, Raw(factor)) % P == (a * factor + b) % P


def test_repeated_squarings(board):
    rng = random.Random(2)
    roots = [any_form(rng, pow(element(rng), (P + 1) // 4, P)) for _ in range(500)]
    for a in CORNERS + roots + [element(rng) for _ in range(1000)]:
        for times in (1, 3):
            assert call(board, "fe448_sqr_times", a, Raw(times)) % P == pow(a, 2**times, P)


def test_tighten():
    rng, board = random.Random(5), library(ED448["m4"])
    tops = [0, 1, 2, 3, 2**24 - 1]
    cases = [low + top * W * W for low in CORNERS for top in tops]
    cases += [element(rng) + rng.choice(tops) * rng.choice([P, W * W]) for _ in range(2000)]
    for a in cases:
        assert call(board, "fe448_tighten", Raw(encoded(a, 60))) % P == a % P


def test_inversion_by_division_steps():
    rng, board = random.Random(6), library(X448["m4"])
    cases = CORNERS + [2**k for k in range(448)] + [element(rng) for _ in range(300)]
    for a in cases + [pow(a, P - 2, P) for a in CORNERS]:
        assert call(board, "fe448_invert", a) * a % P == (a % P != 0)
    assert call(board, "fe448_invert", 0) % P == call(board, "fe448_invert", P) % P == 0


def test_the_matrix_product_of_inversion_at_its_bounds():
    rng, board = random.Random(7), library(X448["m4"])
    limbs = [0, 1, -1, 2**31 - 1, -(2**31)]

    def signed(values):
        return struct.pack(f"<{len(values)}i", *values)

    def row():
        u = rng.choice([0, 2**30, 2**29, rng.getrandbits(30)])
        return [rng.choice([1, -1]) * entry for entry in (u, 2**30 - u)]

    for _ in range(500):
        pair, rows = [rng.choice(limbs) for _ in range(34)], [row(), row()]
        buffer = bytearray(signed(pair))
        board.call("curve448_transform", buffer, signed(rows[0] + rows[1]))
        x, y = (sum(limb << 32 * k for k, limb in enumerate(pair[at::2])) for at in (0, 1))
        for at, (u, v) in enumerate(rows):
            limbs_out = struct.unpack("<34i", buffer)[at::2]
            got = sum(limb << 32 * k for k, limb in enumerate(limbs_out))
            lowest = (u * x + v * y + 2**31) % 2**32 - 2**31
            assert got << 32 == u * x + v * y + lowest * P


@pytest.mark.parametrize("folder", [X448["ref"], X448["m4small"], ED448["m4"]])
def test_powers(folder):
    board = library(folder)
    for a in (0, 1, P - 1, P, W * W - 1, random.Random(8).getrandbits(448)):
        assert call(board, "fe448_inverse_root", a) % P == pow(a, (P - 3) // 4, P)
        assert call(board, "fe448_invert", a) % P == pow(a, P - 2, P)
