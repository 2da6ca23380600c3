"""Linux on an Arm processor: this machine itself if it is one, and else qemu-user."""

import contextlib
import os
import platform
import re
import shutil
import subprocess
import threading
from collections.abc import Collection, Iterator
from pathlib import Path

from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog.targets import Target
from mupq.errors import Unfit
from mupq.platforms.base import Can, LogReader, Platform, Session
from mupq.platforms.programs import ProgramSession
from mupq.system import process

CPU_INFO, CPUS = Path("/proc/cpuinfo"), Path("/sys/devices/system/cpu")


def is_native(machines: Collection[str]) -> bool:
    return platform.system() == "Linux" and platform.machine() in machines


def counting_core() -> int:
    """Always the same one: the last of the fastest that this process may use."""

    def capacity(core: int) -> int:
        file = CPUS / f"cpu{core}" / "cpu_capacity"
        return int(file.read_text()) if file.exists() else 0

    return max(os.sched_getaffinity(0), key=lambda core: (capacity(core), core))


def core_type(core: int) -> str:
    """By the numbers of its maker and its design, such as 0x41 and 0xd0b for Arm's Cortex-A76."""
    pattern = rf"(?ms)^processor\s*: {core}$.*?^CPU implementer\s*: (\w+).*?^CPU part\s*: (\w+)"
    found = re.search(pattern, CPU_INFO.read_text(errors="replace"))
    return f"CPU part {found[2]} of implementer {found[1]}" if found else f"CPU {core}"


def _check_processor(image: Image, file: Path) -> None:
    features = CPU_INFO.read_text(errors="replace").split()
    if "pmull" not in features and "\tpmull" in image.binutil("objdump", "-d", "{}"):
        raise Unfit("it needs PMULL, which this processor lacks")
    if platform.machine() == "aarch64" and image.content[4] == 1:  # ELF's class of 32 bits
        try:
            subprocess.run([file], env={"PKM4_JOB": "/"}, capture_output=True, timeout=60)
        except OSError:
            raise Unfit("this processor, or this build of Linux, runs no 32-bit code") from None


def _emulator(program: str) -> list[str]:
    """Without the user's environment, whose size would move the stack and so change the counts."""
    return ["env", "-i", "PKM4_JOB=job", str(shutil.which(process.require(program, "qemu-user")))]


class Linux(Platform):
    def __init__(self, target: Target, read_log: LogReader | None = None) -> None:
        """With `read_log`, the emulator runs it even on a machine that could itself."""
        assert target.linux
        self._is_native = is_native(target.linux.machines) and not read_log
        abilities = Can.TRACE | Can.CYCLES if self._is_native else Can.TRACE
        super().__init__(target, target.linux.platform, abilities)
        self._read_log, self._emulator = read_log, target.linux.emulator
        self.parallel = not self._is_native  # neighbours would share its caches
        self.core = core_type(counting_core()) if self._is_native else ""
        where = "this machine" if self._is_native else "qemu-user, which counts instructions"
        self.description = f"{where}, as {target.title}"

    def traced(self, read_log: LogReader) -> Platform:
        return Linux(self.target, read_log)

    @contextlib.contextmanager
    def _logging(self, image: Image, pipe: Path) -> Iterator[list[str]]:
        """QEMU's options. Its log can take gigabytes, so it is read as it comes."""
        if not (read_log := self._read_log):
            yield []
            return
        os.mkfifo(pipe)

        def read() -> None:
            with pipe.open("rb") as log:
                read_log(image, log)

        (reader := threading.Thread(target=read, daemon=True)).start()
        try:
            with pipe.open("wb"):  # so that the log ends, even if QEMU never opens it
                yield ["-d", "in_asm,exec,nochain", "-D", str(pipe)]
        finally:
            reader.join()

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        env = os.environ | {"PKM4_JOB": "job"}
        if self._is_native and job.clock_mhz is not None:
            env["PKM4_CORE"] = str(counting_core())
        emulator = [] if self._is_native else _emulator(self._emulator)
        with image.file() as file:
            if self._is_native:
                _check_processor(image, file)
            (file.parent / "job").write_bytes(job.encode(self.target))
            with (
                self._logging(image, file.parent / "log") as options,
                process.Child([*emulator, *options, f"./{file.name}"], file.parent, env) as child,
            ):
                yield ProgramSession("the program", child)
