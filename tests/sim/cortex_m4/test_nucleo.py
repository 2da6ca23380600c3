"""The virtual Nucleo-L4R5ZI: its chip, and our firmware on it."""

import re

import pytest
from bare_metal import Program, cycles, finished
from support import ROOT, TOYS, image, pkm4, stored, succeeds, toy_copy

from mupq.board import Library, Stop

pytestmark = pytest.mark.slow

CHIP, PLATFORM = "stm32l4r5", "virtual-nucleo-l4r5zi"
PROBE = ROOT / "tests/sim/cortex_m4/crypto_kem/probe/m4"
HSI = "poke 0x40021000, 0x163"
SERIAL = {
    "supply": "poke 0x40021058, 1<<28; poke 0x40007004, 0x200",
    "pin": "poke 0x4002104C, 1<<6; poke 0x48001800, 2<<14; poke 0x48001820, 8<<28",
    "clock": "poke 0x4002105C, 1",
    "rate": "poke 0x4000800C, 25600; poke 0x40008000, 9",
}
PUT = "9: peek r0, 0x4000801C; tst r0, #0x80; beq 9b; poke 0x40008028, 'x'"


def pll(n, r):
    setting = 2 | n << 8 | 1 << 24 | (r // 2 - 1) << 25
    return f"{HSI}; poke 0x4002100C, {setting}; poke 0x40021000, 0x1000163; poke 0x40021008, 3"


@pytest.mark.parametrize(
    ("address", "extra"),
    [(0x2002FFFC, 0), (0x20030000, 1), (0x10000000, 1), (0x20040000, 1), (0x2009FFFC, 1)],
)
def test_only_sram1_is_fast(address, extra):
    assert cycles("ldr.w r3, [r0]", f"set r0, {address}", chip=CHIP) == 2 + extra


def test_a_load_from_another_slow_bank_pays_its_cycle():
    def pair(first, second):
        setup = f"set r0, {first}; set r1, {second}"
        return cycles("ldr.w r3, [r0]; ldr.w r4, [r1]", setup, chip=CHIP)

    assert (pair(0x20040000, 0x20090000), pair(0x20040000, 0x20030000)) == (4, 5)


def test_sram2_is_at_two_addresses():
    program = finished("poke 0x2003FFFC, 77; peek r0, 0x1000FFFC", chip=CHIP)
    assert program.register(0) == 77


def test_the_serial_line_takes_ten_bits_a_byte():
    program = finished(f"{'; '.join(SERIAL.values())}; .rept 12; {PUT}; .endr", chip=CHIP)
    assert program.take_serial() == b"x" * 12
    assert 0 < program.cycles - 10 * 10 * 25600 // 256 < 150  # the last two are still in the UART


@pytest.mark.parametrize(
    ("missing", "cause"),
    [("supply", "IOSV"), ("pin", "PG7"), ("clock", "without its clock"), ("rate", "set up")],
)
def test_a_line_that_would_stay_silent_is_refused(missing, cause):
    steps = "; ".join(step for name, step in SERIAL.items() if name != missing)
    event = Program(f"{steps}; {PUT}", chip=CHIP).run(10**6)
    assert event.stop == Stop.REFUSED and cause in event.cause


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (pll(10, 8), "an endless loop"),
        (pll(12, 8), "too few flash wait states"),
        (f"poke 0x40022000, 0x705; {pll(15, 2)}", "an endless loop"),
        (f"poke 0x40022000, 0x707; {pll(16, 2)}", "above 120 MHz"),
        ("peek r0, 0x40023004", "not modelled, address 0x40023004 (CRC+0x4)"),
        ("peek r0, 0x200A0000", "bus error"),
    ],
)
def test_what_the_chip_would_not_do(code, words):
    assert words in Program(code, chip=CHIP).run(10**6).describe()


def measured(results, folder, *options):
    done = succeeds("benchmarks", "-p", PLATFORM, "--results", results, *options, folder)
    (record,) = stored(results)
    return done.stdout, record


