"""Compiles each chip's simulator on first use, and binds sim.h with cffi."""

import functools
import os
import platform
import re
from dataclasses import dataclass
from typing import Any

import cffi

from mupq.board import chips
from mupq.errors import Fatal
from mupq.system import paths, process
from mupq.system.locking import locked

FLAGS = ["-std=gnu11", "-O2", "-Wall", "-Wextra", "-flto", "-ffp-contract=off"]
LIBRARY_FLAGS = ["-shared", "-fPIC", "-fvisibility=hidden"]
# Without these, GCC merges the interpreter's dispatch jumps.
GCC_FLAGS = ["-fno-gcse", "-fno-crossjumping"]
STALLS = (  # in the order of enum sim_stall
    "misaligned fetch",
    "load after store",
    "address dependency",
    "branch",
    "slow bank",
    "unaligned data",
    "flash wait",
)

ffi = cffi.FFI()
ffi.cdef(re.sub(r"(?m)^#.*", "", (chips.SIM / "sim.h").read_text("utf-8")))


@dataclass(frozen=True)
class Line:
    """What the profiler counted for one instruction."""

    address: int = 0
    count: int = 0
    cycles: int = 0
    stalls: tuple[int, ...] = (0,) * len(STALLS)


@dataclass(frozen=True)
class Node:
    """One function under one chain of callers."""

    calls: int = 0
    cycles: int = 0
    function: int = 0
    parent: int = 0


@functools.cache
def model_digest(chip: str | None = None) -> str:
    """Names the timing model, so that results from two versions of it never share a row."""
    return paths.files_digest(chips.SIM, chips.chip(chip).model_files)


def _compiled(chip: chips.Chip) -> str:
    folder = paths.build_root() / "sim"
    digest = paths.files_digest(chips.SIM, chip.files)
    library = folder / f"{chip.name}-{digest}-{platform.machine()}.so"
    with locked(folder):
        if not library.exists():
            compiler = os.environ.get("HOST_CC", "cc")
            is_gcc = "Free Software" in process.run([compiler, "--version"]).text
            partial = library.with_suffix(".partial")
            flags = [*FLAGS, *(GCC_FLAGS if is_gcc else []), *LIBRARY_FLAGS]
            command = [compiler, *flags, *chip.compiler_arguments, "-o", str(partial), "-lm"]
            if (built := process.run(command)).status != 0:
                raise Fatal(f"the virtual board does not compile:\n{built.text}")
            partial.replace(library)
    return str(library)


@functools.cache
def simulator(chip: str | None = None) -> Any:
    """The functions of sim.h, for that chip or the usual board's."""
    return ffi.dlopen(_compiled(chips.chip(chip)))
