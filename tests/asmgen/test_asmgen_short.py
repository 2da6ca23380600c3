"""16-bit encodings keep the meaning and the cycles, and the registers are named for them."""

import pytest

from asmgen.m4 import Block, Place, compile_block
from asmgen.m4.short import shortened

STORE, LONG = "str.w r7, [sp, #1020]", "umaal r8, r9, r10, r11"


def halfwords(lines):
    return sum(1 if ".n " in line else 2 for line in lines)


@pytest.mark.parametrize(
    "line",
    [
        "ldr.w r0, [r1, #128]",
        "ldr.w r0, [r1, #2]",
        "ldr.w r0, [r1, #4]!",
        "ldr.w r0, [r1], #4",
        "ldrsh.w r0, [r1, #4]",
        "ldrb.w r0, [sp, #4]",
        "str.w r8, [sp, #0]",
        "mov.w r0, #256",
        "adcs.w r0, r1, r2",
        "sbcs.w r0, r1, r0",
        "bic.w r0, r1, r0",
        "adds.w r0, r1, r2, lsl #1",
        "addw r0, r1, #8",
        "lsr.w r0, r1, #32",
    ],
)
def test_these_have_no_short_form(line):
    assert shortened([line, STORE]) == [line, STORE]


@pytest.mark.parametrize(
    "line, form, if_carry_is_read",
    [
        ("sbcs.w r0, r0, r1", "sbcs.n r0, r1", True),
        ("eor.w r0, r1, r0", "eors.n r0, r1", True),
        ("mov.w r0, #0", "movs.n r0, #0", True),
        ("add.w r8, r9, r8", "add.n r8, r9", True),
        ("add.w r0, r1, r2", "adds.n r0, r1, r2", False),
        ("lsr.w r0, r1, #3", "lsrs.n r0, r1, #3", False),
        ("adc.w r0, r0, r1", "adcs.n r0, r1", False),
    ],
)
def test_a_short_form_spoils_no_flag_that_is_read(line, form, if_carry_is_read):
    assert shortened([line, STORE])[0] == form
    assert (shortened([line, STORE, "adc.w r8, r8, r8"])[0] == form) == if_carry_is_read
    sets_anew = line.startswith("sbcs") or form.startswith("add.n")
    for reader in "bne.w 1b", "it eq":
        assert (shortened([line, STORE, reader])[0] == form) == sets_anew
        assert shortened([line, STORE, "cmp.w r8, r9", reader])[0] == form


def test_pairs_never_starve_the_pipeline_or_move_a_label():
    assert halfwords(shortened([STORE, LONG, LONG, STORE])) == 6
    assert halfwords(shortened(far := [STORE, LONG, LONG, LONG, STORE])) == 10
    assert halfwords(shortened(far, stall_price=0)) == 8
    assert halfwords(shortened(["mov.w r8, r9", *[LONG] * 9, STORE])) == 20
    assert shortened(parted := [STORE, "1:", STORE]) == parted


def test_words_that_are_loaded_and_stored_get_the_low_registers():
    """The six idle words come first, so taking registers from the front would waste them."""
    block = Block()
    idle = [block.op("mvn", 1000 + 4 * k) for k in range(6)]
    for turn in range(0, 160, 32):
        words = [block.read(Place("sp", turn + 4 * k)) for k in range(8)]
        for k, word in enumerate(words):
            block.write(Place("sp", 512 + turn + 4 * k), block.op("mla", word, idle[k % 6], word))
    lines = shortened(compile_block(block, floor=1000).lines, stall_price=0)
    accesses = [line for line in lines if "[sp" in line]
    assert len(accesses) == 80 and sum(".n " not in line for line in accesses) <= 2
