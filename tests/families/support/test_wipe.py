"""pkm4_secrets.h by itself: on the board, on the host, and compiled for other processors."""

import shutil
import subprocess

import pytest
from support import ROOT, library, toy_copy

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


@pytest.mark.parametrize("level", ["-O0", "-O3"])
@pytest.mark.parametrize(
    "processor",
    [
        "-mcpu=cortex-m0 -mthumb",
        "-mcpu=cortex-m3 -mthumb",
        "-mcpu=cortex-m4+nofp -mthumb",
        "-mcpu=cortex-m33 -mthumb -mfloat-abi=hard",
        "-mcpu=cortex-a7 -mthumb -mfloat-abi=hard",
        "-mcpu=cortex-a7 -marm -mfloat-abi=hard",
    ],
)
def test_it_compiles_for_other_processors(processor, level, tmp_path):
    (tmp_path / "wipes.c").write_text(WIPES)
    command = ["arm-none-eabi-gcc", *processor.split(), level, *STRICT, "-c", "wipes.c"]
    subprocess.run(command, cwd=tmp_path, check=True)
