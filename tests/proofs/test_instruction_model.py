"""The prover's model of each instruction, against the virtual board."""

import random
import re
import struct

import pytest

from mupq.workbench import open_folder
from proofs import Proof
from proofs.arithmetic import INSTRUCTIONS
from proofs.code import Code
from proofs.machine import Machine
from proofs.run import Run

# Each runs on r2 to r5 with an unknown carry, and r1 points to four words of data.
ON_UNKNOWNS = """
    adds r2, r3, r4; adcs r2, r3; adc r2, r3, r4, lsr #7; add r2, r3, #0xff00; addw r2, r3, #4095
    subs r2, r3, r4; sbcs r2, r3, r4, asr #31; sbc r2, r2, r2; subw r2, r3, #77; subs r2, #1
    rsb r2, r3, r4, lsl #1; rsbs r2, r3, #0; cmp r2, r3; cmn r2, r3; adcs r2, r2, r2
    adcs r2, r3, #0; sbcs r2, r3, #0xffffffff; mov r2, r3; movs r2, r3; mvn r2, r3; movs r2, #9
    movw r2, #0xbeef; movt r2, #0x8001; and r2, r3, #0xff00ff00; bic r2, r3, #0x3f0
    orr r2, r3, #0x80000000; eor r2, r3, #0xf0; orn r2, r3, #1; and r2, r3, r4, asr #31
    asr r5, r4, #31 + bic r2, r3, r5; lsl r3, r3, #1 + orr r2, r3, r4, lsr #31
    lsl r2, r3, #5; lsr r2, r3, #32; lsr r2, r3, #9; asr r2, r3, #28; asr r2, r3, #32
    ror r2, r3, #12; mov r4, #40 + lsr r2, r3, r4; mov r4, #40 + asr r2, r3, r4
    ubfx r2, r3, #4, #12; sbfx r2, r3, #9, #1; sbfx r2, r3, #3, #20; uxtb r2, r3; sxtb r2, r3
    uxth r2, r3, ror #16; sxth r2, r3; mul r2, r3, r4; muls r2, r3, r2; mla r2, r3, r4, r5
    mls r2, r3, r4, r5; umull r2, r3, r4, r5; umaal r2, r3, r4, r5; umlal r2, r3, r4, r5
    smull r2, r3, r4, r5; smlal r2, r3, r4, r5; mov r4, #1 + umaal r2, r3, r4, r5
    sbc r2, r2, r2 + mov r4, #38 + umaal r2, r3, r2, r4; sbc r2, r2, r2 + adds r2, r2, #1
    smulbb r2, r3, r4; smultb r2, r3, r4; smlabt r2, r3, r4, r5; smlatt r2, r3, r4, r5
    smulwb r2, r3, r4; smulwt r2, r3, r4; smlawb r2, r3, r4, r5; smlawt r2, r3, r4, r5
    smmul r2, r3, r4; smmulr r2, r3, r4; smmla r2, r3, r4, r5; smmlar r2, r3, r4, r5
    pkhbt r2, r3, r4; pkhbt r2, r3, r4, lsl #16; pkhtb r2, r3, r4, asr #16; pkhtb r2, r3, r4, asr #3
    sadd16 r2, r3, r4; ssub16 r2, r3, r4; uadd16 r2, r3, r4; usub16 r2, r3, r4
    sadd16 r2, r3, r4 + add r2, r2, r5 + smultb r3, r2, r2; sadd16 r2, r3, r4 + lsl r2, r2, #16
    ldr r4, =0x912a2f3b + movw r5, #3329 + smulwb r2, r4, r2 \
+ mov r3, #0x8000 + smlabb r2, r2, r5, r3 + pkhtb r2, r3, r2, asr #16
    mov r4, #-1 + uadd8 r4, r4, r4 + sel r2, r3, r5
    mov r4, #0x7f7f7f7f + uadd8 r4, r4, r4 + sel r2, r3, r5
    mov r4, #0x80008000 + uadd16 r4, r4, r4 + sel r2, r3, r5
    mov r4, #0x40004000 + uadd16 r4, r4, r4 + sel r2, r3, r5
    ldr r2, [r1, #4]; ldr r2, [r1, #8]! + ldr r3, [r1, #-4]; ldr r2, [r1], #12 + ldr r3, [r1]
    mov r4, #2 + ldr r2, [r1, r4, lsl #2]
    ldrd r3, r2, [r1, #8]
    ldrh r2, [r1, #6]
    ldrsh r2, [r1, #4]
    ldrsh r2, [r1, #2]! + ldrh r3, [r1, #2]; ldm r1!, {r3, r4} + ldmdb r1, {r2, r5}
    push {r2, r3} + strh r4, [sp, #2] + strh r5, [sp, #4] + pop {r4, r5}
    str r2, [sp, #-8]! + str r3, [sp, #4] + ldrd r5, r4, [sp], #8
    strd r2, r3, [sp, #-8]! + pop {r4, r5}
    vmov s0, r2 + vmov.f32 s1, s0 + vmov r3, s1; vmov d1, r2, r3 + vmov r5, r4, s2, s3
    vldm r1, {s0-s2} + vpush {d0} + pop {r2, r3}
    vldr s3, [r1, #12] + vpush {s3} + vpop {s4} + vmov r2, s4
    adr r4, 8f + ldr r2, [r4] + mov r4, #0; nop; b 7f + mov r2, #0 + 7:
    mov r4, #0 + cbz r4, 7f + mov r2, #0 + 7: + cbnz r4, 6f + mov r3, #0 + 6:
    bl 7f + b 6f + 7: mov r2, r3 + bx lr + 6:
    smuad r2, r3, r4; smuadx r2, r3, r4; smlad r2, r3, r4, r5; smladx r2, r3, r4, r5
    bfi r2, r3, #5, #9; bfi r2, r3, #20, #12; bfc r2, #0, #7; rev r2, r3; rev.w r2, r2
    lsls r2, r3, #1; lsls r2, r3, #9; lsrs r2, r3, #4; asrs r2, r3, #32; rors r2, r3, #3
    movs r4, #32 + lsls r2, r4; mvns r2, r3; ands r2, #15; tst r2, #4; teq r2, #0
    ldrb r2, [r1, #3]; ldrsb r2, [r1, #1]! + ldrb r3, [r1], #2; adr r4, 8f + ldrb r4, [r4, #2]
    push {r2} + strb r3, [sp, #1] + strb r4, [sp, #3] + pop {r2}
    movs r4, #0 + itte eq + addeq r2, r3 + moveq r3, #1 + addne r2, r5
    movs r4, #1 + itet eq + subeq r2, r3 + subne r2, r5 + moveq r3, r5
    adds r2, r3 + eors r4, r4 + adds r3, r5; movs r4, #3 + 7: + adds r2, r3 + subs r4, #1 + bne 7b
"""
# Those that only move and combine bits, for the words of bitwise.py.
ON_BITS = """
    eor r2, r3, r4, ror #7; and r2, r3, r4, lsl #3; bic r2, r3, r4, lsr #9; orr r2, r3, r4, asr #5
    orn r2, r3, r4; mvn r2, r3; eor r2, r3, #0xff00; ands r2, r3; lsl r2, r3, #31; asr r2, r3, #32
    mov r4, #70 + ror r2, r3, r4; mov r4, #40 + lsl r2, r3, r4; mov r4, #33 + asr r2, r3, r4
    ubfx r2, r3, #4, #12; sbfx r2, r3, #3, #20; sxth r2, r3, ror #8; bfi r2, r3, #5, #9; rev r2, r3
    pkhbt r2, r3, r4, lsl #16; pkhtb r2, r3, r4, asr #16; pkhtb r2, r3, r4, asr #20
    ldrh r2, [r1, #6]; ldrsh r2, [r1, #4]; ldrb r2, [r1, #3]; ldrsb r2, [r1, #5]
    push {r2} + strb r3, [sp, #1] + strh r4, [sp, #2] + pop {r2}
    eor r2, r3 + eor r5, r3, r4 + and r2, r5 + eor r2, r3
"""
PAIRS = (1, 1), (1, 2), (2, 1), (-(2**31), 1), (1, -1), (2**31 - 1, -1)
CONDITIONS = ["eq", "ne", "hs", "lo", "mi", "pl", "hi", "ls", "ge", "lt", "gt", "le"]


