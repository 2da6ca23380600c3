"""A physical board: a probe to flash it, and a serial port to read."""

import contextlib
import errno
import termios
from collections.abc import Iterator
from typing import Literal

import serial
from serial.tools import list_ports

from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog.targets import Bootloader, Target, Wiring
from mupq.errors import Fatal
from mupq.platforms import flashers
from mupq.platforms.base import Platform, Session
from mupq.system import process

BAUD = 38400
CURES = {
    errno.ENOENT: "it does not exist; plug the adapter in, or name another with -u",
    errno.EACCES: "permission denied; run `sudo usermod -aG dialout $USER` and log in again",
    errno.EBUSY: "it is busy; close the program that has it open",
    errno.EAGAIN: "it is busy; close the program that has it open",
}


def _usb_ports() -> dict[str, str]:
    return {port.device: port.description for port in list_ports.comports() if port.vid}


def _listing() -> str:
    ports = ", ".join(f"{device} ({name})" for device, name in sorted(_usb_ports().items()))
    return f"Ports found: {ports or 'none'}"


def only_port(wiring: Wiring | Bootloader) -> str:
    if len(ports := list(_usb_ports())) == 1:
        return ports[0]
    if ports:
        raise Fatal(f"there are several serial ports; choose one with -u. {_listing()}")
    raise Fatal(f"no USB serial port was found; {wiring.no_port}, or name a port with -u")


def open_port(device: str) -> serial.Serial:
    try:
        return serial.Serial(device, BAUD, timeout=process.POLL_SECONDS, exclusive=True)
    except (OSError, ValueError, termios.error) as error:
        cause = CURES.get(getattr(error, "errno", 0), f"{error}; name a serial port with -u")
        raise Fatal(f"cannot open the serial port {device}: {cause}. {_listing()}") from None


def is_attached(target: Target) -> bool:
    found = flashers.probes()[0] if process.is_installed("st-info") else []
    return any(target.attached and probe.chip == target.attached.device_id for probe in found)


class SerialSession(Session):
    def __init__(self, port: serial.Serial) -> None:
        super().__init__()
        self.port = port

    def read(self) -> bytes:
        with _watching(self.port):
            return self.port.read(self.port.in_waiting or 1)


@contextlib.contextmanager
def _watching(port: serial.Serial) -> Iterator[None]:
    try:
        yield
    except (OSError, termios.error) as error:
        raise Fatal(f"the serial port {port.port} is gone; check its cable ({error})") from None


class Attached(Platform):
    parallel, lossy = False, True

    def __init__(self, target: Target, flasher: flashers.Flasher, device: str | None) -> None:
        assert target.attached
        self.target, self.name = target, target.attached.platform
        self.silence = target.attached.no_text
        # A port that was named is looked at first, since its faults need no probe to show.
        named = open_port(device) if device else None
        flasher.check_chip()
        self._flasher, self._port = flasher, named or open_port(only_port(target.attached))
        self.description = f"the {target.title} on {self._port.port}"

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        """The port stays open while the chip is flashed, so that the start cannot be missed."""
        with _watching(self._port):
            self._port.reset_input_buffer()
        with Image(job.flash(image)).file("image.bin") as file:
            self._flasher.write(file)
        yield SerialSession(self._port)

    def cycle_source(self, clock_mhz: int) -> Literal["measured"]:
        return "measured"
