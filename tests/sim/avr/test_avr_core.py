"""The AVR core against simavr, which shares no code with it, and against the manual where simavr is
known to be wrong."""

import random
import re
import subprocess
from pathlib import Path

import pytest
from avr_support import CHIPS, mine, on_simavr, serial_text
from support import image

from mupq.board import Board, Stop, chips
from mupq.build import Builder, Config
from mupq.build.harness_job import Job
from mupq.catalog import Folder

pytestmark = pytest.mark.slow

BOARDS = {"atmega2560": "arduino-mega", "atmega1284p": "atmega1284p"}
AREA = 0x400  # of 256 bytes, which the random code may touch
EDGES = [0, 1, 0x0F, 0x10, 0x7F, 0x80, 0x81, 0xFE, 0xFF]
ON_TWO = ["add", "adc", "sub", "sbc", "and", "or", "eor", "mov", "cp", "cpc", "mul"]
SIGNED = ["mulsu", "fmul", "fmuls", "fmulsu"]
START = f"""
#include <avr/io.h>
    ldi r16, 8
    sts UCSR0B, r16
    ldi r16, 1
    sts TCCR1B, r16
    ldi r26, lo8({AREA})
    ldi r27, hi8({AREA})
1:  mov r16, r26
    st X+, r16
    tst r26
    brne 1b
    jmp blocks
nothing:
    ret
put:
    mov r17, r16
    swap r17
    rcall digit
    mov r17, r16
digit:
    andi r17, 15
    subi r17, -'A'
character:
    lds r18, UCSR0A
    sbrs r18, UDRE0
    rjmp character
    sts UDR0, r17
    ret
; Prints the cycles since `began`, the registers, SREG and a sum of the area.
show:
    .irp k, {", ".join(map(str, range(32)))}
    push \\k
    .endr
    in r16, _SFR_IO_ADDR(SREG)
    push r16
    lds r16, TCNT1L
    lds r17, TCNT1H
    lds r18, {AREA - 2}
    lds r19, {AREA - 1}
    sub r16, r18
    sbc r17, r19
    push r16
    push r17
    ldi r26, lo8({AREA})
    ldi r27, hi8({AREA})
    clr r16
1:  ld r17, X+
    add r16, r17
    swap r16
    tst r26
    brne 1b
    push r16
    ldi r20, 36
1:  pop r16
    rcall put
    dec r20
    brne 1b
    ldi r17, 10
    rjmp character
blocks:
"""
END = "cli\n sleep\n"


def single(rng):
    """One instruction that changes no pointer."""
    d, r, upper, other = (f"r{rng.randrange(low, 26)}" for low in (0, 0, 16, 16))
    r = d if rng.random() < 0.1 else r
    k, bit, middle = (
        rng.choice([*EDGES, rng.randrange(256)]),
        rng.randrange(8),
        rng.randrange(16, 24),
    )
    pointer, small = rng.choice("YZ"), rng.randrange(64)
    return rng.choice(
        [
            f"{rng.choice(ON_TWO)} {d}, {r}",
            f"{rng.choice(['add', 'adc', 'sub', 'sbc', 'cpc'])} {d}, {r}",
            f"{rng.choice(['subi', 'sbci', 'andi', 'ori', 'cpi', 'ldi'])} {upper}, {k}",
            f"{rng.choice(['com', 'neg', 'swap', 'inc', 'dec', 'asr', 'lsr', 'ror'])} {d}",
            f"{rng.choice(SIGNED)} r{middle}, r{rng.randrange(16, 24)}",
            f"muls {upper}, {other}",
            f"movw r{2 * rng.randrange(13)}, r{2 * rng.randrange(16)}",
            f"{rng.choice(['adiw', 'sbiw'])} r24, {small & ~4}",  # simavr skips 12 and 15 wrongly
            f"{rng.choice(['bset', 'bclr'])} {bit % 7}",
            f"{rng.choice(['bst', 'bld'])} {d}, {bit}",
            f"{rng.choice(['sbi', 'cbi'])} 0x1E, {bit}",
            rng.choice([f"in {d}, 0x1E", f"out 0x1E, {d}", f"in {d}, 0x3F", "nop", "call nothing"]),
            rng.choice([f"ldd {d}, {pointer}+{small}", f"std {pointer}+{small}, {d}"]),
            rng.choice([f"lds {d}, {AREA + k}", f"sts {AREA + k}, {d}"]),
            rng.choice([f"lpm {d}, Z", "lpm", f"elpm {d}, Z", "elpm"]),
        ]
    )


def several(rng):
    d, r, bit = f"r{rng.randrange(26)}", f"r{rng.randrange(26)}", rng.randrange(8)
    mode = rng.choice(["X", "X+", "-X", "Y+", "-Y", "Z+", "-Z"])
    skips = [f"cpse {d}, {r}", f"sbrc {d}, {bit}", f"sbrs {d}, {bit}"]
    skips += [f"sbic 0x1E, {bit}", f"sbis 0x1E, {bit}"]
    aimed = "push r30\n push r31\n ldi r30, pm_lo8({0})\n ldi r31, pm_hi8({0})\n"
    aimed += " {1}\n pop r31\n pop r30"
    return rng.choice(
        [
            *[single(rng)] * 8,
            f"{rng.choice(skips)}\n {single(rng)}",
            f"{rng.choice(['brbs', 'brbc'])} {bit}, 1f\n {single(rng)}\n1:",
            rng.choice([f"ld {d}, {mode}", f"st {mode}, {d}", f"lpm {d}, Z+", f"elpm {d}, Z+"]),
            f"push {d}\n {single(rng)}\n pop {r}",
            f"{rng.choice(['rjmp', 'jmp'])} 1f\n inc {d}\n1:",
            f"rcall 1f\n rjmp 2f\n1: {single(rng)}\n ret\n2:",
            rng.choice([aimed.format("nothing", "icall"), aimed.format("1f", "ijmp\n nop\n1:")]),
        ]
    )


