"""What an operation leaves on the stack, in the scratch registers and in the flags does not depend
on its secret."""

import random

import pytest
from scheme_support import BUILDS, operations
from support import full_unless, is_typical, library, shipped

from mupq.board.simulator import LR, S0, XPSR

ABOVE_THE_WIPE = 160  # bytes: the frames of the API's functions
ABOVE_THE_HYBRIDS_WIPE = 256  # at -O0, where its four nested calls all have frames
CORE = {"r0": 0, "r1": 1, "r2": 2, "r3": 3, "r12": 12, "lr": LR}
FPU = {f"s{k}": S0 + k for k in range(16)}
NZCV, Q, GE = 0xF << 28, 1 << 27, 0xF << 16
STALE = 0x5EC2E7
ENOUGH_CYCLES = 10_000_000  # a quick scheme gets more than two keys


def left_by(board, operation):
    """Starts from stale registers and set flags, so that a missed one shows for any key."""
    core = board.board
    for number in 1, 2, 3, 12, *FPU.values():
        core.set_register(number, STALE)
    core.set_register(XPSR, core.register(XPSR) | NZCV | Q | GE)
    outcome = board.call(*operation, limit=10**11)  # for compressed SIKE in C at -O0
    assert outcome.value == 0
    left, flags = {name: core.register(k) for name, k in (CORE | FPU).items()}, core.register(XPSR)
    return left | {"NZCV": flags & NZCV, "Q": flags & Q, "GE": flags & GE, "stack": outcome.residue}


def check_wiping(folder, board, above=ABOVE_THE_WIPE):
    """Gives what the first operation leaves."""
    rng, first, keys, start = random.Random(1), {}, set(), board.board.cycles
    for turn in range(8):
        if turn >= 2 and board.board.cycles - start > ENOUGH_CYCLES:
            break
        for operation in operations(folder, rng):
            function, left = operation[0], left_by(board, operation)
            assert len(left["stack"]) > 400 and not any(left["stack"][:-above]), function
            assert left == first.setdefault(function, left), function
            assert (left["GE"], left["Q"]) == (0, 0), function
            assert {left[name] for name in FPU} in ({0}, {STALE}), function
            if function.endswith("keypair"):
                assert bytes(operation[2]) not in keys
                keys.add(bytes(operation[2]))
    return next(iter(first.values()))


def case(folder, build):
    usual_builds = ("O3", "Os", "O0") if is_typical(folder) else ("O3",)
    is_usual = not folder.is_portable and build in usual_builds
    return full_unless(is_usual, folder, build, is_slow=build != "O3" or not is_typical(folder))


@pytest.mark.parametrize(("folder", "build"), [case(f, b) for f in shipped() for b in BUILDS])
def test_no_secret_is_left_behind(folder, build):
    is_deeper = (folder.scheme, build) == ("x448-sikep434", "O0")
    above = ABOVE_THE_HYBRIDS_WIPE if is_deeper else ABOVE_THE_WIPE
    left = check_wiping(folder, library(str(folder), **BUILDS[build]), above)
    if str(folder) == "crypto_dh/x448/m4small":  # it promises to leave the FPU alone
        assert left["s0"] == STALE
