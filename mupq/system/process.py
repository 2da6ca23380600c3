"""Child processes that never outlive the run, never block on a pipe and never fill memory."""

import contextlib
import os
import select
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.errors import Cancelled, Fatal

POLL_SECONDS = 0.05
KEPT_OUTPUT = 8 << 20

PACKAGES = {
    "cc": "gcc libc6-dev",
    "make": "make",
    "openocd": "openocd",
    "qemu-system-arm": "qemu-system-arm",
    "st-": "stlink-tools",
}

cancelled = threading.Event()


def check_cancelled() -> None:
    if cancelled.is_set():
        raise Cancelled


def is_installed(program: str) -> bool:
    return shutil.which(program) is not None


def require(program: str, packages: str = "") -> str:
    """Returns the program's name if it is installed. `packages` are Debian's, which supply it."""
    if is_installed(program):
        return program
    known = (package for start, package in PACKAGES.items() if program.startswith(start))
    packages = packages or next(known, "")
    cure = f"; on Debian or Ubuntu, run: sudo apt-get install {packages}" if packages else ""
    raise Fatal(f"{program} is not installed{cure}")


class Child:
    """A program in a process group of its own, with its two output streams joined."""

    def __init__(
        self, command: Sequence[str], cwd: Path | None = None, env: Mapping[str, str] | None = None
    ) -> None:
        require(command[0])
        # A watcher in the group kills it when our end of this pipe closes, even after a SIGKILL.
        watched, self._lifeline = os.pipe()
        watcher = '(cat <&3 >/dev/null; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-'
        self.process = subprocess.Popen(
            ["sh", "-c", f"exec 3<&0 </dev/null; {watcher}", "sh", *command],
            stdin=watched,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=cwd,
            env=env,
            start_new_session=True,
        )
        os.close(watched)

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        os.close(self._lifeline)
        self.process.__exit__(None, None, None)

    def output(self) -> Iterator[bytes]:
        """Yields what it prints, and b"" while it is silent, until it ends."""
        assert self.process.stdout
        pipe = self.process.stdout.fileno()
        while True:
            check_cancelled()
            if not select.select([pipe], [], [], POLL_SECONDS)[0]:
                yield b""
            elif chunk := os.read(pipe, 1 << 16):
                yield chunk
            else:
                break
        while self.process.poll() is None:
            check_cancelled()
            time.sleep(0.001)
            yield b""


@dataclass(frozen=True)
class Finished:
    status: int | None  # None if it was stopped at the time limit
    text: str


def run(
    command: Sequence[str],
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    seconds: float = 1800,
) -> Finished:
    """Runs a program to its end. Of long output, the start and the end are kept."""
    deadline, kept, status = time.monotonic() + seconds, bytearray(), None
    with Child(command, cwd, env) as child:
        for chunk in child.output():
            kept += chunk
            del kept[KEPT_OUTPUT:-KEPT_OUTPUT]
            if time.monotonic() > deadline:
                break
        else:
            status = child.process.returncode
    return Finished(status, kept.decode(errors="replace"))
