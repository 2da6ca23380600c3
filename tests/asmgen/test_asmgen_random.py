"""Each stage of the back end keeps the meaning of random blocks, within its registers."""

import copy

import pytest
from asmgen_support import DATA, SIZE, STACK, Snippets
from random_blocks import FRAME, PINNED, RandomBlock

from asmgen.m4 import REGISTERS, Block, Place, compile_block
from asmgen.m4.schedule import cycles, schedule
from asmgen.m4.short import shortened
from asmgen.m4.spill import spill

POOL = [register for register in REGISTERS if register not in PINNED]
SEEDS = [range(48), pytest.param(range(48, 1000), marks=pytest.mark.full)]


def registers(seed):
    return 5 + seed % 8


def compiled(case, seed):
    fpu = range(2, 2 + seed % 3 * 4)
    code = compile_block(case.block, POOL[: registers(seed)], fpu, FRAME)
    return shortened(code.lines, stall_price=seed % 4), code.frame


def interpreted(case, block):
    state = copy.deepcopy(case.start)
    state.interpret(block)
    return case.outcome(state)


def as_block(case, ops, results):
    """From here on, the flags are whatever the instructions before have left."""
    ops = [copy.copy(op) for op in ops]
    for op in ops:
        op.carry_in = op.ge_in = None
        op.displaces = ()
    return Block(ops, case.block.arguments, results)


def most_alive(ops):
    alive, most = set(), 0
    for op in reversed(ops):
        most = max(most, len(alive | set(op.outputs)))
        alive = (alive - set(op.outputs)) | set(op.inputs)
        most = max(most, len(alive))
    return most, len(alive)


@pytest.mark.parametrize("seeds", SEEDS)
def test_the_interpreter_the_spiller_and_the_scheduler(seeds):
    slots = saved = 0
    for seed in seeds:
        case = RandomBlock(seed)
        due = case.outcome(case.expected)
        assert interpreted(case, case.block) == due, seed

        spilled = spill(case.block, registers(seed))
        places = {slot: Place("sp", FRAME + 4 * k) for k, slot in enumerate(spilled.slots())}
        ops = spilled.ops(places)
        most, at_start = most_alive(ops)
        assert most <= registers(seed), seed
        assert all(value.home is None for op in ops for value in op.inputs), seed
        assert interpreted(case, as_block(case, ops, spilled.results)) == due, seed

        order = schedule(ops, registers(seed), at_start)
        assert len(order) == len(ops) and set(order) == set(ops), seed
        assert most_alive(order)[0] <= registers(seed), seed
        assert interpreted(case, as_block(case, order, spilled.results)) == due, seed
        slots, saved = slots + len(places), saved + cycles(ops) - cycles(order)
    assert slots > 5 * len(seeds) and saved > 5 * len(seeds)


@pytest.mark.slow
@pytest.mark.parametrize("seeds", SEEDS)
def test_compiled_blocks_in_the_interpreter(seeds):
    for seed in seeds:
        case = RandomBlock(seed)
        (lines, frame), state = compiled(case, seed), copy.deepcopy(case.start)
        state.run(lines)
        assert case.outcome(state) == case.outcome(case.expected), seed
        assert all(at < DATA + SIZE or STACK <= at < STACK + frame for at in state.memory), seed


def test_compiled_blocks_on_the_board():
    cases = {seed: RandomBlock(seed) for seed in range(5000, 5024)}
    board = Snippets([compiled(case, seed)[0] for seed, case in cases.items()])
    for k, (seed, case) in enumerate(cases.items()):
        board.write(STACK, case.start.read(STACK, FRAME))
        end, _ = board.execute(k, case.start)
        end.write(STACK, board.read(STACK, FRAME))
        assert case.outcome(end) == case.outcome(case.expected), seed
