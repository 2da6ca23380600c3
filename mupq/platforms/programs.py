"""Platforms that are a program on this machine. Only a model of a hardware core counts cycles."""

import contextlib
import os
import signal
from collections.abc import Iterator

from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog import targets
from mupq.catalog.targets import Target
from mupq.errors import Failure
from mupq.platforms.base import Can, Connection, CycleSource, Platform, Session
from mupq.system import paths, process

KEPT = 400  # bytes of a program's last words


class ProgramSession(Session):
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


class Program(Platform):
    """An image for flash carries its job. Any other is given it as a file."""

    def __init__(self, target: Target) -> None:
        assert target.program
        area = Can.AREA | Can.CYCLES if target.processor.is_hardware else Can.NOTHING
        super().__init__(target, target.program.platform, area)
        self._runner, self.description = target.program, target.program.description

    def connect(self, connection: Connection) -> None:
        for program in self._runner.command[:1]:
            process.require(program)

    def cycle_source(self, clock_mhz: float) -> CycleSource:
        return "modelled" if Can.CYCLES in self.abilities else "none"

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        content = job.flash(image) if self.target.flash else image.content
        with paths.temporary_file("image", content) as file:
            (file.parent / "job").write_bytes(job.encode(self.target))
            command = [*self._runner.command, str(file)]
            with process.Child(command, file.parent, os.environ | {"PKM4_JOB": "job"}) as child:
                yield ProgramSession(self._runner.name, child)


class Host(Program):
    def __init__(self) -> None:
        super().__init__(targets.board(targets.HOST))
