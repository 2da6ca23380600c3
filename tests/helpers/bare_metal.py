"""Small assembly programs for the virtual board, with no HAL and no harness."""

import functools
import subprocess
import tempfile
from pathlib import Path

from mupq.board import Board, Stop
from mupq.build.image import Image

FLASH, CCM, SRAM1, SRAM2 = 0x08000000, 0x10000000, 0x20000000, 0x2001C000
HANDLERS = {
    2: "nmi",
    3: "hard_fault",
    4: "mem_manage",
    5: "bus_fault",
    6: "usage_fault",
    11: "svcall",
    14: "pendsv",
    15: "systick",
    16: "irq0",
    17: "irq1",
    54: "usart2",
}
REGISTERS = {
    "RCC_CR": 0x40023800,
    "RCC_PLLCFGR": 0x40023804,
    "RCC_CFGR": 0x40023808,
    "RCC_AHB1ENR": 0x40023830,
    "RCC_AHB2ENR": 0x40023834,
    "RCC_APB1ENR": 0x40023840,
    "FLASH_ACR": 0x40023C00,
    "GPIOA": 0x40020000,
    "USART2": 0x40004400,
    "RNG": 0x50060800,
    "DWT_CTRL": 0xE0001000,
    "DWT_CYCCNT": 0xE0001004,
    "SYST_CSR": 0xE000E010,
    "SYST_RVR": 0xE000E014,
    "SYST_CVR": 0xE000E018,
    "NVIC_ISER": 0xE000E100,
    "NVIC_ISPR": 0xE000E200,
    "NVIC_IPR": 0xE000E400,
    "ICSR": 0xE000ED04,
    "VTOR": 0xE000ED08,
    "AIRCR": 0xE000ED0C,
    "CCR": 0xE000ED14,
    "SHCSR": 0xE000ED24,
    "CFSR": 0xE000ED28,
    "HFSR": 0xE000ED2C,
    "BFAR": 0xE000ED38,
    "CPACR": 0xE000ED88,
    "DEMCR": 0xE000EDFC,
    "FPCCR": 0xE000EF34,
}
# The macros change only r10 and r11.
MACROS = r"""
    .syntax unified; .cpu cortex-m4; .fpu fpv4-sp-d16; .thumb
    .macro set reg, value
        movw \reg, #:lower16:\value; movt \reg, #:upper16:\value
    .endm
    .macro poke address, value
        set r10, \address; set r11, \value; str r11, [r10]
    .endm
    .macro peek reg, address
        set r10, \address; ldr \reg, [r10]
    .endm
    .macro function name
        .balign 4; .type \name, %function; \name:
    .endm
    .macro fpu_on
        poke CPACR, 0xF00000
    .endm
    .macro clock_24
        poke RCC_CR, 0x10001; poke RCC_PLLCFGR, 0x04433008; poke RCC_CR, 0x1010001; poke RCC_CFGR, 2
    .endm
    .macro clock_168
        poke RCC_CR, 0x10001; poke RCC_PLLCFGR, 0x07405408; poke RCC_CR, 0x1010001
        poke FLASH_ACR, 0x705; poke RCC_CFGR, 0x9402
    .endm
    .macro serial_on
        poke RCC_AHB1ENR, 0x100001; poke RCC_APB1ENR, 0x20000
        poke GPIOA, 0x20; poke GPIOA+0x20, 0x700; poke USART2+8, 417; poke USART2+12, 0x2008
    .endm
    .macro put byte
        99: peek r11, USART2; tst r11, #0x80; beq 99b; poke USART2+4, \byte
    .endm
"""


@functools.cache
def assemble(main, rest="", stack=SRAM2):
    """`main` runs from reset and then idles at `done`. `rest` may define any of HANDLERS."""
    text = f"{main}\n{rest}"
    defined = {k: name for k, name in HANDLERS.items() if f"function {name}" in text}
    vectors = ", ".join(defined.get(number, "unexpected") for number in range(2, 55))
    constants = REGISTERS | {"CCM": CCM, "SRAM1": SRAM1, "SRAM2": SRAM2}
    source = f"""{MACROS}
        {"; ".join(f".equ {name}, {value}" for name, value in constants.items())}
        .word {stack}, reset, {vectors}
        function unexpected; b .
        .global reset; function reset
        {main}
        done: b .
        {rest}
        .balign 4; .ltorg
        function end_of_code
    """
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.s").write_text(source)
        for command in (
            "arm-none-eabi-as program.s -o program.o",
            f"arm-none-eabi-ld -n -e reset -Ttext={FLASH:#x} program.o -o program.elf",
        ):
            done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
        return Image(Path(folder, "program.elf").read_bytes())


class Program(Board):
    def __init__(self, main, rest="", rng_seed=0, chip=None, stack=SRAM2):
        self.image = assemble(main, rest, stack)
        super().__init__(self.image.content, rng_seed, chip)

    def label(self, name):
        return self.image.symbols[name].address

    def run_to(self, name, limit=10**7):
        """Returns the cycle count there."""
        address, end = self.label(name), self.cycles + limit
        self.add_breakpoint(address)
        while (event := self.run(max(end - self.cycles, 0))).stop == Stop.BREAKPOINT:
            if event.frames[0] == address:
                break
        assert event.stop == Stop.BREAKPOINT, event
        return self.cycles

    def registers(self, *numbers):
        return [self.register(number) for number in numbers]

    def word(self, address):
        return int.from_bytes(self.read(address, 4), "little")


def finished(main, rest="", **options):
    program = Program(main, rest, **options)
    program.run_to("done")
    return program


def cycles(code, setup="", rest="", chip=None):
    """Of `code`, which starts at a multiple of 16 after plain arithmetic.

    r0 and r1 point into SRAM1, r2 is zero, and Z is set."""
    program = Program(
        f"""fpu_on; set r0, SRAM1; set r1, SRAM1+256; movs r2, #0
        {setup}
        .balign 16; .rept 8; mov.w r12, #0; .endr
        start: {code}
        stop: mov.w r12, #0""",
        rest,
        chip=chip,
    )
    start = program.run_to("start")
    return program.run_to("stop") - start