def test_the_layout_and_the_clock_are_pqm4s(tmp_path):
    text, record = measured(tmp_path, TOYS / "sound/frame", "--profile", "--constant-time")
    c = record.conditions
    assert (c.platform, c.board, c.processor) == (PLATFORM, "nucleo-l4r5zi", "cortex-m4")
    assert (c.clock_mhz, c.wait_states, c.cycles, c.stack_memory) == (20, 0, "modelled", "sram3")
    assert record.operations["encaps"].stack == 4000 and record.constant_time == "passed"
    assert "virtual Nucleo-L4R5ZI at 20 MHz" in text and "Cycles a call" in text
    symbols = image(TOYS / "sound/ref", "speed", board="nucleo-l4r5zi").symbols
    assert symbols["__bss_end"].address < 0x20030000
    assert 0x2009F000 < symbols["__stack_top"].address <= symbols["pk_space"].address


def test_the_stack_is_faster_in_sram1_and_120_mhz_is_an_estimate(tmp_path):
    options = (), ("--stack", "sram1"), ("--clock", "120")
    usual, low, fast = (
        measured(tmp_path / str(k), PROBE, "--nostack", "--nohashing", *more)[1]
        for k, more in enumerate(options)
    )
    gain = usual.operations["encaps"].cycles[0] - low.operations["encaps"].cycles[0]
    assert 1000 <= gain < 1010  # it loads from the stack a thousand times
    assert (fast.conditions.cycles, fast.conditions.wait_states) == ("estimated", 5)
    assert fast.operations["decaps"].cycles > usual.operations["decaps"].cycles


def test_shipped_folders_pass_and_share_no_ratio_with_the_discoverys_records(tmp_path):
    done = pkm4("test", "-p", PLATFORM, "-i", "1", "x448/m4", "rlwe256/m4")
    assert done.returncode == 0 and done.stdout.count("the first known answer") == 2, done.text
    text, record = measured(tmp_path, "x448/m4")
    assert record.published and "Published" not in text


def test_faults_and_leaks_are_named():
    done = pkm4("test", "-p", PLATFORM, TOYS / "broken/input", TOYS / "broken/recursion")
    assert "changed its input pk at offset 5" in done.stdout
    assert re.search(r"stack overflow.*\(-p mps2-an386 has", done.stdout)
    done = pkm4("test", "-p", PLATFORM, "--constant-time", TOYS / "leaky/table")
    assert done.returncode == 1 and "secret-dependent address in planted" in done.stdout


def test_a_folder_that_does_not_fit_the_discovery_is_pointed_here():
    done = pkm4("test", "-p", "virtual", TOYS / "broken/ram", TOYS / "broken/frame")
    assert done.stdout.count(f"-p {PLATFORM} has 640 KiB of RAM") == 2
    assert pkm4("test", "-p", PLATFORM, "-i", "1", TOYS / "broken/ram").returncode == 0


@pytest.mark.parametrize(("data", "key"), [(700_000, 32), (400_000, 300_000), (4, 700_000)])
def test_too_much_data_or_too_large_a_key_is_named(data, key, tmp_path):
    folder = toy_copy("sound/ref", tmp_path / "crypto_kem/big/m4")
    api, planted = folder / "api.h", folder / "planted.c"
    api.write_text(api.read_text().replace("SECRETKEYBYTES 32", f"SECRETKEYBYTES {key}"))
    source = planted.read_text().replace("return 0", "return big[0]")
    planted.write_text(f"volatile char big[{data}];\n{source}")
    said = pkm4("test", "-p", PLATFORM, folder).stdout
    needed = int(re.search(r"(\d+) bytes of RAM needed, 655360 available", said)[1])
    assert 0 < needed - data - key < 12_000


def test_run_tells_the_board_from_the_image():
    with image(TOYS / "sound/ref", "speed", board="nucleo-l4r5zi").file() as file:
        found, named = pkm4("run", file), pkm4("run", "-p", PLATFORM, file)
        wrong, physical = pkm4("run", "-p", "virtual", file), pkm4("run", "-p", "host", file)
    assert found.returncode == 0 and "Nucleo-L4R5ZI" in found.stderr
    assert found.stdout == named.stdout and "decaps cycles:" in found.stdout
    assert wrong.returncode == 1 and "STM32F407" in wrong.stderr
    assert physical.returncode == 2 and "needs a virtual board" in physical.stderr


def test_a_library_runs_on_the_board_that_it_was_built_for():
    both = [
        Library(image(TOYS / "sound/ref", "library", board=board))
        for board in ("stm32f4discovery", "nucleo-l4r5zi")
    ]
    digests = bytearray(32), bytearray(32)
    fast, slow = (lib.call("sha3_256", d, b"abc", 3) for lib, d in zip(both, digests, strict=True))
    assert digests[0] == digests[1] != bytes(32) and fast.cycles < slow.cycles
