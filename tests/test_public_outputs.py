"""A public key, a ciphertext or a signature may lie in memory that others can read. So no operation
uses that buffer as scratch: each byte holds what it held before, zero or its final value."""

import contextlib
import random

import pytest
from scheme_support import operations
from support import full_unless, is_typical, library, shipped

from mupq.board.simulator import Stop, Watchpoint

BEFORE = 0xA5


def states_of_first_argument(board, function, output, *arguments):
    """What it holds after each store to it."""
    states = set()

    @contextlib.contextmanager
    def watcher(simulated, _):
        address = simulated.argument(0)

        def run(cycles):
            while (event := simulated.run(cycles)).stop == Stop.WATCHPOINT:
                states.add(simulated.read(address, len(output)))
            return event

        simulated.set_watchpoints([Watchpoint(address, len(output), reads=False, writes=True)])
        yield run
        simulated.set_watchpoints([])

    output[:] = bytes([BEFORE]) * len(output)
    usual, board.debugger = board.debugger, watcher
    try:
        assert board.call(function, output, *arguments).value == 0
    finally:
        board.debugger = usual
    return states


def check_output(board, function, output, *arguments):
    states = states_of_first_argument(board, function, output, *arguments)
    assert len(states) > 1, function
    for at, values in enumerate(zip(*states, strict=True)):
        assert set(values) <= {BEFORE, 0, output[at]}, f"{function}, byte {at}"


@pytest.mark.parametrize(
    "folder", [full_unless(is_typical(f) and not f.is_portable, f) for f in shipped()]
)
def test_a_public_output_never_holds_anything_else(folder):
    for operation in operations(folder, random.Random(1)):
        if operation[0] not in ("crypto_kem_dec", "crypto_dh"):
            check_output(library(str(folder)), *operation)


@pytest.mark.slow
def test_nor_does_a_key_that_comes_from_a_search():
    """Compressed SIKE goes past its first candidate for one key in nine."""
    (folder,) = (f for f in shipped() if str(f) == "crypto_kem/sikep434compressed/m4")
    for _ in range(24):
        check_output(library(str(folder)), *next(operations(folder, None)))
