"""pkm4_secrets.h by itself: on the board, on the host, and compiled for other processors."""

import re
import shutil
import subprocess

import pytest
from support import ROOT, is_typical, library, shipped, toy_copy

HEADER = ROOT / "families/support/pkm4_secrets.h"
STRICT = ["-std=gnu99", "-Wall", "-Wextra", "-Wshadow", "-Werror", f"-I{HEADER.parent}"]
WIPES = """
#include "pkm4_secrets.h"
void wipe(size_t bytes) { pkm4_wipe(bytes); }
void wipe_without_fpu(size_t bytes) { pkm4_wipe_without_fpu(bytes); }
"""
# Prints how many words of a secret lie below main's frame, before the wipe and after it.
ON_THE_HOST = """
#include <stdio.h>
#include "pkm4_secrets.h"
enum { WORDS = 1000, SECRET = 0x5EC2E7 };
static volatile uint32_t *volatile left;
static PKM4_OWN_FRAME void work(void) {
    volatile uint32_t key[WORDS];
    for (int k = 0; k < WORDS; k++) key[k] = pkm4_opaque(SECRET);
    left = key;
}
static PKM4_OWN_FRAME void operation(void) {
    volatile uint32_t other_variables[32] = {0};
    work();
    (void)other_variables[0];
}
int main(void) {
    int before = 0, after = 0;
    operation();
    for (int k = 0; k < WORDS; k++) before += left[k] == SECRET;
    pkm4_wipe(4 * WORDS + 256);
    for (int k = 0; k < WORDS; k++) after += left[k] == SECRET;
    printf("%d %d", before, after);
}
"""


def test_the_board_clears_any_depth_and_no_more(tmp_path):
    folder = toy_copy("sound/ref", tmp_path / "crypto_kem/wipes/m4")
    shutil.copy(HEADER, folder)
    (folder / "wipes.c").write_text(WIPES)
    board = library(folder)
    for function in "wipe", "wipe_without_fpu":
        frame = board.call(function, 64).stack - 64
        assert 0 <= frame <= 8
        for size in *range(200), 4096, 4100:
            residue, depth = board.call(function, size).residue, max(64, -(-size // 8) * 8)
            assert len(residue) == depth + frame and not any(residue[:depth])


@pytest.mark.parametrize("level", ["-O0", "-Os", "-O3"])
def test_the_host_clears_its_stack(level, tmp_path):
    (tmp_path / "main.c").write_text(ON_THE_HOST)
    subprocess.run(["cc", level, f"-I{HEADER.parent}", "main.c"], cwd=tmp_path, check=True)
    assert subprocess.check_output(tmp_path / "a.out") == b"1000 0"


ARM, RISC_V = "arm-none-eabi-gcc -mcpu=", "clang --target=riscv32 -ffreestanding -march="
TIME, STACK = "PKM4_ALLOW_VARIABLE_TIME", "PKM4_ALLOW_UNWIPED_STACK"
OPT_INS = {
    f"{ARM}cortex-m0plus -mthumb": {TIME, STACK},
    f"{ARM}cortex-m23 -mthumb": {TIME, STACK},
    f"{ARM}cortex-m3 -mthumb": {TIME},
    f"{ARM}arm7tdmi": {TIME, STACK},
    f"{ARM}arm926ej-s": {TIME, STACK},
    f"{ARM}cortex-m4+nofp -mthumb": set(),
    f"{ARM}cortex-m33+nodsp -mthumb -mfloat-abi=hard": set(),
    f"{ARM}cortex-m55 -mthumb -mfloat-abi=hard": set(),
    f"{ARM}cortex-r5 -marm": set(),
    f"{ARM}cortex-a7 -mthumb -mfloat-abi=hard": set(),
    f"{ARM}cortex-a7 -marm -mfloat-abi=hard": set(),
    "clang --target=armv7a-none-eabihf -mfpu=neon -ffreestanding": set(),
    "clang --target=aarch64-none-elf -ffreestanding": set(),
    f"{RISC_V}rv32i": {TIME, STACK},
    f"{RISC_V}rv32imac": {TIME, STACK},
    f"{RISC_V}rv32im_zkt": {STACK},
    "avr-gcc -mmcu=attiny85": {TIME},
}


@pytest.mark.parametrize("level", ["-O0", "-O3"])
@pytest.mark.parametrize("compiler", OPT_INS)
def test_a_processor_that_leaks_needs_its_opt_ins(compiler, level, tmp_path):
    if not shutil.which(compiler.split()[0]):
        pytest.skip("that compiler is not installed")
    (tmp_path / "wipes.c").write_text(WIPES)
    command = [*compiler.split(), level, *STRICT, "-c", "wipes.c"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert set(re.findall(r"error: .* -D(\w+)", said)) == OPT_INS[compiler]
    subprocess.run([*command, *(f"-D{m}" for m in OPT_INS[compiler])], cwd=tmp_path, check=True)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", [f"{ARM}cortex-m0plus -mthumb", "avr-gcc -mmcu=atmega2560"])
def test_portable_folders_refuse_such_a_processor(compiler):
    """tests/avr checks the time of those that do compile for the AVR."""
    if not shutil.which(compiler.split()[0]):
        pytest.skip("that compiler is not installed")
    for folder in shipped():
        if folder.is_portable and is_typical(folder):
            command = [*compiler.split(), "-std=gnu99", "-fsyntax-only", "-w", f"-I{ROOT}/common"]
            done = subprocess.run([*command, *folder.path.glob("*.c")], capture_output=True)
            is_safe = "avr" in compiler and re.match("x25519|ted379|rsa", folder.scheme)
            assert done.returncode == 0 if is_safe else TIME.encode() in done.stderr, folder
