"""Entry, return, priorities and faults, as the ARMv7-M manual has them."""

import pytest
from bare_metal import SRAM1, SRAM2, Program, finished

from mupq.board import Stop
from mupq.board.simulator import S0, SP, XPSR

LOG = (
    ".macro log digit; lsl r8, r8, #4; add r8, r8, #\\digit; .endm; mov r8, #0"  # r8 has the order
)


def logging(name, digit, inside=""):
    return f"function {name}; log {digit}; {inside}; log {digit}; bx lr;"


@pytest.mark.parametrize("padding", [0, 4])
def test_a_frame_is_stacked_aligned_and_restored(padding):
    program = Program(
        f"""sub sp, #{padding}; movs r0, #1; movs r1, #2; movs r2, #3; movs r3, #4
        mov r12, #5; mov lr, #6; cmp r0, r1; svc #0""",
        """function svcall; mov r4, lr; mrs r5, ipsr
        movs r0, #0; movs r1, #0; movs r2, #0; movs r3, #0; mov r12, r0; bx lr""",
    )
    program.run_to("svcall")
    frame = SRAM2 - 32 - 2 * padding
    assert program.register(SP) == frame
    stacked = [program.word(frame + 4 * k) for k in range(8)]
    assert stacked == [1, 2, 3, 4, 5, 6, program.label("done"), 0x81000000 | padding << 7]
    program.run_to("done")
    assert program.registers(0, 1, 2, 3, 12, 14, 4, 5) == [1, 2, 3, 4, 5, 6, 0xFFFFFFF9, 11]
    assert program.registers(SP, XPSR) == [SRAM2 - padding, 0x81000000]


def test_a_thread_on_the_process_stack():
    program = finished(
        "set r0, SRAM1+256; msr psp, r0; movs r0, #2; msr control, r0; isb; svc #0",
        "function svcall; mov r4, lr; mov r5, sp; mrs r6, psp; bx lr",
    )
    assert program.registers(4, 5, 6, SP) == [0xFFFFFFFD, SRAM2, SRAM1 + 224, SRAM1 + 256]


@pytest.mark.parametrize("stacking", ["", "poke FPCCR, 1<<31"], ids=["lazy", "at once"])
@pytest.mark.parametrize("inside", ["", "vmov s0, lr; vmov s15, lr; vcmp.f32 s1, #0"])
def test_fpu_registers_survive_a_handler(stacking, inside):
    program = finished(
        f"""fpu_on; {stacking}; movs r0, #7; vmov s0, r0; vmov s15, r0
        mov r0, #1<<22; vmsr fpscr, r0; svc #0; vmrs r6, fpscr""",
        f"function svcall; mov r4, lr; mov r5, sp; {inside}; bx lr",
    )
    assert program.registers(4, 5, 6, S0, S0 + 15) == [0xFFFFFFE9, SRAM2 - 104, 1 << 22, 7, 7]


@pytest.mark.parametrize(
    ("setup", "order"),
    [
        ("poke NVIC_IPR, 0x1020", 0x1221),
        ("poke NVIC_IPR, 0x2020", 0x1122),
        ("poke NVIC_IPR, 0x2010", 0x1122),
        ("poke NVIC_IPR, 0x1020; poke AIRCR, 0x05FA0500", 0x1122),
    ],
    ids=["more urgent", "equal", "less urgent", "in one group"],
)
def test_only_a_more_urgent_interrupt_preempts(setup, order):
    program = finished(
        f"{LOG}; {setup}; poke NVIC_ISER, 3; poke NVIC_ISPR, 1",
        logging("irq0", 1, "poke NVIC_ISPR, 2") + logging("irq1", 2),
    )
    assert program.register(8) == order


@pytest.mark.parametrize(
    ("mask", "unmask"),
    [
        ("cpsid i", "cpsie i"),
        ("cpsid f", "cpsie f"),
        ("movs r0, #0x20; msr basepri, r0", "movs r0, #0x30; msr basepri, r0"),
        ("poke NVIC_ISER+0x80, 1", "poke NVIC_ISER, 1"),
    ],
)
def test_a_masked_interrupt_waits(mask, unmask):
    program = finished(
        f"""{LOG}; poke NVIC_IPR, 0x20; poke NVIC_ISER, 1
        {mask}; poke NVIC_ISPR, 1; log 7; {unmask}; log 9""",
        logging("irq0", 1),
    )
    assert program.register(8) == 0x7119


def test_pendsv_waits_for_a_mask_and_the_nmi_does_not():
    program = finished(
        f"{LOG}; cpsid i; poke ICSR, 0x90000000; log 7; cpsie i",
        logging("nmi", 1) + logging("pendsv", 2),
    )
    assert program.register(8) == 0x11722


