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


@pytest.mark.parametrize(
    "folder", [full_unless(is_typical(f) and not f.is_portable, f) for f in shipped()]
)
def test_a_public_output_never_holds_anything_else(folder):
    board = library(str(folder))
    for function, output, *arguments in operations(folder, random.Random(1)):
        if function not in ("crypto_kem_dec", "crypto_dh"):
            states = states_of_first_argument(board, function, output, *arguments)
            assert len(states) > 1, function
            for at, values in enumerate(zip(*states, strict=True)):
                assert set(values) <= {BEFORE, 0, output[at]}, f"{function}, byte {at}"
