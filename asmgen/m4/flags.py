"""Sees to it that each instruction finds the flags that it was promised, or refuses the block.

Only arithmetic touches the flags, and the scheduler keeps its order, so the block's order decides.
"""

from collections.abc import Iterator, Sequence

from asmgen.m4.block import Block
from asmgen.m4.instructions import INSTRUCTIONS, Flag
from asmgen.m4.ops import GE, Carry, Op, Value, make_op


def _at(ops: Sequence[Op], position: int) -> str:
    return f"{ops[position].name} (instruction {position})"


def with_carries_saved(ops: Sequence[Op]) -> Iterator[Op]:
    """Lets carry chains interleave: a carry that must outlive the flag is kept as a mask. An
    instruction that sets the flag without being part of a chain may not stand inside one."""
    needed_until = {op.carry_in: position for position, op in enumerate(ops)}
    in_flag: Carry | None = None
    masks: dict[Carry, Value] = {}
    for position, op in enumerate(ops):
        needed = in_flag is not None and needed_until.get(in_flag, 0) > position
        stray = not op.carry_out and Flag.CARRY in op.writes
        if stray and needed:
            reader = _at(ops, needed_until[in_flag])
            raise ValueError(f"{_at(ops, position)} overwrites the carry flag that {reader} needs")
        restores = op.carry_in is not None and op.carry_in is not in_flag
        if (restores or op.carry_out) and in_flag and needed:
            anything = op.inputs[0] if op.inputs else Value(home=0)
            yield (save := make_op(INSTRUCTIONS["sbc"], anything, anything))
            masks[in_flag] = save.outputs[0]
        if op.carry_in and restores:
            if op.carry_in not in masks:
                raise ValueError(f"{_at(ops, position)} takes a carry from outside the block")
            yield make_op(INSTRUCTIONS["rsbs"], masks[op.carry_in], 0)
        in_flag = None if stray else op.carry_out or op.carry_in or in_flag
        yield op


def check_ge(block: Block) -> None:
    """A SEL given as text does not say whose flags it wants, so it gets the latest. That is refused
    if they replaced, unread, those of an instruction that has no other purpose."""
    ops = block.ops
    used = {*block.results.values(), *(value for op in ops for value in op.inputs)}
    in_flags: GE | None = block.ge_on_entry
    made = {block.ge_on_entry}
    writer = 0
    waiting = lost = False  # flags that were set for their own sake: not read yet, and never read
    for position, op in enumerate(ops):
        if Flag.GE in op.reads:
            reader = _at(ops, position)
            if op.ge_in and op.ge_in not in made:
                raise ValueError(f"{reader} takes GE flags from outside the block")
            if op.ge_in is not in_flags if op.ge_in else lost:
                raise ValueError(f"{_at(ops, writer)} overwrites the GE flags that {reader} needs")
            waiting = lost = False
        if Flag.GE in op.writes:
            in_flags, writer = op.ge_out, position
            made |= {op.ge_out} if op.ge_out else set()
            only_for_flags = used.isdisjoint(op.outputs)
            waiting, lost = only_for_flags, (waiting or lost) and not only_for_flags
