"""Compiles sim/ on first use, and declares sim.h to ctypes."""

import ctypes
import functools
import os
import platform
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p

from mupq import paths, process
from mupq.errors import Fatal
from mupq.locking import locked

FLAGS = ["-std=gnu11", "-O2", "-Wall", "-Wextra", "-flto", "-ffp-contract=off"]
LIBRARY_FLAGS = ["-shared", "-fPIC", "-fvisibility=hidden"]
# Without these, GCC merges the interpreter's dispatch jumps.
GCC_FLAGS = ["-fno-gcse", "-fno-crossjumping"]
STALLS = (
    "misaligned fetch",
    "load after store",
    "address dependency",
    "branch",
    "slow bank",
    "unaligned data",
    "flash wait",
)

Backtrace = c_uint32 * 12


class Event(ctypes.Structure):
    _fields_ = (
        ("cause", c_char_p),
        ("address", c_uint32),
        ("has_address", c_uint32),
        ("where", Backtrace),
    )


class Line(ctypes.Structure):
    _fields_ = (
        ("address", c_uint64),
        ("count", c_uint64),
        ("cycles", c_uint64),
        ("stalls", c_uint64 * len(STALLS)),
    )


class Node(ctypes.Structure):
    _fields_ = (
        ("calls", c_uint64),
        ("cycles", c_uint64),
        ("function", c_uint32),
        ("parent", c_uint32),
        ("first_child", c_uint32),
        ("next_sibling", c_uint32),
    )


class Leak(ctypes.Structure):
    _fields_ = (("kind", c_uint32), ("where", Backtrace))


# The result, then the arguments after the board.
SIGNATURES: dict[str, tuple[type | None, ...]] = {
    "free": (None,),
    "load": (c_char_p, c_char_p, c_size_t),
    "run": (c_int, c_uint64),
    "event": (POINTER(Event),),
    "cycles": (c_uint64,),
    "take_serial": (c_size_t, c_void_p, c_size_t),
    "read": (c_bool, c_uint32, c_void_p, c_uint32),
    "write": (c_bool, c_uint32, c_char_p, c_uint32),
    "register": (c_uint32, c_uint32),
    "set_register": (None, c_uint32, c_uint32),
    "add_breakpoint": (c_bool, c_uint32),
    "guard_stack": (c_bool, c_uint32),
    "profile_start": (c_bool, c_void_p, c_size_t),
    "profile_stop": (None,),
    "profile_nodes": (c_size_t, c_void_p),
    "profile_lines": (c_size_t, c_void_p),
    "track_secrets": (c_bool,),
    "mark": (c_bool, c_uint32, c_uint32, c_bool),
    "declare_variable_time": (None, c_uint32, c_uint32),
    "leaks": (c_size_t, c_void_p),
}


@functools.cache
def model_digest() -> str:
    """Names the timing model, so that results from two versions of it never share a row."""
    return paths.tree_digest(paths.SOURCES / "sim" / "timing")


def _compiled() -> str:
    sources = paths.SOURCES / "sim"
    folder = paths.build_root() / "sim"
    library = folder / f"{paths.tree_digest(sources)}-{platform.machine()}.so"
    with locked(folder):
        if not library.exists():
            compiler = os.environ.get("HOST_CC", "cc")
            is_gcc = "Free Software" in process.run([compiler, "--version"]).text
            partial = library.with_suffix(".partial")
            files = sorted(str(path) for path in sources.rglob("*.c"))
            flags = [*FLAGS, *(GCC_FLAGS if is_gcc else []), *LIBRARY_FLAGS]
            built = process.run([compiler, *flags, *files, "-o", str(partial), "-lm"])
            if built.status != 0:
                raise Fatal(f"the virtual board does not compile:\n{built.text}")
            partial.replace(library)
    return str(library)


@functools.cache
def simulator() -> ctypes.CDLL:
    library = ctypes.CDLL(_compiled())
    library.sim_new.restype, library.sim_new.argtypes = c_void_p, [c_uint64]
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, f"sim_{name}")
        function.restype, function.argtypes = result, [c_void_p, *arguments]
    return library
