"""Each rule of docs/virtual-board.md, pinned to its count. Keys start with the rule's number."""

import pytest
from bare_metal import Program, cycles, finished

ALU = "add.w r4, r4, #1;"
POINTER = "str r1, [r0]"  # so that a load from r0 gives an address
SRAM2 = "set r0, SRAM2"
CCM = "set r0, CCM"

# name: (code, cycles[, set-up])
RULES = {
    "1 logic and shifts": ("eor r3, r4, r5, ror #7; lsl.w r3, r3, r4; bfi r3, r4, #3, #5", 3),
    "1 multiplications": ("mul r3, r4, r5; mla r3, r3, r4, r5; umull r3, r4, r3, r5", 3),
    "1 dependent UMAALs": ("umaal r3, r4, r5, r6;" * 8, 8),
    "1 DSP": ("smlad r3, r4, r5, r3; uadd16 r3, r3, r4; ssat r3, #8, r3; smmul r3, r3, r4", 4),
    "1 VMOV": ("vmov s0, r3; vmov r4, s0; vmov s1, s0", 3),
    "2 a load": ("ldr.w r3, [r0]", 2),
    "2 loads overlap": ("ldr.w r3, [r0];" * 8, 9),
    "2 loads of every size": ("ldrb r3, [r0]; ldrsh r4, [r0, r2]; ldrh r5, [r0]; ldr r6, [r0]", 5),
    "2 a loaded value is ready at once": ("ldr.w r3, [r0]; add.w r3, r3, r3", 3),
    "2 a loaded address": ("ldr.w r3, [r0]; ldr.w r4, [r3]", 4, POINTER),
    "2 loads apart": ("ldr.w r3, [r0];" + ALU + "ldr.w r3, [r0]", 5),
    "3 stores": ("str.w r3, [r0];" * 8, 8),
    "3 a store with write-back": ("str r3, [r0], #4;" + ALU, 2),
    "3 load then store": ("ldr.w r3, [r0]; str.w r3, [r1]", 2),
    "4 store then load": ("str.w r3, [r0]; ldr.w r4, [r1]", 4),
    "4 store then LDRD": ("str.w r3, [r0]; ldrd r4, r5, [r1]", 5),
    "4 store then LDM": ("str.w r3, [r0]; ldm.w r1, {r4-r6}", 6),
    "4 but STM may follow": ("str.w r3, [r0]; stm.w r1, {r4-r6}", 5),
    "5 indexed stores": ("str.w r3, [r0, r2];" * 2 + ALU, 5),
    "5 a NOP hides in an indexed store": ("str r3, [r0, r2]; nop", 2),
    "5 a NOP hides in a load": ("ldr r3, [r0]; nop", 2),
    "5 a MOV does not": ("ldr r3, [r0]; mov r4, r4", 3),
    "6 LDM": ("ldm.w r0, {r3-r9}", 8),
    "6 PUSH and POP": ("push {r3-r6}; pop {r3-r6}", 10),
    "6 LDRD and STRD": ("ldrd r4, r5, [r0]; strd r4, r5, [r1]", 6),
    "6 nothing overlaps them": ("ldr.w r3, [r0]; ldrd r4, r5, [r0]; ldr.w r3, [r0]", 7),
    "7 a fresh base": ("add.w r0, r0, #4; ldr.w r3, [r0]", 4),
    "7 a fresh index": ("mov.w r2, #4; ldr.w r3, [r0, r2]", 4),
    "7 a fresh SP": ("sub sp, #8; str r3, [sp]", 3),
    "7 one instruction between": ("add.w r0, r0, #4;" + ALU + "ldr.w r3, [r0]", 4),
    "7 fresh data is no matter": ("add.w r3, r3, #4; str.w r3, [r0]", 2),
    "8 loads on one base": ("ldr r3, [r0], #4;" * 4, 8),
    "8 loads on two bases": ("ldr r3, [r0], #4; ldr r3, [r1], #4;" * 2, 5),
    "8 stores on one base": ("str r3, [r0], #4;" * 4, 7),
    "8 stores on two bases": ("str r3, [r0], #4; str r3, [r1], #4;" * 2, 4),
    "9 misaligned loads": ("movs r4, #0;" + "ldr.w r3, [r0];" * 8, 1 + 12),
    "9 misaligned arithmetic": ("movs r4, #0;" + ALU * 16, 17),
    "9 a load and two": ("movs r4, #0; ldr.w r3, [r0];" + ALU * 2, 5),
    "9 a load and three": ("movs r4, #0; ldr.w r3, [r0];" + ALU * 3, 7),
    "9 a store and three": ("movs r4, #0; str.w r3, [r0];" + ALU * 3, 6),
    "9 aligned": ("ldr.w r3, [r0];" + ALU * 3, 5),
    "10 B": ("b.w 1f; .space 8; 1:", 2),
    "10 Bcc taken": ("beq.w 1f; .space 8; 1:", 2),
    "10 Bcc not taken": ("bne.w 1f; 1:", 1),
    "10 BL and BX LR": ("bl 1f; b.w 2f; 1:" + ALU + "bx lr; nop; 2:", 2 + 1 + 2 + 2),
    "10 BX LR just written": ("mov lr, r3; bx lr; 1:", 1 + 3, "set r3, 1f+1"),
    "10 BX": ("bx r3; nop; 1:", 3, "set r3, 1f+1"),
    "10 BLX": ("blx r3; nop; 1:", 3, "set r3, 1f+1"),
    "10 CBZ taken": ("cbz r2, 1f; nop; 1:", 3),
    "10 CBNZ not taken": ("cbnz r2, 1f; movs r4, #0; 1:", 2),
    "10 a wide target at 2 mod 4": ("b.w 1f; nop; 1:" + ALU, 4),
    "10 a narrow target at 2 mod 4": ("b.w 1f; nop; 1: movs r4, #0", 3),
    "10 a loop": ("1: subs.w r3, r3, #1; bne.w 1b", 100 * 3 - 1, "movw r3, #100"),
    "11 POP with PC": ("pop {r4, r5, pc}; nop; 1:", 1 + 3 + 3, "set r6, 1f+1; push {r4-r6}"),
    "11 LDR PC": ("ldr.w pc, [r0]; 1:", 5, "poke SRAM1, 1f+1"),
    "11 TBB": ("tbb [pc, r2]; .byte 2, 0, 0, 0", 6),
    "11 TBH": ("tbh [pc, r2, lsl #1]; .short 2, 0", 6),
    "12 an untaken Bcc takes a fetch": ("movs.n r4, #0; bne.w 1f; 1:" + ALU * 3, 6),
    "12 B behind an LDM": ("ldm.w r0, {r3-r5}; b.w 1f; .space 4; 1:", 4 + 1),
    "12 Bcc behind an LDM": ("ldm.w r0, {r3-r5}; beq.w 1f; .space 4; 1:", 4 + 2),
    "13 IT after a narrow one": ("cmp r2, #0; it eq; addeq.w r4, r4, #1", 2),
    "13 IT after a wide one": ("cmp.w r2, #0; it eq; addeq r4, #1", 3),
    "13 skipped": ("cmp r2, #0; itt ne; ldmne.w r0, {r3-r9}; udivne r3, r4, r5", 3),
    "14 a literal": ("ldr.w r3, =0x12345678", 3),
    "15 a word at 2 mod 4": ("ldr.w r3, [r0, #2]", 3),
    "15 an odd word": ("ldr.w r3, [r0, #1]", 4),
    "15 an odd halfword": ("ldrh.w r3, [r0, #1]", 3),
    "15 an odd byte": ("ldrb.w r3, [r0, #1]", 2),
    "15 an odd store": ("str.w r3, [r0, #3]", 3),
    "16 of zero": ("udiv r3, r2, r0", 2),
    "16 a small dividend": ("udiv r3, r4, r5", 3, "movw r4, #3; movw r5, #9"),
    "16 equal sizes": ("udiv r3, r4, r5", 5, "movw r4, #15; movw r5, #9"),
    "16 the longest": ("udiv r3, r4, r5", 12, "mvn r4, #0; movw r5, #1"),
    "16 by magnitude": ("sdiv r3, r4, r5", 5, "mvn r4, #0; movw r5, #1"),
    "17 VMOV of two": ("vmov r3, r4, s0, s1", 2),
    "17 VLDR and VSTR": ("vldr s0, [r0]; vldr s1, [r0]; vstr s0, [r1]; vstr s1, [r1]", 8),
    "17 VPUSH and VPOP": ("vpush {s16-s31}; vpop {d8-d15}", 34),
    "17 arithmetic": ("vadd.f32 s0, s1, s2; vmul.f32 s3, s1, s2; vfma.f32 s4, s1, s2", 5),
    "17 division and root": ("vdiv.f32 s0, s1, s2; vsqrt.f32 s3, s1", 28),
    "18 a load from SRAM2": ("ldr.w r3, [r0]", 3, SRAM2),
    "18 loads from SRAM2": ("ldr.w r3, [r0];" * 8, 10, SRAM2),
    "18 stores to SRAM2": ("str.w r3, [r0];" * 8, 8, SRAM2),
    "18 an indexed store to SRAM2": ("str.w r3, [r0, r2]", 3, SRAM2),
    "18 LDM from SRAM2": ("ldm.w r0, {r3-r9}", 9, SRAM2),
    "18 loads from CCM": ("ldr.w r3, [r0];" * 8, 9, CCM),
    "18 loads from two banks": ("ldr.w r3, [r0]; ldr.w r4, [r1];" * 2, 8, CCM),
    "18 a store to another bank": ("ldr.w r3, [r0]; str.w r3, [r1]", 3, CCM),
    "18 flash is a bank": ("ldr.w r3, [r0]; ldr.w r4, [r1]", 4, "set r0, 0x08000000"),
    "19 special registers": ("mrs r3, primask; msr primask, r3; cpsie i", 6),
    "19 barriers": ("dsb; isb", 1 + 3),
}


