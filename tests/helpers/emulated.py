"""A folder's functions under qemu-user."""

import ctypes
import functools
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest
from support import ROOT

from mupq.build import Builder, Config
from mupq.build.image import Image
from mupq.catalog import Folder, targets

TOOLS = [tool for name in ("armv7", "aarch64") for tool in targets.processors()[name].tools]
needs_qemu = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"it needs {TOOLS}")


@functools.cache
def emulated(name):
    """Gives call(function, *arguments). A bytearray is written back, and (buffer, offset) passes an
    address within the buffer."""
    folder = Folder(ROOT / name)
    config = Config(f"linux-{folder.processor.name}")
    sources = [*folder.path.glob("*.[cS]"), ROOT / "tests/helpers/server.c"]
    if "rsa" in name:
        sources.append(ROOT / "common/symmetric/sha256.c")
    flags = *Builder(config).toolchain[1], "-static", "-Wall", "-Wextra", "-Werror", "-Icommon"
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "server")
        subprocess.run([config.compiler, *flags, *sources, "-o", program], cwd=ROOT, check=True)
        symbols = Image(program.read_bytes(), target=config.target).symbols
        command = [config.target.linux.emulator, program]
        server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

        def call(function, *arguments):
            pairs = [
                a if isinstance(a, tuple) else (b"", a) if isinstance(a, int) else (a, 0)
                for a in arguments
            ]
            pairs += [(b"", 0)] * (6 - len(pairs))
            head = [symbols[function].address, *(n for data, at in pairs for n in (at, len(data)))]
            server.stdin.write(struct.pack("<13I", *head) + b"".join(data for data, _ in pairs))
            server.stdin.flush()
            (value,) = struct.unpack("<i", server.stdout.read(4))
            for data, _ in pairs:
                after = server.stdout.read(len(data))
                if isinstance(data, bytearray):
                    data[:] = after
                assert data == after
            return value

        assert call("PQCLEAN_randombytes") == -1  # it has started, so its file may go
    return call


def on_host(name):
    """The same for a portable folder, as a shared library."""
    sources = *(ROOT / name).glob("*.c"), ROOT / "tests/helpers/server.c"
    with tempfile.TemporaryDirectory() as scratch:
        flags = "-O2", "-shared", "-fPIC", "-Icommon", "-o", f"{scratch}/folder.so"
        subprocess.run(["cc", *flags, *sources], cwd=ROOT, check=True)
        library = ctypes.CDLL(f"{scratch}/folder.so")

    def passed(data):
        return data if isinstance(data, bytes) else (ctypes.c_char * len(data)).from_buffer(data)

    return lambda function, *arguments: library[function](*map(passed, arguments))
