"""Every tuned folder runs with the FPU off: right, in constant time, wiped and hardly slower."""

import functools
import random

import pytest
from scheme_support import operations
from support import full_unless, is_typical, library, pkm4, shipped

TUNED = [folder for folder in shipped() if not folder.is_portable]
FOLDERS = pytest.mark.parametrize(
    "folder", [full_unless(is_typical(f) and "compressed" not in f.scheme, f) for f in TUNED]
)
ABOVE_THE_WIPE = 160  # bytes: the frames of the API's functions
MOST_SLOWDOWN = 1.03


@functools.cache
def outcomes(folder):
    """Of each operation, with and without the FPU, on the same inputs and random bytes."""
    hard, soft = (library.__wrapped__(str(folder), float_abi=abi) for abi in ("hard", "soft"))
    pairs = {}
    for function, *arguments in operations(folder, random.Random(1)):
        copies = [bytearray(a) if isinstance(a, bytearray) else a for a in arguments]
        pairs[function] = hard.call(function, *copies), soft.call(function, *arguments)
        assert copies == arguments and pairs[function][1].value == 0, function
    return pairs


@pytest.mark.slow
@FOLDERS
def test_it_is_hardly_slower(folder):
    for function, (hard, soft) in outcomes(folder).items():
        assert soft.cycles <= MOST_SLOWDOWN * hard.cycles, function


@pytest.mark.slow
@FOLDERS
def test_its_stack_is_wiped(folder):
    for function, (_, soft) in outcomes(folder).items():
        assert soft.stack > 500 and not any(soft.residue[:-ABOVE_THE_WIPE]), function


@pytest.mark.slow
@pytest.mark.parametrize(
    "folder", [full_unless(f.scheme in ("rlwe256ct", "rsa1024-oaep", "x25519"), f) for f in TUNED]
)
def test_it_gives_the_known_answer_in_constant_time(folder):
    for check, due in ((), "the first known answer"), (("--constant-time",), "SUCCESSFUL"):
        done = pkm4("test", "-p", "virtual", "-i", "1", "--float-abi", "soft", *check, folder)
        assert done.returncode == 0 and due in done.stdout, done.text[-4000:]