@pytest.mark.parametrize("rule", RULES)
def test_rule(rule):
    code, expected, *setup = RULES[rule]
    assert cycles(code, *setup) == expected


def test_20_an_exception_takes_12_cycles_to_enter_and_10_to_leave():
    program = Program("svc #0; back: nop", f"function svcall; {ALU} leave: bx lr")
    assert program.run_to("svcall") == 1 + 12
    leave = program.run_to("leave")
    assert program.run_to("back") - leave == 10


def test_the_counter_sees_what_the_board_counts():
    program = finished(f"""
        poke DEMCR, 1<<24; poke DWT_CTRL, 1; set r0, DWT_CYCCNT; .balign 4; {ALU * 4}
        ldr.w r1, [r0]; {ALU * 50} ldr.w r2, [r0]""")
    assert program.register(2) - program.register(1) == 2 + 50


def test_a_failed_exclusive_store_is_timed_by_its_own_bank():
    loop = "1: strex r3, r4, [r0]; eor.w r0, r0, r6; subs.w r5, r5, #1; bne.w 1b"
    one_bank, in_turns = (cycles(loop, f"movw r5, #20; set r6, {x}") for x in (0, 0x1C000))
    assert in_turns - one_bank == 10


def test_a_remembered_timing_is_not_used_for_other_operands():
    """One block meets aligned, unaligned, SRAM2 and skipped loads, in turns."""
    body = f"""1: ldr.w r3, [r0], #4; {ALU} cmp.w r3, #0; nop.n; it ne; ldrne.w r6, [r3]
        subs.w r5, r5, #1; bne.w 1b"""

    def total(*addresses):
        table = "".join(f".word {address};" for address in addresses * 10)
        return cycles(
            body, f"set r0, table; movw r5, #{10 * len(addresses)}", f".align; table: {table}"
        )

    plain = total("SRAM1", "SRAM1", "SRAM1", "SRAM1")
    assert total("SRAM1", "SRAM1+1", "SRAM2", "SRAM1") == plain + 10 * (2 + 1)
    assert total("SRAM1", "0", "SRAM1", "SRAM1") == plain - 10