@pytest.mark.parametrize(
    ("enabled", "code", "handler", "status", "forced"),
    [
        (0, "udf #0", "hard_fault", 1 << 16, True),
        (4, "udf #0", "usage_fault", 1 << 16, False),
        (4, "cpsid i; udf #0", "hard_fault", 1 << 16, True),
        (2, "peek r0, 0x30000000", "bus_fault", 0x8200, False),
        (1, "set r0, 0x40000001; bx r0", "mem_manage", 1, False),
    ],
)
def test_a_fault_reaches_its_handler_or_escalates(enabled, code, handler, status, forced):
    program = Program(
        f"poke SHCSR, {enabled << 16}; {code}",
        f"""function {handler}; peek r4, CFSR; peek r5, HFSR; peek r6, BFAR
        ldr r7, [sp, #24]; b done""",
    )
    fault = program.run(1000)
    program.run_to("done")
    assert program.registers(4, 5, 7) == [status, forced << 30, fault.frames[0]]
    assert program.register(6) == (0x30000000 if handler == "bus_fault" else 0)


def test_a_fault_in_the_hard_fault_handler_locks_up():
    program = Program("udf #0", "function hard_fault; udf #1")
    assert [program.run(100).stop for _ in range(3)] == [Stop.FAULT, Stop.LOCKUP, Stop.LOCKUP]


@pytest.mark.parametrize("value", [0xFFFFFFF5, 0xFFFFFFF1, 0xFFFFFFFB])
def test_an_invalid_return_faults(value):
    event = Program("svc #0", f"function svcall; set r0, {value}; bx r0").run(1000)
    assert (event.stop, event.cause) == (Stop.FAULT, "invalid return from an exception")


def test_a_frame_outside_ram_faults():
    event = Program("set r0, SRAM1+8; mov sp, r0; svc #0").run(1000)
    assert (event.stop, event.cause) == (Stop.FAULT, "bus error while entering an exception")


def test_the_vector_table_can_move_to_ram():
    program = finished(
        "poke SRAM1+44, moved; poke VTOR, SRAM1; svc #0", "function moved; mov r4, #9; bx lr"
    )
    assert program.register(4) == 9


def test_an_exception_breaks_an_exclusive_pair():
    pair = "ldrex r1, [r0]; {}; strex {}, r1, [r0];"
    program = finished(
        "set r0, SRAM1;" + pair.format("nop", "r4") + pair.format("svc #0", "r5"),
        "function svcall; bx lr",
    )
    assert program.registers(4, 5) == [0, 1]


@pytest.mark.parametrize("period", [41, 53, 97])
def test_interrupts_anywhere_leave_a_computation_alone(period):
    work = """movs r0, #1; movs r1, #0; movw r2, #2000
        1: lsrs r3, r0, #1; itete cs; addcs r0, r0, r0, lsl #1; movcc r0, r3
        addcs r0, r0, r2; addcc r1, #1; push {r0, r1}; adc r1, r1, r0; pop {r0, r3}
        subs r2, #1; bne 1b; cpsid i"""
    ticking = f"poke SYST_RVR, {period - 1}; poke SYST_CSR, 7"
    handler = "function systick; movs r0, #0; subs r1, r0, #1; add r8, #1; bx lr"
    quiet, busy = finished(work), finished(f"{ticking}; {work}", handler)
    assert busy.registers(0, 1) == quiet.registers(0, 1)
    assert abs(busy.register(8) - busy.cycles / period) < 2


def test_wfi_sleeps_until_an_interrupt_or_for_good():
    program = Program("poke SYST_RVR, 99999; poke SYST_CSR, 7; wfi", "function systick; bx lr")
    assert 100_000 < program.run_to("done") < 100_050
    assert Program("wfi; udf #0").run(1000).stop == Stop.IDLE


def test_basepri_max_only_raises_the_mask():
    steps = "".join(
        f"mov r0, #{level}; msr basepri_max, r0; mrs r{4 + k}, basepri;"
        for k, level in enumerate((0x8F, 0xC0, 0x40, 0))
    )
    assert finished(steps).registers(4, 5, 6, 7) == [0x80, 0x80, 0x40, 0x40]


def test_an_unprivileged_thread_cannot_mask_or_regain_privilege():
    program = finished(
        "movs r0, #1; msr control, r0; cpsid i; movs r0, #0; msr control, r0; svc #0",
        "function svcall; mrs r4, control; mrs r5, primask; bx lr",
    )
    assert program.registers(4, 5) == [1, 0]


def test_interrupts_can_be_triggered_withdrawn_and_seen_active():
    program = finished(
        "poke NVIC_ISPR, 1; poke NVIC_ISPR+0x80, 1; poke NVIC_ISER, 3; poke 0xE000EF00, 1",
        "function irq1; peek r4, NVIC_ISER+0x200; bx lr",
    )
    assert program.register(4) == 2


def test_system_handlers_have_priorities():
    program = finished(
        f"{LOG}; poke 0xE000ED20, 0x10200000; poke ICSR, 0x14000000",
        logging("systick", 1) + logging("pendsv", 2),
    )
    assert program.register(8) == 0x1122


@pytest.mark.parametrize(
    ("code", "stop"),
    [
        ("cpsid f; svc #0", Stop.LOCKUP),
        ("poke VTOR, 0x30000000; svc #0", Stop.LOCKUP),
        ("poke AIRCR, 0x05FA0004", Stop.RESET),
        ("poke AIRCR, 4", Stop.IDLE),
    ],
)
def test_dead_ends(code, stop):
    assert Program(code).run(1000).stop == stop
