"""After an operation on secrets, the scratch registers and the flags say nothing about them."""

import random
import re

import pytest
from scheme_support import BUILDS, operations
from support import full_unless, is_typical, library, shipped

from mupq.board.simulator import LR, S0, XPSR

TUNED = [folder for folder in shipped() if not folder.is_portable]
CORE = {"r0": 0, "r1": 1, "r2": 2, "r3": 3, "r12": 12, "lr": LR}
FPU = {f"s{k}": S0 + k for k in range(16)}
NZCV, Q, GE = 0xF << 28, 1 << 27, 0xF << 16
STALE = 0x5EC2E7


def left_by(board, operation):
    """Starts from stale registers and set flags, so that a missed one shows for any key."""
    core = board.board
    for number in 1, 2, 3, 12, *FPU.values():
        core.set_register(number, STALE)
    core.set_register(XPSR, core.register(XPSR) | NZCV | Q | GE)
    assert board.call(*operation).value == 0
    left = {name: core.register(number) for name, number in (CORE | FPU).items()}
    flags = core.register(XPSR)
    return left | {"NZCV": flags & NZCV, "Q": flags & Q, "GE": flags & GE}


def case(folder, build):
    return full_unless(build == "O3" and is_typical(folder), folder, build)


@pytest.mark.parametrize(("folder", "build"), [case(f, build) for f in TUNED for build in BUILDS])
def test_registers_and_flags_do_not_depend_on_the_key(folder, build):
    board, rng = library(str(folder), **BUILDS[build]), random.Random(1)
    first, keys = {}, set()
    for _ in range(2 if re.search("sike|rsa", folder.scheme) else 8):
        for operation in operations(folder, rng):
            function, left = operation[0], left_by(board, operation)
            assert left == first.setdefault(function, left), function
            assert (left["GE"], left["Q"]) == (0, 0), function
            assert {left[name] for name in FPU} in ({0}, {STALE}), function
            if str(folder) == "crypto_dh/x448/m4small":  # it promises to leave the FPU alone
                assert left["s0"] == STALE, function
            if function.endswith("keypair"):
                assert bytes(operation[2]) not in keys
                keys.add(bytes(operation[2]))
