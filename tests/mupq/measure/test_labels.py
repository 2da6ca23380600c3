"""No figure carries a label that was not checked, and a board.toml may be any valid TOML."""

import json
import re
import shutil
import subprocess

import pytest
from support import ROOT, empty_build, in_decaps, pkm4, placeholder, stored, toy_copy

pytestmark = pytest.mark.slow

BOARD = """\
title = 'A copy' # of the Discovery
"processor"='cortex-m4'
clocks = [{ mhz = 24, wait_states = 0 }, { mhz = 168, wait_states = 5 }]
flash = { address = 0x08000000, kib = 1024 }
ram = { address = 0x20000000, kib = 112 }
stacks = [
    "sram1", # the usual one
]
virtual = { platform = "copy", chip = "stm32f407" }
"""
ONLY_SPEED = "--nostack", "--nohashing", "--nosize"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    top = tmp_path_factory.mktemp("checkout")
    for name in ("mupq", "common", "sim"):
        shutil.copytree(ROOT / name, top / name)
    shutil.copy(ROOT / "Makefile", top)
    empty_build(top / "build")
    shutil.copytree(top / "common/boards/stm32f4discovery", top / "common/boards/copy")
    toy_copy("sound/ref", top / "crypto_kem/toy/m4")
    return top


def on_copy(top, text, *arguments):
    (top / "common/boards/copy/board.toml").write_text(text)
    return pkm4(*arguments, "-p", "copy", cwd=top, env={"PYTHONPATH": str(top)})


def test_any_valid_toml_is_read(checkout):
    done = on_copy(checkout, "\ufeff" + BOARD.replace("\n", "\r\n"), "benchmarks", *ONLY_SPEED)
    assert done.returncode == 0 and "data in SRAM1, stack in SRAM1" in " ".join(done.stdout.split())
    command = ["make", "-n", "PLATFORM=copy", "libs"]
    assert "libcrypto_kem_toy_m4.a" in subprocess.check_output(command, cwd=checkout, text=True)
    (checkout / "common/boards/copy/board.toml").write_text(BOARD + "oops\n")
    done = subprocess.run(command, cwd=checkout, capture_output=True, text=True)
    assert "copy/board.toml: Expected '='" in done.stderr and "line 10" in done.stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "wait_states = 0",
            "wait_states = 3",
            "3 wait states, but the firmware runs the chip at 24",
        ),
        ("mhz = 24", "mhz = 20", "says 20 MHz with 0 wait states, but the firmware runs"),
        ("mhz = 24", "mhz = 24.5", "says 24.5 MHz with 0 wait states, but the firmware runs"),
        ("kib = 112", "kib = 96", "has 96 KiB of RAM, but board.ld has 112 KiB"),
        ("kib = 1024", "kib = 512", "has 512 KiB of flash at 0x8000000, but board.ld has 1024"),
        ("0x20000000", "0x10000000", "but the data is at 0x20000000"),
    ],
)
def test_a_false_label_fails(old, new, cause, checkout):
    for command in (("benchmarks", *ONLY_SPEED), ("call", "toy/m4", "crypto_kem_keypair")):
        done = on_copy(checkout, BOARD.replace(old, new), *command)
        assert done.returncode == 1 and cause in done.text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "does not define __stack_top"),
        ("__stack_top = __heap_ceiling - 4;", "__stack_top is 0x2001bffc, which is not a multiple"),
        ("__stack_top = 0x20030000;", "to 0x20030000, which is not all RAM of the STM32F407"),
        ("__stack_top = 0x20000000;", "ends at 0x20000000, below its start"),
        ("__stack_top = __heap_ceiling; __stack_floor = 0x20000000;", "overlaps the data"),
        (
            "__stack_top = 0x10010000; __stack_floor = 0x10000000;",
            "__spare_end) overlaps the stack",
        ),
        ("__stack_top = __heap_ceiling; __fault_stack_top = 0;", "fault handler's stack"),
    ],
)
def test_a_wrong_linker_script_is_named(line, cause, checkout):
    script = checkout / "common/boards/copy/board.ld"
    sound = script.read_text()
    script.write_text(re.sub(r"(?m)^__stack_top = .*", "", sound) + line)
    done = on_copy(checkout, BOARD, "benchmarks", *ONLY_SPEED)
    script.write_text(sound)
    assert done.returncode == 1 and "copy/board.ld" in done.text and cause in done.text, done.text


def test_a_stack_in_another_bank_than_its_name_fails(checkout):
    script = checkout / "common/boards/copy/board.ld"
    script.write_text(script.read_text().replace("__stack_in_ccm", "__never"))
    done = on_copy(checkout, BOARD.replace("sram1", "ccm"), "benchmarks", *ONLY_SPEED)
    assert done.returncode == 1 and "stack in ccm, but board.ld puts that one in sram1" in done.text


IN_RAM = """
__attribute__((noipa, long_call, section(".ramtext"))) int in_ram(int a) { return 3 * a; }
int in_flash(int a) { return 3 * a; }
"""


def test_code_in_ram_makes_the_cycles_an_estimate(tmp_path):
    folder = placeholder(tmp_path, in_decaps("sink = in_ram(sink);"), head=IN_RAM)
    said = pkm4("call", folder, "in_ram", "2", "--results", tmp_path / "calls").stdout
    assert "(an estimate)" in said and "times code in RAM as if it were in flash" in said
    assert json.loads(pkm4("call", folder, "in_flash", "2", "--json").stdout)["estimated"] == []
    (tmp_path / "a.s").write_text(".thumb\n.data\n.global f\n.type f, %function\nf: bx lr\n")
    assert "(an estimate)" in pkm4("call", tmp_path, "f").stdout
    said = pkm4("benchmarks", "-p", "virtual", *ONLY_SPEED, folder, cwd=tmp_path).stdout
    assert "code partly in RAM" in " ".join(said.split()) and "estimated cycles" in said
    for (record,) in map(stored, (tmp_path / "calls", tmp_path / "benchmarks")):
        assert record.conditions.code_in_ram and record.conditions.cycles == "estimated"


@pytest.mark.skipif(not shutil.which("avr-gcc"), reason="avr-gcc is not installed")
def test_constants_that_the_avr_copies_to_ram_count(tmp_path):
    def size(space):
        table = f"static const {space} uint8_t table[3000] = {{1, 2}};"
        folder = placeholder(
            top := tmp_path / f"in{space}", in_decaps("sink = table[sink];"), head=table
        )
        folder = folder.rename(folder.with_name("avr"))
        pkm4("benchmarks", "--nospeed", "--nostack", "--nohashing", folder, cwd=top)
        return stored(top / "benchmarks")[0].size

    copied, kept = size(""), size("__flash")
    assert copied.data - kept.data == copied.ram - kept.ram == 3000
