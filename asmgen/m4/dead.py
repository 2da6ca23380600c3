"""Drops the instructions on which no store and no result depends."""

import copy
from dataclasses import replace

from asmgen.m4.block import Block
from asmgen.m4.flags import check_ge, with_carries_saved
from asmgen.m4.instructions import Flag, Unit
from asmgen.m4.ops import Op


def _is_understood(op: Op) -> bool:
    """Whether its values and its carry say all that it reads and does."""
    if any(not s.instruction or (s.address and s.address.writes_back) for s in op.statements):
        return False
    if any(s.mnemonic != s.instruction.mnemonic for s in op.statements if s.instruction):
        return False  # it has a condition
    return op.carry_in is not None or Flag.CARRY not in op.reads


def pruned(block: Block) -> Block:
    """A copy without them. Misused flags are refused even in dead code."""
    check_ge(block)
    list(with_carries_saved(block.ops))
    needed: set[object] = set(block.results.values())
    all_flags_needed = False  # by an instruction that was given as text
    kept: list[Op] = []
    for op in reversed(block.ops):
        has_effect = op.overwrites or Flag.GE in op.writes or not _is_understood(op)
        is_live = has_effect or not needed.isdisjoint([*op.outputs, op.carry_out])
        is_live |= all_flags_needed and op.unit == Unit.ALU and op.name.endswith("s")
        if is_live:
            needed.update(op.inputs, [op.carry_in] if op.carry_in else [])
            all_flags_needed |= op.unit == Unit.ALU and bool(op.outputs) and not _is_understood(op)
            kept.append(op)
        elif op.comment and kept and not kept[-1].comment:
            kept[-1] = replace(kept[-1], comment=op.comment)
    live = copy.copy(block)
    live.ops = kept[::-1]
    return live
