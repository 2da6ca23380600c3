"""A back end for straight-line Cortex-M4 code.

A generator writes a Block with as many values as it likes. `spill` decides which of them are in
registers when, `schedule` places the loads and stores where the pipeline hides them, and `emit`
names the registers and keeps every 32-bit instruction on a word boundary.
"""

from asmgen.m4.block import Block, Carry, Place, Value
from asmgen.m4.function import REGISTERS, Code, Function, compile_block, kernel

__all__ = [
    "REGISTERS",
    "Block",
    "Carry",
    "Code",
    "Function",
    "Place",
    "Value",
    "compile_block",
    "kernel",
]
