"""The interpreter against Unicorn: the same code from the same state must give the same state."""

import itertools
import random
import struct

import pytest
import unicorn
from bare_metal import CCM, FLASH, SRAM1, SRAM2, Program, finished
from random_code import CLASSES, SEQUENCES, Writer, floating, integer
from unicorn import arm_const as arm

from mupq.board import Stop
from mupq.board.simulator import FPSCR, LR, PC, S0, SP, XPSR

RAM = {SRAM1: 128 << 10, CCM: 64 << 10}
CODE = FLASH + 0x2000
THUMB, APSR_BITS, FPSCR_BITS = 1 << 24, 0xF80F0000, 0xF7C0009F
REGISTERS = {k: arm.UC_ARM_REG_R0 + k for k in range(13)}
REGISTERS |= {SP: arm.UC_ARM_REG_SP, LR: arm.UC_ARM_REG_LR}
REGISTERS |= {S0 + k: arm.UC_ARM_REG_S0 + k for k in range(32)}
REGISTERS |= {XPSR: arm.UC_ARM_REG_XPSR, FPSCR: arm.UC_ARM_REG_FPSCR}
EVERYTHING = [template for templates in CLASSES.values() for template in templates]
IDLE = b"\xfe\xe7"

START = "fpu_on; vmov s0, s0"
# Leaves a fault for the idle loop, so that one board serves for many faults.
RECOVERY = """function hard_fault
    set r0, done; str r0, [sp, #24]; mov r0, #1 << 24; str r0, [sp, #28]; bx lr"""


class Twins:
    def __init__(self, rng, code=""):
        self.board = Program(START, f"{RECOVERY}; .org {CODE - FLASH}; {code}; .space 8192")
        self.peer = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        self.peer.ctl_set_cpu_model(arm.UC_CPU_ARM_CORTEX_M4)
        self.peer.mem_map(FLASH, 1 << 20, unicorn.UC_PROT_READ | unicorn.UC_PROT_EXEC)
        self.peer.mem_write(FLASH, self.board.read(FLASH, 1 << 20))
        for address, size in RAM.items():
            self.peer.mem_map(address, size, unicorn.UC_PROT_READ | unicorn.UC_PROT_WRITE)
            self.write(address, rng.randbytes(size))
        assert self.board.run(1000).stop == Stop.IDLE
        done = self.board.label("done")
        self.peer.emu_start(done - 4 | 1, done)  # the first FPU instruction resets FPSCR

    def write(self, address, data):
        self.board.write(address, data)
        self.peer.mem_write(address, data)

    def start(self, state, address):
        for number, value in state.items():
            self.board.set_register(number, value)
            self.peer.reg_write(REGISTERS[number], value)
        self.peer.reg_write(arm.UC_ARM_REG_XPSR_G, state[XPSR])
        self.board.set_register(PC, address)

    def differences(self, memories=RAM):
        found = {}
        for number, theirs in REGISTERS.items():
            mask = {XPSR: APSR_BITS, FPSCR: FPSCR_BITS}.get(number, -1)
            pair = self.board.register(number) & mask, self.peer.reg_read(theirs) & mask
            if pair[0] != pair[1]:
                found[number] = [hex(value) for value in pair]
        for address, size in memories.items():
            if self.board.read(address, size) != self.peer.mem_read(address, size):
                found[hex(address)] = "memory"
        return found


def pointer(rng):
    return rng.choice((SRAM1 + 0x8000, SRAM2 - 16, CCM + 0x8000)) + 4 * rng.randrange(-8, 8)


def random_state(rng):
    state = {number: (floating if number >= S0 else integer)(rng) for number in REGISTERS}
    flags, modes = rng.getrandbits(32) & APSR_BITS, rng.getrandbits(32) & FPSCR_BITS & ~0xFF
    return state | {SP: SRAM1 + 0x10000, XPSR: THUMB | flags, FPSCR: modes}


def compare_sequences(seed, count, write):
    rng = random.Random(seed)
    writers = [Writer(rng) for _ in range(count)]
    texts = [write(writer) for writer in writers]
    twins = Twins(rng, "\n".join(f"c{k}: {text}; e{k}: b ." for k, text in enumerate(texts)))
    for k, (writer, text) in enumerate(zip(writers, texts, strict=True)):
        start, end = twins.board.label(f"c{k}"), twins.board.label(f"e{k}")
        for _ in range(3):
            state = random_state(rng) | {writer.base: pointer(rng), writer.index: rng.randrange(99)}
            twins.start(state, start)
            event = twins.board.run(10_000)
            assert (event.stop, event.frames[0]) == (Stop.IDLE, end), f"{text}: {event}"
            twins.peer.emu_start(start | 1, end)
            assert not twins.differences({}), f"{text} from {state}"
        assert not twins.differences(), text


SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(1, 6))]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", CLASSES)
def test_single_instructions(kind, seed):
    def write(writer):
        return writer.expand(writer.rng.choice(CLASSES[kind]))

    compare_sequences(f"{kind} {seed}", 300, write)


