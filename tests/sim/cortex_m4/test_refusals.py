"""What a chip would refuse, the virtual board refuses, at the instruction that does it."""

import pytest
from bare_metal import CCM, FLASH, REGISTERS, SRAM1, Program, finished

from mupq.board import Stop

ODD = "fpu_on; set r0, SRAM1+2"
UNALIGNED = (
    "ldm r0, {r1, r2}",
    "stm r0!, {r1, r2}",
    "ldrd r2, r3, [r0]",
    "strd r2, r3, [r0]",
    "vldr s0, [r0]",
    "vstr d0, [r0]",
    "vldm r0, {s0-s3}",
    "ldrex r1, [r0]",
    "strex r2, r1, [r0]",
)
UNDEFINED = (
    "udf #0",
    "udf.w #0",
    ".inst.w 0xEE300B00 @ vadd.f64",
    ".inst.w 0xFE800A00 @ vmaxnm.f32, of FPv5",
    ".inst.w 0xE8D01FAF @ lda, of ARMv8-M",
    ".inst.w 0xF000E800 @ blx to ARM code",
    ".inst.w 0xE9D01100 @ ldrd r1, r1",
    ".inst.w 0xF912F84B @ pli, with neither an offset nor write-back",
    ".inst.n 0xB658 @ setend",
)
# set-up, instruction, cause, address
FAULTS = [
    *((ODD, code, "unaligned access", SRAM1 + 2) for code in UNALIGNED),
    *(("fpu_on", code, "undefined instruction", None) for code in UNDEFINED),
    (f"{ODD}; poke CCR, 8", "ldr r1, [r0]", "unaligned access", SRAM1 + 2),
    ("", "vmov s0, r0", "FPU", None),
    ("", "vpush {s16}", "FPU", None),
    ("fpu_on; vmov s0, r0; poke CPACR, 0", "vmov s0, r0", "FPU", None),
    ("fpu_on", "mcr p7, 0, r0, c0, c0", "coprocessor", None),
    ("set r0, 0x20020000", "ldr r1, [r0]", "bus error", 0x20020000),
    ("set r0, 0x2001FFFC", "ldrd r2, r3, [r0]", "bus error", 0x20020000),
    ("set r0, 0x2001FFFE", "str r1, [r0]", "bus error", 0x2001FFFE),
    ("set r0, SRAM1+4", "stmdb r0!, {r1, r2}", "bus error", SRAM1 - 4),
    ("set r0, CCM+0x10000", "strb r1, [r0]", "bus error", CCM + 0x10000),
    ("set r0, 0x08100000", "ldr r1, [r0]", "bus error", 0x08100000),
    ("set r0, 0x08000000", "str r1, [r0]", "bus error", FLASH),
    ("movs r0, #0", "str r1, [r0]", "bus error", 0),
    (
        "set r0, CPACR; movs r1, #1; msr control, r1",
        "ldr r1, [r0]",
        "bus error",
        REGISTERS["CPACR"],
    ),
    ("poke CCR, 16; movs r1, #0", "udiv r0, r0, r1", "division by zero", None),
    ("", "bkpt", "breakpoint", None),
]


@pytest.mark.parametrize(("setup", "code", "cause", "address"), FAULTS)
def test_fault(setup, code, cause, address):
    program = Program(f"{setup}\nculprit: {code}")
    event = program.run(1000)
    assert (event.stop, event.frames[0]) == (Stop.FAULT, program.label("culprit"))
    assert cause in event.cause
    assert address is None or event.address == address


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        (FLASH + 0x100, "even address"),
        (CCM + 1, "instruction fetch"),
        (0x30000001, "instruction fetch"),
        (0x40000001, "cannot hold code"),
        (0xFFFFFFF9, "cannot hold code"),
    ],
)
def test_jump_to_where_no_code_can_be(target, cause):
    program = Program(f"set r0, {target}; blx r0")
    event = program.run(1000)
    assert (event.stop, event.frames) == (Stop.FAULT, (target & ~1, program.label("done")))
    assert cause in event.cause


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("peek r0, RNG+4", "without its clock"),
        ("poke USART2+8, 313", "without its clock"),
        ("poke GPIOA, 1", "without its clock"),
        ("poke RCC_AHB1ENR, 1; poke GPIOA+0x400, 1", "without its clock"),
        ("poke RCC_AHB1ENR, 0; peek r0, CCM", "without its clock"),
        ("poke RCC_APB1ENR, 1<<17; poke USART2+4, 65", "before it is set up"),
        ("serial_on; poke GPIOA, 0; put 65", "pin"),
        ("clock_168; poke FLASH_ACR, 4", "wait states"),
        (
            "poke FLASH_ACR, 7; poke RCC_PLLCFGR, 0x07003008; poke RCC_CR, 1<<24; poke RCC_CFGR, 2",
            "168",
        ),
    ],
)
def test_use_that_the_chip_would_ignore(code, cause):
    event = Program(code).run(10_000)
    assert event.stop == Stop.REFUSED
    assert cause in event.cause


def test_what_a_chip_allows_runs():
    program = finished("""
        poke SRAM1, 0x44332211; poke SRAM1+4, 0x88776655; peek r0, SRAM1+1
        movs r1, #0; udiv r1, r0, r1
        peek r2, 0
        cmp r0, r0; itt ne; vmovne s0, r0; ldrdne r4, r5, [r10, #-8]""")
    assert program.registers(0, 1, 2) == [0x55443322, 0, program.word(FLASH)]


def test_a_faulting_access_leaves_its_base_alone():
    program = Program("set r0, 0x2001FFF8; ldm r0, {r0-r3}")
    assert program.run(100).stop == Stop.FAULT
    assert program.register(0) == 0x2001FFF8


def test_code_in_ram_runs_and_may_be_rewritten():
    call = "poke SRAM1, 0x47702000 + {}; set r1, SRAM1+1; blx r1"  # movs r0, #n; bx lr
    program = finished(f"{call.format(5)}; mov r4, r0; {call.format(7)}")
    assert program.registers(4, 0) == [5, 7]


def test_a_stack_limit_stops_the_push_that_passes_it():
    program = Program("bl deeper", "function deeper; push {r4, lr}; bl deeper")
    program.write(SRAM1, (SRAM1 + 0x1000).to_bytes(4, "little"))
    program.guard_stack(SRAM1)
    event = program.run(10**6)
    assert (event.stop, event.frames[0]) == (Stop.STACK_OVERFLOW, program.label("deeper"))
    assert program.register(13) == SRAM1 + 0x1000 - 8
