"""A CW308T target, which NewAE's package clocks, flashes and reads through a ChipWhisperer."""

import contextlib
import importlib
import io
import shlex
import sys
import time
from collections.abc import Iterator
from typing import Any

from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog.targets import Target
from mupq.errors import Fatal
from mupq.platforms.attached import BAUD
from mupq.platforms.base import Connection, Platform, Session
from mupq.platforms.virtual import check_on_twin
from mupq.system import paths

RESET_SECONDS = 0.05
POLL_SECONDS = 0.005  # a ChipWhisperer keeps 128 bytes, which arrive in 33 ms
WIRING = "check that the CW308 has power, the 20-pin cable, and its jumper J3 on HS2/OUT"


@contextlib.contextmanager
def _explained(problem: str) -> Iterator[None]:
    """The package raises all kinds of exceptions, even Warning, and prints its progress."""
    try:
        with contextlib.redirect_stdout(said := io.StringIO()):
            yield
    except Fatal:
        raise
    except Exception as error:
        cause = f"The chipwhisperer package said:\n{said.getvalue()[-2000:]}{error!r}"
        raise Fatal(f"{problem}. {cause}") from None


def _package() -> Any:
    try:
        return importlib.import_module("chipwhisperer")
    except (ImportError, OSError) as error:
        install = shlex.join([sys.executable, "-m", "pip", "install", "chipwhisperer"])
        raise Fatal(f"this needs the chipwhisperer package ({error}); run: {install}") from None


class _Session(Session):
    def __init__(self, line: Any, image: Image) -> None:
        super().__init__()
        self.line, self.image = line, image

    def ran_from_ram(self) -> bool:
        return self.image.has_code_in_ram

    def read(self) -> bytes:
        with _explained("the ChipWhisperer is gone; check its cable"):
            text: str = self.line.read()
        if not text:
            time.sleep(POLL_SECONDS)
        return text.encode("latin-1")


class ChipWhisperer(Platform):
    parallel, lossy, silence = False, True, WIRING

    def __init__(self, target: Target) -> None:
        assert target.chipwhisperer
        super().__init__(target, target.chipwhisperer.platform)
        self._wiring = target.chipwhisperer

    def connect(self, connection: Connection) -> None:
        self._package = _package()
        advice = "plug one in, choose among several with --probe SERIAL"
        with _explained(f"no ChipWhisperer opens; {advice}, or use -p {self.target.platforms[0]}"):
            self._scope = self._package.scope(sn=connection.probe)
            self._scope.default_setup()  # which gives the target 7.37 MHz
            self._line = self._package.target(self._scope)
            self._line.baud = BAUD
        self.description += " on a ChipWhisperer"

    def _require_chip(self, device_id: int) -> None:
        if device_id != self._wiring.device_id:
            due = f"{self._wiring.chip} ({self._wiring.device_id:#x})"
            raise Fatal(f"the chip is {device_id:#05x}, not an {due}; nothing was erased")

    def _flash(self, file: str) -> None:
        """Through the chip's own bootloader, on the serial line."""
        programmer = self._package.programmers.STM32FProgrammer()
        programmer.scope = self._scope
        with _explained(f"the chip's bootloader does not answer; {WIRING}"):
            programmer.open()
            programmer.find()
            device_id = programmer.stm32prog().cmdGetID()
        with _explained("flashing failed"), contextlib.closing(programmer):
            self._require_chip(device_id)
            programmer.erase()
            programmer.program(file, memtype="flash", verify=True)

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        """The chip is held in reset while old text is dropped, so the start cannot be missed."""
        check_on_twin(image, job)
        with paths.temporary_file("image.hex", image.intel_hex(job.flash(image))) as file:
            self._flash(str(file))
        with _explained("the ChipWhisperer is gone; check its cable"):
            self._scope.io.nrst = "low"
            time.sleep(RESET_SECONDS)
            self._line.flush()
            self._scope.io.nrst = "high"
        yield _Session(self._line, image)
