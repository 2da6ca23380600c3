"""A back end for straight-line Cortex-M4 code.

A generator writes a Block with as many values as it likes, from the table in `instructions`. `dead`
drops those that nothing needs, `spill` decides which are in registers when, `spare` says where the
others lie, `schedule` places the loads and stores where the pipeline hides them, `low` and `emit`
name the registers, and `short` takes the 16-bit encodings. `interpreter` runs a block before or
after all that. docs/guide/asmgen.md is the guide.
"""

from asmgen.m4.block import Block, rotated
from asmgen.m4.function import REGISTERS, Code, Function, compile_block, kernel
from asmgen.m4.interpreter import Machine
from asmgen.m4.loop import Loop
from asmgen.m4.memory import Place
from asmgen.m4.ops import GE, Carry, Shifted, Value

__all__ = [
    "GE",
    "REGISTERS",
    "Block",
    "Carry",
    "Code",
    "Function",
    "Loop",
    "Machine",
    "Place",
    "Shifted",
    "Value",
    "compile_block",
    "kernel",
    "rotated",
]
