"""Builds a bench round the shipped RTL, and runs vectors through it."""

import functools
import shutil
import subprocess

import pytest
from support import ROOT

from mupq.system import paths
from mupq.system.locking import locked

HERE, FOLDER = ROOT / "tests/families/sike_hardware", ROOT / "crypto_kem/sikep751/fpga"
SCRIPT = ROOT / "common/processors/rtl/verilate.sh"
needs_verilator = pytest.mark.skipif(not shutil.which("verilator"), reason="no Verilator")


@functools.cache
def program(top):
    digest = paths.tree_digest(FOLDER, SCRIPT, HERE / "bench.cpp", HERE / f"{top}.sv")
    home = paths.build_root() / f"bench-{top}-{digest}"
    with locked(home):
        if not (home / top).exists():
            arguments = top, home / "all.o", HERE / "bench.cpp", FOLDER, HERE / f"{top}.sv"
            subprocess.run(["sh", SCRIPT, *arguments], check=True, capture_output=True)
            subprocess.run(["g++", home / "all.o", "-pthread", "-o", home / top], check=True)
    return home / top


def simulate(top, size, vectors):
    """Takes a number of `size` bytes for each cycle, and gives one."""
    given = b"".join(vector.to_bytes(size, "little") for vector in vectors)
    out = subprocess.run([program(top)], input=given, capture_output=True, check=True).stdout
    return [int.from_bytes(out[at : at + size], "little") for at in range(0, len(out), size)]
