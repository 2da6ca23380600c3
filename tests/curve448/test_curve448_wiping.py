"""What an operation leaves on the stack and in the registers does not depend on its secret."""

import random

import pytest
from curve448_cases import ED448, X448
from curve448_model import encoded
from support import library

from mupq.board.simulator import S0, XPSR

BUILDS = {
    "O3": {},
    "Os": {"opt": "size"},
    "O0": {"opt": "debug"},
    "O3-lto": {"lto": True},
    "Os-lto": {"opt": "size", "lto": True},
}
SCRATCH_REGISTERS = [0, 1, 2, 3, 12, XPSR, *range(S0, S0 + 16)]
ABOVE_THE_WIPE = 160  # bytes: the frames of the API's functions


def operations(folder, rng):
    """Link-time optimisation keeps only the API, whose key generation draws its own secret."""
    if "x448" in folder:
        yield "crypto_dh_keypair", bytearray(56), bytearray(56)
        yield "crypto_dh", bytearray(56), encoded(5), rng.randbytes(56)
    else:
        yield "crypto_sign_keypair", bytearray(57), bytearray(114)
        yield "crypto_sign", bytearray(115), bytearray(4), b"!", 1, rng.randbytes(114)


@pytest.mark.parametrize(
    ("folder", "build"),
    [
        pytest.param(folder, build, marks=[pytest.mark.full] * ("ref" in folder or build == "O0"))
        for folder in [*X448.values(), *ED448.values()]
        for build in BUILDS
    ],
)
def test_no_secret_is_left_behind(folder, build):
    board, rng = library(folder, **BUILDS[build]), random.Random(1)

    def left_by(operation):
        residue = board.call(*operation, 0, 0).residue  # a prologue may push spare registers
        assert len(residue) > 500 and not any(residue[:-ABOVE_THE_WIPE])
        return residue, [board.board.register(k) for k in SCRATCH_REGISTERS]

    for first, second in zip(operations(folder, rng), operations(folder, rng), strict=True):
        assert left_by(first) == left_by(second)
        assert first != second
