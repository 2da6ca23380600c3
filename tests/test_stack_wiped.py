"""What an operation leaves on the stack does not depend on its secret."""

import random
import re

import pytest
from scheme_support import BUILDS, operations
from support import library, shipped

# SIKE and ring-LWE have tests of their own.
FOLDERS = [f for f in shipped() if not re.search("sike|rlwe", f.scheme)]
ABOVE_THE_WIPE = 160  # bytes: the frames of the API's functions


def case(folder, build):
    is_other_set = re.search("3072|ml-kem-(512|1024)|ml-dsa-(44|87)|nums384", folder.scheme)
    is_slow = folder.is_portable or build == "O0" or (build != "O3" and bool(is_other_set))
    return pytest.param(folder, build, id=f"{folder}-{build}", marks=[pytest.mark.full] * is_slow)


def check_wiping(folder, board):
    rng, first = random.Random(1), {}
    for _ in range(2):
        for operation in operations(folder, rng):
            residue = board.call(*operation, 0, 0).residue  # a prologue may push spare registers
            assert len(residue) > 500 and not any(residue[:-ABOVE_THE_WIPE]), operation[0]
            assert residue == first.setdefault(operation[0], residue), operation[0]


@pytest.mark.parametrize(("folder", "build"), [case(f, b) for f in FOLDERS for b in BUILDS])
def test_no_secret_is_left_behind(folder, build):
    check_wiping(folder, library(str(folder), **BUILDS[build]))
