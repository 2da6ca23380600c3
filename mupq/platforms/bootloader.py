"""A physical board that avrdude flashes through the serial port that it also reports on."""

import contextlib
from collections.abc import Iterator
from typing import Literal

from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog.targets import Target
from mupq.platforms import flashers
from mupq.platforms.attached import SerialSession, only_port, open_port
from mupq.platforms.base import Platform, Session
from mupq.system import process


class Bootloaded(Platform):
    parallel, lossy = False, True

    def __init__(self, target: Target, device: str | None, seconds: float) -> None:
        assert target.bootloader
        self.target, self._loader = target, target.bootloader
        self.name, self.silence = self._loader.platform, self._loader.no_text
        self._device = device or only_port(self._loader)
        self._seconds = min(seconds, flashers.FLASH_SECONDS)
        open_port(self._device).close()  # its faults are named better here than by avrdude
        process.require("avrdude", "avrdude")
        self.description = f"the {target.title} on {self._device}"

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        """avrdude checks the chip's signature before it writes, and needs the port to itself.
        Opening the port afterwards resets the board, so the start cannot be missed."""
        loader = self._loader
        # Some versions leave out the 0xFF bytes at the end, and the bootloader does not erase.
        with Image(job.flash(image) + bytes(2)).file("image.bin") as file:
            command = ["avrdude", "-p", loader.part, "-c", loader.programmer, "-P", self._device]
            command += ["-b", str(loader.baud), "-D", "-U", f"flash:w:{file}:r"]
            flashers.run_twice(command, self._seconds)
        with open_port(self._device) as port:
            yield SerialSession(port)

    def cycle_source(self, clock_mhz: int) -> Literal["measured"]:
        return "measured"
