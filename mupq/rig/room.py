"""What happens when a folder does not fit the usual layout of a board's RAM."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from mupq.build import Builder, Config
from mupq.catalog import Folder, targets
from mupq.errors import Failure, OutOfRam
from mupq.platforms import Virtual
from mupq.rig import Overflow, Rig

Result = TypeVar("Result")


def with_room(rig: Rig, task: Callable[[Rig], Result]) -> tuple[Result, Config]:
    """Runs the task in the first layout that it fits, and gives that too."""
    usual = rig.builder.config
    for config in (usual, *(usual.roomier() if rig.may_move else ())):
        moved = rig if config == usual else replace(rig, builder=Builder(config))
        try:
            return task(moved), config
        except OutOfRam as failure:
            if failure.is_final:  # a step of the task has been through the layouts itself
                raise
            if config == usual or not config.keys:  # that the spare bank is full would say little
                telling = failure
    telling.is_final = True
    raise telling


def remark(usual: Config, used: Config) -> str:
    moves = [f"the stack in {used.stack.upper()}"] if used.stack != usual.stack else []
    moves += [f"the keys in {used.keys.upper()}"] if used.keys else []
    moves += ["smaller buffers"] if used.frugal else []
    return f"for want of RAM, with {' and '.join(moves)}" if moves else ""


def fits_a_larger_board(rig: Rig, folder: Folder, overflow: Overflow) -> bool:
    """Then it is only too big for this one, and has not recursed without end."""
    own = rig.platform.target
    larger = targets.roomiest_twin(own)
    if not (larger and larger.ram and own.ram and larger.ram.kib > own.ram.kib):
        return False
    config = replace(rig.builder.config, board=larger.name, stack="", opencm3="")
    there = replace(rig, platform=Virtual(target=larger), builder=Builder(config))
    try:
        list(there.rounds(folder, overflow.kind, replace(overflow.job, clock_mhz=None)))
    except Failure:
        return False
    return True
