"""The prover's model of each instruction, against the virtual board."""

import random
import re
import struct

import pytest

from mupq.workbench import open_folder
from proofs import Proof
from proofs.arithmetic import INSTRUCTIONS
from proofs.machine import Machine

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
"""
PAIRS = (1, 1), (1, 2), (2, 1), (-(2**31), 1), (1, -1), (2**31 - 1, -1)
CONDITIONS = ["eq", "ne", "hs", "lo", "mi", "pl", "hi", "ls", "ge", "lt", "gt", "le"]
SNIPPETS = [text.strip() for text in re.split("[;\n]", ON_UNKNOWNS) if text.strip()] + [
    " + ".join(
        [
            f"ldr r4, ={x} + ldr r5, ={y} + cmp r4, r5 + b{c} 7f + add r2, #{1 << k} + 7:"
            for k, (x, y) in enumerate(PAIRS)
        ]
    )
    for c in CONDITIONS
]
EDGES = 0, 1, 2, 0x7FFF, 0x8000, 0xFFFF, 0x80008000, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 1


def function(number, snippet):
    lines = [f".global f{number}", f".type f{number}, %function", f"f{number}: push {{r4-r7, lr}}"]
    lines += ["ldm r1!, {r2-r6}", "adds r6, r6, r6", *snippet.split(" + ")]
    lines += ["mov r6, #0", "adc r6, r6, #0", "stm r0, {r2-r6}", "pop {r4-r7, pc}"]
    return "\n".join([*lines, ".ltorg", ".balign 4", "8: .word 0x12345678\n"])


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    text = "".join(function(*one) for one in enumerate(SNIPPETS))
    ((folder := tmp_path_factory.mktemp("snippets")) / "all.S").write_text(
        f".syntax unified\n.thumb\n{text}"
    )
    return open_folder(folder)


def modelled(board, number):
    p = Proof(board.image, f"f{number}")
    inputs, outputs = [p.input("in", 1) for _ in range(9)], [p.output("out", 1) for _ in range(5)]
    p.call("out", "in")
    return p, [next(iter(value.form.terms)) for value in inputs], outputs


def test_the_model_gives_what_the_board_does(board):
    rng = random.Random(1)
    for number, snippet in enumerate(SNIPPETS):
        p, inputs, outputs = modelled(board, number)
        for _ in range(60):
            words = [rng.choice([*EDGES, *(rng.getrandbits(32) for _ in range(5))]) for _ in inputs]
            board.call(f"f{number}", result := bytearray(20), struct.pack("<9I", *words))
            atoms = p._words.evaluate(dict(zip(inputs, words, strict=True)))  # checks each bound
            assert tuple(v.at(atoms) for v in outputs) == struct.unpack("<5I", result), snippet


def test_every_modelled_instruction_is_compared(board, monkeypatch):
    names, fetch = set(), Machine._fetch
    monkeypatch.setattr(Machine, "_fetch", lambda *a: names.add(fetch(*a).name) or fetch(*a))
    for number in range(len(SNIPPETS)):
        modelled(board, number)
    assert all(any(re.fullmatch(pattern, name) for name in names) for pattern in INSTRUCTIONS)