def block(rng):
    def value():
        return rng.choice([*EDGES, rng.randrange(256), rng.randrange(256)])

    lines = [f"ldi r16, {value()}\n mov r{k}, r16" for k in range(26) if k != 16]
    for low in 26, 28, 30:
        lines += f"ldi r{low}, {rng.randrange(32, 160)}", f"ldi r{low + 1}, {AREA >> 8}"
    lines += [f"ldi r16, {rng.randrange(128)}", "out 0x3F, r16"]
    lines += [f"lds r16, TCNT1{part}\n sts {AREA - 2 + k}, r16" for k, part in enumerate("LH")]
    lines += [f"ldi r16, {value()}", *(several(rng) for _ in range(rng.choice([1, 4, 12])))]
    return "\n ".join([*lines, "call show\n"])


def assembled(text, chip, folder):
    (folder / "code.S").write_text(text)
    command = ["avr-gcc", f"-mmcu={chip}", "-nostartfiles", "code.S", "-o", "code.elf"]
    subprocess.run(command, cwd=folder, check=True)
    subprocess.run(["avr-objcopy", "-Obinary", "code.elf", "code.bin"], cwd=folder, check=True)
    return (folder / "code.bin").read_bytes()


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(k, marks=pytest.mark.full) for k in range(1, 9))]
)
def test_random_code_gives_simavrs_registers_flags_memory_and_cycles(chip, seed, tmp_path):
    rng = random.Random(f"{chip}{seed}")
    blocks = [block(rng) for _ in range(500)]
    flat = assembled(START + "".join(blocks) + END, chip, tmp_path)
    ours, theirs = serial_text(flat, chip), on_simavr(flat, chip, tmp_path)
    for code, one, other in zip(blocks, ours, theirs, strict=True):
        assert one == other, code
    assert len({line[2:6] for line in ours}) > 30  # different counts of cycles


@pytest.mark.parametrize("constant", [12, 15])
def test_a_skip_over_adiw_skips_one_word(constant, tmp_path):
    code = f"ldi r16, 0\n cpse r16, r16\n adiw r24, {constant}\n inc r16\n sleep\n"
    board = Board(assembled(code, CHIPS[0], tmp_path), chip=CHIPS[0])
    assert board.run(100).stop == Stop.IDLE
    assert (board.register(16), board.cycles) == (1, 1 + 2 + 1 + 1)


def test_the_far_half_of_the_megas_flash(tmp_path):
    code = """
        ldi r30, pm_lo8(far)\n ldi r31, pm_hi8(far)\n ldi r16, pm_hh8(far)\n out 0x3C, r16\n eicall
        ldi r30, 0xFF\n ldi r31, 0xFF\n ldi r16, 2\n out 0x3B, r16\n elpm r18, Z+
        elpm r19, Z\n sleep
        .org 0x2FFFE\n .byte 1, 2, 3, 4\n far: ldi r17, 7\n ret
    """
    board = Board(assembled(code, "atmega2560", tmp_path), chip="atmega2560")
    assert board.run(100).stop == Stop.IDLE
    assert [board.register(k) for k in (17, 18, 19)] == [7, 2, 3]
    assert board.cycles == 4 + 4 + 1 + 5 + 4 + 3 + 3 + 1


@pytest.mark.parametrize(
    ("chip", "folder"), [(CHIPS[0], "crypto_dh/x25519/avr"), (CHIPS[1], "crypto_kem/rlwe256/avr")]
)
def test_simavr_prints_the_same_cycles_for_the_same_image(chip, folder, tmp_path):
    flat = Job(2).flash(image(folder, "speed", board=BOARDS[chip]))
    ours = serial_text(flat, chip)
    assert ours == on_simavr(flat, chip, tmp_path) and ours.count("cycles:") >= 4


def counted_delay(cycles, chip, folder):
    pause = "".join(f"__builtin_avr_delay_cycles({part}UL);" for part in cycles)
    source = mine(folder, ("    randombytes(sk,", f"    {pause}\n    randombytes(sk,"))
    flat = Job().flash(Builder(Config(BOARDS[chip])).image(Folder(source), "speed"))
    return flat, int(re.search(r"keypair cycles: (\d+)", " ".join(serial_text(flat, chip)))[1])


@pytest.mark.parametrize(
    "delays",
    [
        [2**27 + 1023],
        pytest.param([4_000_000_000] * 5, marks=pytest.mark.full),  # Timer0's period is not enough
    ],
)
def test_the_timers_count_exactly_when_they_wrap(delays, tmp_path):
    short = [10**8] * len(delays)  # the same loops, so the same registers
    counts = [
        counted_delay(parts, CHIPS[0], tmp_path / str(k)) for k, parts in enumerate([short, delays])
    ]
    assert counts[1][1] - counts[0][1] == sum(delays) - sum(short)
    if sum(delays) < 10**9:
        assert str(counts[1][1]) in on_simavr(counts[1][0], CHIPS[0], tmp_path)


def test_no_image_harms_the_simulator(tmp_path):
    sanitizers = "-fsanitize=address,undefined", "-fno-sanitize-recover=all"
    sources = Path(__file__).with_name("fuzz.c"), *chips.chip("atmega1284p").compiler_arguments
    subprocess.run(["cc", *sanitizers, *sources, "-o", tmp_path / "fuzz"], check=True)
    assert int(subprocess.check_output([tmp_path / "fuzz"])) > 100_000
