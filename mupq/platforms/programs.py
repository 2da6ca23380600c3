"""Platforms that are a program on this machine. They count no cycles."""

import contextlib
import os
import signal
from collections.abc import Iterator

from mupq import process
from mupq.errors import Failure
from mupq.image import Image
from mupq.job import Job
from mupq.platforms.base import Platform, Session

KEPT = 400  # bytes of a program's last words


class _Session(Session):
    def __init__(self, name: str, child: process.Child) -> None:
        super().__init__()
        self.name, self.child, self.output, self.last = name, child, child.output(), b""

    def read(self) -> bytes:
        if (chunk := next(self.output, None)) is not None:
            self.last = (self.last + chunk)[-KEPT:]
            return chunk
        status = self.child.process.returncode
        if status < 0:
            raise Failure(f"fault: {self.name} was ended by {signal.Signals(-status).name}")
        words = self.last.decode(errors="replace").rstrip()
        raise Failure(f"{self.name} ended early, with status {status}; it last printed:\n{words}")


class Qemu(Platform):
    name = board = "mps2-an386"
    description = "QEMU's mps2-an386, which counts no cycles"

    def __init__(self) -> None:
        process.require("qemu-system-arm")

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        command = ["qemu-system-arm", "-M", self.name, "-display", "none", "-monitor", "none"]
        command += ["-nic", "none", "-serial", "stdio", "-semihosting", "-kernel", "image"]
        with Image(job.flash(image)).file() as file, process.Child(command, file.parent) as child:
            yield _Session("QEMU", child)


class Host(Platform):
    name = board = "host"
    description = "this machine, which runs portable C and counts no cycles"

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        with image.file() as file:
            (file.parent / "job").write_bytes(job.encode())
            with process.Child([str(file)], file.parent, os.environ | {"PKM4_JOB": "job"}) as child:
                yield _Session("the program", child)