def listed(text):
    return [one.strip() for one in re.split("[;\n]", text) if one.strip()]


SNIPPETS = listed(ON_UNKNOWNS) + [
    " + ".join(
        [
            f"ldr r4, ={x} + ldr r5, ={y} + cmp r4, r5 + b{c} 7f + add r2, #{1 << k} + 7:"
            for k, (x, y) in enumerate(PAIRS)
        ]
    )
    for c in CONDITIONS
]
EDGES = 0, 1, 2, 0x7FFF, 0x8000, 0xFFFF, 0x80008000, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1


def function(name, snippet):
    lines = [f".global {name}", f".type {name}, %function", f"{name}: push {{r4-r7, lr}}"]
    lines += ["ldm r1!, {r2-r6}", "adds r6, r6, r6", *snippet.split(" + ")]
    lines += ["mov r6, #0", "adc r6, r6, #0", "stm r0, {r2-r6}", "pop {r4-r7, pc}"]
    return "\n".join([*lines, ".ltorg", ".balign 4", "8: .word 0x12345678\n"])


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    text = "".join(function(f"f{k}", one) for k, one in enumerate(SNIPPETS))
    text += "".join(function(f"b{k}", one) for k, one in enumerate(listed(ON_BITS)))
    ((folder := tmp_path_factory.mktemp("snippets")) / "all.S").write_text(
        f".syntax unified\n.thumb\n{text}"
    )
    return open_folder(folder)


