"""What the back end refuses, what it keeps in order, and instructions that are given as text."""

import pytest

from asmgen.m4 import Block, Code, Function, Loop, Machine, Place, Shifted, Value, compile_block
from asmgen.m4.instructions import Unit
from asmgen.m4.ops import Op


def start():
    block = Block()
    return block, block.argument("r0"), block.argument("r1")


def run(block, x, y, *pool):
    machine = Machine({"r0": x, "r1": y, "sp": 0x1000})
    machine.write(0x100, bytes(range(16)))
    machine.run(compile_block(block, *pool).lines)
    return machine


def chain_around(inside):
    block, x, y = start()
    low, carry = block.add(x, y)
    inside(block, x, y)
    block.results = {"r0": low, "r1": block.add(block.constant(0), 0, carry)[0]}
    return block


@pytest.mark.parametrize(
    "inside",
    [
        lambda b, x, y: b.alu("subs", x, y),
        lambda b, x, y: b.op("ands", x, Shifted(y, "lsr #1")),
        lambda b, x, y: b.op("ands", x, 0x100),
        lambda b, x, y: b.shift("lsls", x, 1),
        lambda b, x, y: b.op("adds.w {0}, {1}, #1", x),
        lambda b, x, y: b.op("LSRS {0}, {1}, {2}", x, y),
        lambda b, x, y: b.op("negs {0}, {1}", x),
        lambda b, x, y: b.op("cmp {1}, {2}\nite eq\nmoveq {0}, #1\nmovne {0}, #0", x, y),
        lambda b, x, y: b.append(Op("msr APSR_nzcvq, {0}", (), (x,))),
    ],
)
def test_a_carry_chain_refuses_what_sets_the_flag(inside):
    with pytest.raises(ValueError, match=r"\(instruction 1\) overwrites the carry flag that adcs"):
        compile_block(chain_around(inside))


@pytest.mark.parametrize(
    "inside",
    [
        lambda b, x, y: b.alu("ands", x, y),
        lambda b, x, y: b.op("uadd8", x, y),
        lambda b, x, y: b.with_carry("lsrs", y, 2),
        lambda b, x, y: b.subtract(y, x),
    ],
)
def test_a_carry_chain_survives_the_rest(inside):
    assert run(chain_around(inside), 0xFFFFFFFF, 1).registers["r1"] == 1


def test_flags_do_not_cross_between_blocks():
    first, x, y = start()
    carry, ge = first.add(x, y)[1], first.with_ge("uadd8", x, y)[1]
    for use in lambda b, x, y: b.add(x, y, carry), lambda b, x, y: b.select(ge, x, y):
        use(*(arguments := start()))
        with pytest.raises(ValueError, match="from outside the block"):
            compile_block(arguments[0])


@pytest.mark.parametrize("flags", ["made", "on entry", "as text"])
def test_sel_refuses_overwritten_flags(flags):
    block, x, y = start()
    if flags == "as text":
        block.op("uadd8 {0}, {1}, {1}", x)
        block.op("sel {0}, {1}, {2}", block.op("sadd16 {0}, {1}, {2}", x, y), y)
    else:
        ge = block.with_ge("uadd8", x, x)[1] if flags == "made" else block.ge_on_entry
        block.select(ge, block.op("sadd16", x, y), y)
    with pytest.raises(ValueError, match=r"sadd16 .* overwrites the GE flags that sel"):
        compile_block(block)


def test_sel_as_text_takes_the_latest_flags():
    block, x, y = start()
    total = block.op("uadd16 {0}, {1}, {1}", x)
    difference = block.op("usub16 {0}, {1}, {2}", total, y)
    block.results = {"r0": block.op("sel {0}, {1}, {2}", difference, total)}
    assert run(block, 0x00020005, 0x00070007).registers["r0"] == 0x00040003


@pytest.mark.parametrize(
    "load",
    [
        lambda b, p: b.load(p, 2, "ldrh"),
        lambda b, p: b.load(b.op("add", p, 2), 0, "ldrh"),
        lambda b, p: b.op("ldrh {0}, [{1}, #2]", p),
    ],
)
def test_a_halfword_load_keeps_its_side_of_a_word_store(load):
    block, p, x = start()
    before = load(block, p)
    block.store(p, 0, block.op("mvn", x))
    block.results = {"r0": before, "r1": load(block, p)}
    machine = run(block, 0x100, 0x12345678)
    assert (machine.registers["r0"], machine.registers["r1"]) == (0x0302, 0xEDCB)


