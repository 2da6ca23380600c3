"""The example of docs/guide/asmgen.md, and loops, on the virtual board."""

import random
import struct

import pytest
from bare_metal import SRAM1, Program
from support import blocks

from asmgen.m4 import Block, Loop, kernel
from asmgen.m4.loop import function
from asmgen.text import assembly_file, word_table

A, B, C = (SRAM1 + 0x400 * k for k in range(3))


def called(source, name, arguments, memory):
    setting = "; ".join(f"set r{k}, {word}" for k, word in enumerate(arguments))
    program = Program(f"fpu_on; {setting}; bl {name}", f"{source}\n.text")
    for address, data in memory.items():
        program.write(address, data)
    program.run_to("done")
    return program


@pytest.fixture(scope="module")
def example():
    exec(blocks("asmgen.md", "python")[0], names := {})
    return names["source"]


@pytest.mark.parametrize(("a", "b"), [(2**127 - 1, 1), (3**80, 5**55), (2**128 - 1, 2**128 - 1)])
def test_the_addition(example, a, b):
    memory = {A: a.to_bytes(16, "little"), B: b.to_bytes(16, "little")}
    program = called(example, "add128", [C, A, B], memory)
    assert int.from_bytes(program.read(C, 16), "little") == (a + b) % 2**128


def test_the_reduction(example):
    xs = [0, 3328, 3329, 6657, *random.Random(0).choices(range(6658), k=252), 5000]
    program = called(example, "reduce", [A], {A: struct.pack("<257H", *xs)})
    assert program.read(A, 514) == struct.pack("<257H", *(x % 3329 for x in xs[:256]), 5000)


def test_a_variable_carries_from_turn_to_turn_in_place():
    loop = Loop(8, {"r0": 8, "r1": 8})
    loop.may_alias("r0", "r1")
    factor, place = loop.pinned(0xFFFFFFF1), loop.variable(7)
    carry = loop.read(place)
    for k in range(2):
        low, carry = loop.long("umaal", carry, 0, loop.word("r1", k), factor)
        loop.set_word("r0", k, low)
    loop.write(place, carry)
    source = assembly_file("a test", "", function("scale", "", [loop]))
    a = 2**512 - 3**99
    program = called(source, "scale", [A, A], {A: a.to_bytes(64, "little")})
    assert int.from_bytes(program.read(A, 64), "little") == (a * 0xFFFFFFF1 + 7) % 2**512


def test_tables_and_text_outside_the_table():
    block = Block()
    x, y = block.load_table("numbers", 2)
    z = block.load(block.address_of("numbers"), 8)
    quotient = block.op("udiv {0}, {1}, {2}", block.argument("r0"), x)
    block.results = {"r0": block.op("mla", quotient, y, z)}
    table = word_table("numbers", [7, 11, 13], "")
    source = assembly_file("a test", "", kernel("f", "", [block]), table)
    assert called(source, "f", [100], {}).register(0) == 100 // 7 * 11 + 13
