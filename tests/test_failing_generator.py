"""A product's randombytes may fail. No operation then reports success."""

import contextlib
import random

import pytest
from scheme_support import operations
from support import full_unless, is_typical, library, shipped

from mupq.board.simulator import LR, PC, Stop


def with_a_failure(board, failing, *operation):
    """Gives the status if that call of randombytes fails, or None if there are fewer calls."""
    entry, calls = board.address("PQCLEAN_randombytes"), []

    @contextlib.contextmanager
    def generator(simulated, _):
        def run(cycles):
            event = simulated.run(cycles)
            while event.stop == Stop.BREAKPOINT and simulated.register(PC) == entry:
                calls.append(entry)
                if len(calls) == failing:
                    simulated.set_register(0, -1)
                    simulated.set_register(PC, simulated.register(LR) & ~1)
                event = simulated.run(cycles)
            return event

        simulated.add_breakpoint(entry)
        yield run
        simulated.remove_breakpoint(entry)

    usual, board.debugger = board.debugger, generator
    try:
        status = board.call(*operation).value
    finally:
        board.debugger = usual
    return status if len(calls) >= failing else None


@pytest.mark.parametrize(
    "folder", [full_unless(is_typical(f) and f.implementation == "m4", f) for f in shipped()]
)
def test_no_operation_succeeds_without_its_random_bytes(folder):
    board, statuses = library(str(folder)), []
    for operation in operations(folder, random.Random(1)):
        statuses += [with_a_failure(board, failing, *operation) for failing in (1, 2, 3)]
        assert board.call(*operation).value == 0
    assert 0 not in statuses and -1 in statuses