@pytest.mark.parametrize("seed", SEEDS)
def test_sequences_with_it_blocks_and_branches(seed):
    def piece(writer):
        kind = writer.rng.randrange(4)
        if kind == 0:
            return writer.it_block(EVERYTHING)
        template = writer.rng.choice(SEQUENCES if kind == 1 else EVERYTHING)
        calls = "bl" in template and LR in (writer.base, writer.index)
        return "nop" if calls else writer.expand(template)

    compare_sequences(seed, 600, lambda writer: "; ".join(piece(writer) for _ in range(8)))


# Zero, the least denormal and normal, one and its neighbour, the greatest, infinity, both NaNs.
SPECIAL = [0, 1, 0x800000, 0x3F800000, 0x3F800001, 0x7F7FFFFF, 0x7F800000, 0x7FC00005, 0x7F802003]
SPECIAL += [value | 1 << 31 for value in SPECIAL]
BINARY = "vadd vsub vmul vnmul vdiv vmla vmls vnmla vnmls vfma vfms vfnma vfnms"
UNARY = "vsqrt.f32 vcmp.f32 vcmpe.f32 vcvtb.f16.f32 vcvt.s32.f32 vcvtr.u32.f32"


@pytest.mark.parametrize("seed", SEEDS)
def test_every_pair_of_special_floats(seed):
    rng = random.Random(seed)
    lines = [f"{name}.f32 s0, s1, s2" for name in BINARY.split()]
    lines += [f"{name} s0, s1" for name in UNARY.split()]
    twins = Twins(rng, "".join(f"{line}; b .;" for line in lines))
    for (k, line), x, y in itertools.product(enumerate(lines), SPECIAL, SPECIAL):
        state = {S0: rng.choice(SPECIAL), S0 + 1: x, S0 + 2: y, XPSR: THUMB}
        twins.start(state | {FPSCR: (modes := rng.getrandbits(5) << 22)}, start := CODE + 6 * k)
        twins.board.run(100)
        twins.peer.emu_start(start | 1, start + 4)
        theirs = [twins.peer.reg_read(REGISTERS[number]) for number in (S0, FPSCR)]
        assert twins.board.registers(S0, FPSCR) == theirs, f"{line} from {state}, {modes:#x}"


def is_for_the_comparison(first, second):
    """Not what changes the flow or the mode: the sequences above, and other files, have those."""
    if first < 0xE800:
        moves_pc = first & 0xFC87 == 0x4487 or first >> 8 in (0x47, 0xB6, 0xBD, 0xBF)
        return first < 0xD000 and not moves_pc and first & 0xF500 != 0xB100
    is_control = first >> 11 == 0x1E and second >> 15
    is_exclusive = first & 0xFF60 == 0xE840
    pops_pc = first & 0xFE50 == 0xE810 and second >> 15
    loads_pc = first & 0xFF70 == 0xF850 and second >> 12 == 15
    is_from_fixed_point = first & 0xFFBE == 0xEEBA
    return not (is_control or is_exclusive or pops_pc or loads_pc or is_from_fixed_point)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_bits_run_only_if_they_do_in_unicorn(seed):
    """Unicorn runs much that is unpredictable or unaligned, so the converse does not hold."""
    rng = random.Random(seed)
    words = [(rng.randrange(0xE800), 0xBF00) for _ in range(1000)]
    words += [(rng.randint(0xE800, 0xFFFF), rng.getrandbits(16)) for _ in range(2000)]
    words += [(rng.randint(0xFA00, 0xFBFF), rng.getrandbits(16) | 0xF000) for _ in range(600)]
    words += [
        (rng.randint(0xEC00, 0xEEFF), rng.getrandbits(16) & 0xF1FF | 0xA00) for _ in range(800)
    ]
    words = [pair for pair in words if is_for_the_comparison(*pair)]
    twins, ran = Twins(rng), 0
    twins.write(CODE, b"".join(struct.pack("<HH", *pair) + IDLE for pair in words))
    for k, (first, second) in enumerate(words):
        start = CODE + 6 * k
        state = random_state(rng) | {r: pointer(rng) for r in range(13) if rng.random() < 0.6}
        twins.start(state, start)
        if twins.board.run(1000).stop == Stop.IDLE and runs_within_memory(twins.peer, start):
            assert not twins.differences(), f"{first:04x} {second:04x} from {state}"
            ran += 1
        else:
            recover(twins)
    assert ran > len(words) // 5


def runs_within_memory(peer, start):
    """The board has more: peripherals, bit bands, and flash again at address zero."""
    try:
        peer.emu_start(start | 1, start + 4)
    except unicorn.UcError as error:
        assert error.errno in (unicorn.UC_ERR_READ_UNMAPPED, unicorn.UC_ERR_WRITE_UNMAPPED), error
        return False
    return True


def test_fixed_point_converts_to_nearest_in_every_mode():
    code = "set r0, 0x1000003; vmov s0, r0; vcvt.f32.u32 s0, s0, #1"
    program = finished(f"fpu_on; mov r0, #3 << 22; vmsr fpscr, r0; {code}")
    assert program.register(S0) == 0x4B000002  # 2^23 + 1.5 is a tie, and 2^23 + 2 is even


def recover(twins):
    twins.board.set_register(SP, SRAM1 + 256)
    assert twins.board.run(1000).stop == Stop.IDLE
    for address, size in RAM.items():
        twins.board.write(address, bytes(twins.peer.mem_read(address, size)))
