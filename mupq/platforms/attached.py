"""Physical boards: each is flashed, and then read through a serial port."""

import contextlib
import errno
import termios
from collections.abc import Iterator

import serial
from serial.tools import list_ports

from mupq.build.harness_job import Job
from mupq.build.image import Image
from mupq.catalog.targets import Target
from mupq.errors import Fatal
from mupq.platforms import flashers
from mupq.platforms.base import Connection, Platform, Session
from mupq.platforms.virtual import check_on_twin
from mupq.system import paths, process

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


def only_port(advice: str) -> str:
    if len(ports := list(_usb_ports())) == 1:
        return ports[0]
    if ports:
        raise Fatal(f"there are several serial ports; choose one with -u. {_listing()}")
    raise Fatal(f"no USB serial port was found; {advice}, or name a port with -u")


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
    def __init__(self, port: serial.Serial, image: Image) -> None:
        super().__init__()
        self.port, self.image = port, image

    def ran_from_ram(self) -> bool:
        """It cannot be watched, so any function that was linked there counts."""
        return self.image.has_code_in_ram

    def read(self) -> bytes:
        with _watching(self.port):
            return self.port.read(self.port.in_waiting or 1)


@contextlib.contextmanager
def _watching(port: serial.Serial) -> Iterator[None]:
    try:
        yield
    except (OSError, termios.error) as error:
        raise Fatal(f"the serial port {port.port} is gone; check its cable ({error})") from None


class Probed(Platform):
    """A board with an ST-LINK."""

    parallel, lossy = False, True

    def __init__(self, target: Target) -> None:
        assert target.attached
        super().__init__(target, target.attached.platform)
        self._wiring, self.silence = target.attached, target.attached.no_text

    def connect(self, connection: Connection) -> None:
        # A port that was named is looked at first, since its faults need no probe to show.
        named = open_port(connection.port) if connection.port else None
        kind = flashers.FLASHERS[connection.flasher or self._wiring.flasher]
        self._flasher = kind(self.target, connection)
        self._flasher.check_chip()
        self._port = named or open_port(only_port(self._wiring.no_port))
        self.description += f" on {self._port.port}"

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        """The port stays open while the chip is flashed, so that the start cannot be missed."""
        check_on_twin(image, job)
        with _watching(self._port):
            self._port.reset_input_buffer()
        with paths.temporary_file("image.bin", job.flash(image)) as file:
            flashers.run_twice(self._flasher.command(str(file)), self._flasher.seconds)
        yield SerialSession(self._port, image)


class Bootloaded(Platform):
    """A board that avrdude flashes through the serial port that it also reports on."""

    parallel, lossy = False, True

    def __init__(self, target: Target) -> None:
        assert target.bootloader
        super().__init__(target, target.bootloader.platform)
        self._loader, self.silence = target.bootloader, target.bootloader.no_text

    def connect(self, connection: Connection) -> None:
        self._device = connection.port or only_port(self._loader.no_port)
        self._seconds = connection.seconds
        open_port(self._device).close()  # its faults are named better here than by avrdude
        process.require("avrdude", "avrdude")
        self.description += f" on {self._device}"

    @contextlib.contextmanager
    def start(self, image: Image, job: Job) -> Iterator[Session]:
        """avrdude checks the chip's signature before it writes, and needs the port to itself.
        Opening the port afterwards resets the board, so the start cannot be missed."""
        check_on_twin(image, job)
        loader = self._loader
        # Some versions leave out the 0xFF bytes at the end, and the bootloader does not erase.
        with paths.temporary_file("image.bin", job.flash(image) + bytes(2)) as file:
            command = ["avrdude", "-p", loader.part, "-c", loader.programmer, "-P", self._device]
            command += ["-b", str(loader.baud), "-D", "-U", f"flash:w:{file}:r"]
            flashers.run_twice(command, self._seconds)
        with open_port(self._device) as port:
            yield SerialSession(port, image)
