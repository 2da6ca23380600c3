"""Every row of the table, in every form of its operands, against the virtual board."""

import random

import pytest
from asmgen_support import DATA, SIZE, Snippets, machine
from bare_metal import FLASH

from asmgen.m4 import Block, Loop, Shifted, Value
from asmgen.m4.instructions import FLEXIBLE, INSTRUCTIONS, Unit
from asmgen.m4.ops import Op, make_op
from asmgen.m4.schedule import cycles
from asmgen.m4.spill import spill

IMMEDIATES = (0, 0xFF, 0x100, 0x80000000, 0xFF000000, 0x00AB00AB, 0xAB00AB00, 0xFFFFFFFF)
FORMS, STATES = 16, 8
PADDING = Op("mov.w r0, r0")


def operand(rng, form):
    kinds = []
    if form.register:
        kinds.append(Value())
    for kind, amounts in form.shifts.items():
        by = rng.choice([amounts[1], amounts[-1], rng.choice(amounts)])
        kinds.append(Shifted(Value(), f"{kind} #{by}"))
    if form.numbers is FLEXIBLE.numbers:
        kinds.append(rng.choice(IMMEDIATES))
    elif numbers := form.numbers:
        kinds.append(rng.choice([numbers[0], numbers[-1], rng.choice(numbers)]))
    return rng.choice(kinds)


def instance(rng, row):
    """An op, and its line. The pointer of an access is r7, and its index r8."""
    operands = [operand(rng, form) for form in row.operands]
    if row.mnemonic in ("ubfx", "sbfx", "bfi", "bfc"):
        operands[-1] = min(operands[-1], 32 - operands[-2])
    if row.mnemonic == "vmov":
        operands = ["s3"]
    if row.width:
        operands[-2] = "r7"
        if isinstance(operands[-1], int):
            operands[-1] = row.width * rng.randrange(-30, 30)
    op = make_op(row, *operands)
    outputs = [f"r{k}" for k in range(row.results)]
    inputs = outputs[: row.tied] + [f"r{2 + k}" for k in range(len(op.inputs) - row.tied)]
    if row.width and not isinstance(operands[-1], int):
        inputs[-1] = "r8"
    return op, op.text.format(*outputs, *inputs)


@pytest.fixture(scope="module")
def board():
    rng = random.Random(1)
    cases = [instance(rng, row) for row in INSTRUCTIONS.values() for _ in range(FORMS)]
    return Snippets([*([line] for _, line in cases), []]), cases


@pytest.mark.parametrize("mnemonic", INSTRUCTIONS)
def test_meaning_flags_and_cost(board, mnemonic):
    (snippets, cases), rng = board, random.Random(mnemonic)
    first = FORMS * list(INSTRUCTIONS).index(mnemonic)
    memory = SIZE if INSTRUCTIONS[mnemonic].width else 0
    overhead = snippets.execute(len(cases), machine(rng, 0))[1]
    for k in range(first, first + FORMS):
        op, line = cases[k]
        for _ in range(STATES):
            state = machine(rng, memory, r7=DATA + SIZE // 2, r8=4 * rng.randrange(12))
            end, taken = snippets.execute(k, state)
            state.run([line])
            assert state == end, line
            assert taken - overhead == cycles([op, PADDING]) - 1, line


@pytest.mark.parametrize("first", ["ldr", "ldrd", "str", "strd"])
@pytest.mark.parametrize("second", ["ldrh", "ldrd", "strb", "strd"])
def test_stalls_between_accesses(first, second):
    ops = []
    for row in INSTRUCTIONS[first], INSTRUCTIONS[second]:
        words = [Value() for _ in row.operands[2:]] if row.unit == Unit.STORE else []
        ops.append(make_op(row, *words, "r7", 0))
    snippets = Snippets([[ops[0].text.format("r1", "r2"), ops[1].text.format("r3", "r4")], []])
    state = machine(random.Random(0), r7=DATA)
    both, neither = (snippets.execute(k, state)[1] for k in range(2))
    assert both - neither == cycles([*ops, PADDING]) - 1


@pytest.mark.parametrize(
    "accesses", [("flash", "flash"), ("flash", "ram"), ("ram", "flash"), ("flash", "store")]
)
def test_flash_overlaps_only_flash(accesses):
    block = Block()
    block.points_to_flash("r8")
    for access in accesses:
        if access == "store":
            block.store("r7", 0, block.argument("r1"))
        else:
            block.load("r8" if access == "flash" else "r7", 0)
    *ops, _ = spill(block, 4).ops({})
    snippets = Snippets([[op.text.format(f"r{k}") for k, op in enumerate(ops)], []])
    state = machine(random.Random(0), r7=DATA, r8=FLASH)
    both, neither = (snippets.execute(k, state)[1] for k in range(2))
    assert both - neither == cycles([*ops, PADDING]) - 1 == 3 + (len(set(accesses)) > 1)


def test_a_loop_knows_which_of_its_pointers_lead_to_flash():
    loop = Loop(1, {"r0": 0, "r1": 0})
    for k, word in enumerate([loop.word("r1", 0), loop.load("r1", 4), loop.word("r0", 4)]):
        loop.set_word("r0", k, word)
    loop.point("r1", "table")
    loads = [op for op in spill(loop, 4).ops({}) if op.unit == Unit.LOAD]
    assert sorted(op.from_flash for op in loads) == [False, True, True]
    assert all(op.from_flash == ("r1" in op.text) for op in loads)
