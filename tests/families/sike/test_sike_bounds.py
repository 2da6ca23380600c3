"""The formulas of the m4 folders keep the kernels' bounds: see sike_bounds.c."""

import os
import subprocess
from pathlib import Path

import pytest
from sike_numbers import SETS
from support import ROOT

from asmgen.sike import parameters

CC = [os.environ.get("HOST_CC", "cc"), "-O1", "-fsanitize=undefined", "-fno-sanitize-recover"]
SHAKE = ["fips202.c", "sponge.c", "keccak_portable.c"]
KERNELS = ["mul", "sqr", "add", "sub", "reduce", "swap"]
KERNELS2 = ["mul", "sqr", "add", "sub", "add_sub", "prepare", "mul_by"]


def tracked_run(name, folder, tightenings):
    """Runs all three operations with the generator's bounds, and then with each set of changes."""
    m4, field = ROOT / f"crypto_kem/sike{name}/m4", parameters.SETS[name].field
    assert field.lazy and field.radix > 1000 * field.p

    def compile_(*arguments):
        subprocess.run([*CC, f"-I{m4}", f"-I{ROOT}/common", *arguments], cwd=folder, check=True)

    renamed = [f"-Dsike_fp_{k}=portable_{k}" for k in KERNELS]
    renamed += [f"-Dsike_fp2_{k}=portable2_{k}" for k in KERNELS2]
    compile_("-c", *renamed, ROOT / "families/sike/sike_field_portable.c")
    compile_("-c", *m4.glob("*.c"), *(ROOT / "common/symmetric" / file for file in SHAKE))
    bounds = {"OPERAND": field.operand, "RESULT": field.result, "SUBTRAHEND": field.subtrahend}
    for changes in ({}, *tightenings):
        defines = [f"-D{key}={value}" for key, value in (bounds | changes).items()]
        compile_(
            *defines, Path(__file__).with_name("sike_bounds.c"), *folder.glob("*.o"), "-o", "a"
        )
        done = subprocess.run([folder / "a"], capture_output=True, text=True)
        yield done.stdout + done.stderr


def test_the_bounds_hold_and_tighter_ones_would_not(tmp_path):
    tighter = [{"OPERAND": 11}, {"SUBTRAHEND": 3}, {"RESULT": 3}]
    kept, *broken = tracked_run("p434", tmp_path, tighter)
    assert kept == "the secrets agree\n"
    assert all("may reach" in output for output in broken)


# p610 alone has a step of degree 2. The others differ from p434 only in their counts.
@pytest.mark.parametrize(
    "name", [pytest.param(s, marks=() if s == "p610" else pytest.mark.full) for s in SETS[1:]]
)
def test_the_bounds_hold(name, tmp_path):
    assert list(tracked_run(name, tmp_path, [])) == ["the secrets agree\n"]
