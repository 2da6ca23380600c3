"""Each rule of docs/platforms/virtual-board.md, pinned to its count."""

import pytest
from bare_metal import Program, cycles, finished

from mupq.board.timing_rules import ALU, RULES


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