def test_a_loop_orders_its_halfwords_and_words():
    loop = Loop(1, {"r0": 0, "r1": 0})
    before = loop.word("r0", 0)
    loop.set_halfword("r0", 1, loop.op("mvn", loop.word("r0", 2)))
    loop.set_word("r1", 0, loop.halfword("r0", 1))
    loop.set_word("r1", 1, before)
    machine = Machine({"r0": 0x100, "r1": 0x200})
    machine.write(0x100, bytes(range(16)))
    machine.run(loop.code().lines)
    assert machine.read(0x200, 8).hex() == "f7f6ffff00010203"


def test_spills_avoid_the_stack_words_of_the_block():
    block, p, x = start()
    block.write(Place("sp", 0), x)
    words = [block.load(p, k, "ldrb") for k in range(12)]
    total = block.read(Place("sp", 0))
    for word in reversed(words):
        total = block.op("add", word, total)
    block.results = {"r0": total}
    assert run(block, 0x100, 1000, ["r0", "r1", "r2", "r3"]).registers["r0"] == 1066


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda b, x: b.op("smlab", x, x, x), "smlab is not in the table"),
        (lambda b, x: b.op("smlabb", x, x), "takes 3 operands, not 2"),
        (lambda b, x: b.op("umull", x, x), "has 2 results"),
        (lambda b, x: b.op("ubfx", x, 32, 1), "cannot hold the number 32"),
        (lambda b, x: b.op("ubfx", x, x, 1), "takes a number"),
        (lambda b, x: b.op("mul", x, Shifted(x, "lsl #1")), "cannot shift"),
        (lambda b, x: b.op("sxtb", Shifted(x, "ror #4")), "cannot shift"),
        (lambda b, x: b.op("sel", x, x), "use Block.select"),
        (lambda b, x: b.op("vmov", "s0"), "moves data"),
        (lambda b, x: b.with_carry("adcs", x, x), "needs a carry"),
        (lambda b, x: b.with_carry("eor", x, x), "does not give"),
        (lambda b, x: b.with_ge("qadd16", x, x), "does not set the GE flags"),
        (lambda b, x: b.long("umlal", "r4", x, x, x), "must leave alone"),
        (lambda b, x: b.load(x, 4096), "cannot hold the number 4096"),
        (lambda b, x: b.load_pair(x, 2), "cannot hold the number 2"),
        (lambda b, x: Loop(2, {"r0": 0}).code(), "r0 counts the turns"),
        (lambda b, x: Loop(2, {"r0": 4, "r1": 8}).may_alias("r0", "r1"), "different steps"),
    ],
)
def test_mistakes_are_named(write, message):
    block, x, _ = start()
    with pytest.raises(ValueError, match=message):
        write(block, x)


def test_ops_made_from_text():
    block, p, x = start()
    block.append(Op("str.w {0}, [{1}, #4]", (), (x, p), unit=Unit.STORE, place=4))
    block.append(Op("ldr.w {0}, [{1}, #4]", (word := Value(),), (p,), 0, Unit.LOAD, 4))
    block.results = {"r0": block.op("bfi {0}, {2}, #8, #8", word, x, tied=1)}
    assert run(block, 0x100, 0x11223344).registers["r0"] == 0x11224444


@pytest.mark.parametrize(
    ("line", "stack"),
    [
        ("ldm.w r0!, {r2-r6}", 12),
        ("1: ldr r0, [r1, fp, lsl #2]  @ not r4", 4),
        ("vldm r0, {s14-s17}", 8),
        ("vmov r0, r1, d8", 8),
        ("bl r4_helper", 4),
        ("blx r3", 4),
    ],
)
def test_a_function_saves_what_its_lines_name(line, stack):
    assert Function("f", "", Code([line], 0, 0)).stack == stack


def test_dead_instructions_are_dropped_but_not_a_carry_that_is_needed():
    block, p, x = start()
    block.op("mul", block.load(p, 4), x)
    _, carry = block.add(x, x)
    word, carry = block.add(x, 0, carry)
    block.add(word, word, carry)
    block.results = {"r0": word}
    names = [line.split()[0].removesuffix(".w") for line in compile_block(block).lines]
    assert [name for name in names if name != "mov"] == ["adds", "adcs"]
    assert run(block, 0x100, 1 << 31).registers["r0"] == (1 << 31) + 1
