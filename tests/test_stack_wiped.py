"""What an operation leaves on the stack does not depend on its secret."""

import random
import re

import pytest
from scheme_support import BUILDS, operations
from support import full_unless, is_typical, library, shipped

# SIKE and ring-LWE have tests of their own.
FOLDERS = [f for f in shipped() if not re.search("sike|rlwe", f.scheme)]
ABOVE_THE_WIPE = 160  # bytes: the frames of the API's functions


def case(folder, build):
    is_quick = build == "O3" or (build == "Os" and is_typical(folder))
    return full_unless(is_quick and not folder.is_portable, folder, build)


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
