"""No file and no code crashes the simulator: fuzz.c, under ASan and UBSan."""

import os
import subprocess
from pathlib import Path

import pytest
from bare_metal import assemble

from mupq.board import Stop, chips

MARKED = """set r0, SRAM1; movs r1, #8; 9: nop.w; ldr r2, [r0]; 8: nop.w
    .pushsection .debug_pkm4_markers
    .4byte 9b; .asciz "secret [r0, #4];r1"; .4byte 8b; .asciz "public ip;#4"
    .popsection"""


@pytest.fixture(scope="module", params=["stm32f407", "stm32l4r5"])
def fuzzer(request, tmp_path_factory):
    program = tmp_path_factory.mktemp("fuzz") / "fuzz"
    sources = [Path(__file__).with_name("fuzz.c"), *chips.chip(request.param).compiler_arguments]
    flags = "-std=gnu11 -Og -g1 -Wall -Wextra -Werror -fsanitize=address,undefined"
    command = [os.environ.get("HOST_CC", "cc"), *flags.split(), "-fno-sanitize-recover=all"]
    subprocess.run([*command, *sources, "-lm", "-o", program], check=True)
    return program


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "rounds"), [(1, 10), pytest.param(2, 300, marks=pytest.mark.full)]
)
def test_fuzz(fuzzer, seed, rounds):
    with assemble(MARKED).file() as sample:
        done = subprocess.run(
            [fuzzer, str(seed), str(rounds), sample], capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    counts = {name: int(count) for name, count in map(str.split, done.stdout.splitlines())}
    met = Stop.RUNNING, Stop.FAULT, Stop.LOCKUP, Stop.UNMODELLED
    assert all(counts[name] for name in ("loaded", "refused", *(f"stop{s}" for s in met))), counts