def modelled(board, number):
    p = Proof()
    inputs, outputs = [p.input("in", 1) for _ in range(9)], [p.output("out", 1) for _ in range(5)]
    p.call("out", "in")
    p.play(run := Run(Code(board.image), f"f{number}"))
    return run, [next(iter(value.form.terms)) for value in inputs], outputs


def test_the_model_gives_what_the_board_does(board):
    rng = random.Random(1)
    for number, snippet in enumerate(SNIPPETS):
        run, inputs, outputs = modelled(board, number)
        for _ in range(60):
            words = [rng.choice([*EDGES, *(rng.getrandbits(32) for _ in range(5))]) for _ in inputs]
            board.call(f"f{number}", result := bytearray(20), struct.pack("<9I", *words))
            atoms = run.words.evaluate(dict(zip(inputs, words, strict=True)))  # checks each bound
            assert tuple(v.at(atoms) for v in outputs) == struct.unpack("<5I", result), snippet


def test_the_model_of_bits_gives_what_the_board_does(board):
    rng = random.Random(2)
    for number, snippet in enumerate(listed(ON_BITS)):
        p = Proof()
        p.input_bits("in", 9 * 32), p.output("out", 5), p.call("out", "in")
        p.play(run := Run(Code(board.image), f"b{number}", is_bitwise=True))
        cells, start = run.machine.memory.cells, run._buffer("out").address
        bits = [bit for k in range(4) for bit in run.words.bits(cells[start + 4 * k].content)]
        for _ in range(10):
            given = rng.randbytes(36)
            board.call(f"b{number}", result := bytearray(20), given)
            ones = int.from_bytes(given, "little") << 1  # the inputs are the first unknowns
            monomials = run.words.booleans._monomials
            true = sum(all(ones >> k & 1 for k in one) << at for at, one in enumerate(monomials))
            found = sum((bit & true).bit_count() % 2 << k for k, bit in enumerate(bits))
            assert found == int.from_bytes(result[:16], "little"), snippet


def test_every_modelled_instruction_is_compared(board, monkeypatch):
    names, fetch = set(), Machine._fetch
    monkeypatch.setattr(Machine, "_fetch", lambda *a: names.add(fetch(*a).name) or fetch(*a))
    for number in range(len(SNIPPETS)):
        modelled(board, number)
    assert all(any(re.fullmatch(pattern, name) for name in names) for pattern in INSTRUCTIONS)
