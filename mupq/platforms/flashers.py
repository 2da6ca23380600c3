"""Finds an ST-LINK, checks the chip behind it and writes its flash."""

import os
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from mupq.catalog.targets import Target
from mupq.errors import Fatal
from mupq.platforms.base import Connection
from mupq.system import process

PROBE_SECONDS, FLASH_SECONDS = 20, 120
NO_ACCESS = re.compile(
    r"access error|LIBUSB_ERROR_ACCESS|errno=13|requires write access|Permission denied"
)
CORTEX_M4 = 0xC24  # in CPUID


def _require_access(words: str) -> None:
    if NO_ACCESS.search(words):
        raise Fatal(
            "an ST-LINK is attached, but you have no permission to open it. Install its udev rules "
            "(Debian's stlink-tools has them), run `sudo usermod -aG plugdev $USER`, log in again "
            "and plug it in again; or choose a virtual board with -p"
        )


def _extra_arguments() -> list[str]:
    return shlex.split(os.environ.get("MUPQ_ST_FLASH_ARGS", ""))


def _failed(command: Sequence[str], finished: process.Finished, seconds: float) -> str:
    how = f"ended with status {finished.status}"
    how = f"did not finish in {seconds:g} s" if finished.status is None else how
    return f"{shlex.join(command)} {how}:\n{finished.text.strip()[-2000:]}"


def run_twice(command: Sequence[str], seconds: float) -> None:
    """If it fails at first, as some versions of st-flash fail every second write."""
    seconds = min(seconds, FLASH_SECONDS)
    for _ in range(2):
        finished = process.run(command, seconds=seconds)
        if finished.status == 0:
            return
    raise Fatal(f"flashing failed twice. {_failed(command, finished, seconds)}")


class Flasher(ABC):
    def __init__(self, target: Target, connection: Connection) -> None:
        assert target.attached and target.flash
        self.serial, self.seconds = connection.probe, connection.seconds
        self.wiring, self.address = target.attached, f"{target.flash.address:#010x}"
        self.twin = target.platforms[0]

    def _require_chip(self, device_id: int) -> None:
        if device_id == 0:
            raise Fatal(f"the ST-LINK sees no chip; {self.wiring.no_chip}")
        if device_id != self.wiring.device_id:
            due = f"{self.wiring.chip} ({self.wiring.device_id:#x})"
            raise Fatal(f"the chip is {device_id:#05x}, not an {due}; nothing was erased")

    @abstractmethod
    def check_chip(self) -> None: ...

    @abstractmethod
    def command(self, file: str) -> list[str]: ...


@dataclass(frozen=True)
class Probe:
    serial: str
    chip: int


def probes() -> tuple[list[Probe], str]:
    """Those that st-info lists, and its words. Its exit status is zero whatever it finds."""
    # Without either of these it would reset every attached chip, whoever is using it.
    how = "--connect-under-reset" if "--connect-under-reset" in _extra_arguments() else "--hot-plug"
    text = process.run(["st-info", "--probe", how], seconds=PROBE_SECONDS).text
    found = re.findall(r"(?ms)^\s*serial:[ \t]*(\w*).*?^\s*chipid:\s*0x([0-9a-fA-F]+)", text)
    if not found:
        _require_access(text)
    return [Probe(serial, int(chip, 16)) for serial, chip in found], text.strip()[-2000:]


class StFlash(Flasher):
    def check_chip(self) -> None:
        process.require("st-flash")
        found, words = probes()
        meant = [p for p in found if not self.serial or p.serial.lower() == self.serial.lower()]
        listing = "".join(f"\n  {probe.serial} (chip {probe.chip:#05x})" for probe in found)
        if not found:
            raise Fatal(
                f"no ST-LINK probe was found; {self.wiring.no_probe}, "
                f"or use -p {self.twin}. st-info --probe said:\n{words}"
            )
        if len(meant) != 1:
            problem = (
                "there are several probes"
                if meant
                else f"no probe has the serial number {self.serial}"
            )
            _require_access("" if meant else words)
            raise Fatal(f"{problem}; choose one with --probe SERIAL:{listing}")
        self.serial = meant[0].serial
        self._require_chip(meant[0].chip)

    def command(self, file: str) -> list[str]:
        chosen = ["--serial", self.serial] if self.serial else []
        return ["st-flash", *_extra_arguments(), *chosen, "--reset", "write", file, self.address]


class OpenOcd(Flasher):
    def _running(self, script: str) -> list[str]:
        closed = "gdb_port disabled; telnet_port disabled; tcl_port disabled"
        # Version 0.11 has only the second command.
        either = f"if {{[catch {{adapter serial {self.serial}}}]}} {{hla_serial {self.serial}}}"
        chosen = ["-c", either] if self.serial else []
        files = [word for name in self.wiring.openocd for word in ("-f", name)]
        return ["openocd", *files, "-c", closed, *chosen, "-c", script]

    def check_chip(self) -> None:
        command = self._running(
            "init; echo [capture {mdw 0xE0042000}]; echo [capture {mdw 0xE000ED00}]; shutdown"
        )
        if not self.serial and process.is_installed("st-info") and len(found := probes()[0]) > 1:
            listing = "".join(f"\n  {probe.serial}" for probe in found)
            raise Fatal(f"there are several probes; choose one with --probe SERIAL:{listing}")
        finished = process.run(command, seconds=PROBE_SECONDS)
        if not (word := re.search(r"(?i)0xe0042000: ([0-9a-f]{8})", finished.text)):
            _require_access(finished.text)
            raise Fatal(  # its log alone tells a missing probe from a missing chip
                f"no ST-LINK probe answers, or it sees no chip; {self.wiring.no_probe}, "
                f"{self.wiring.no_chip}, or use -p {self.twin}. "
                f"{_failed(command, finished, PROBE_SECONDS)}"
            )
        device_id = int(word[1], 16) & 0xFFF
        cpuid = re.search(r"(?i)0xe000ed00: ([0-9a-f]{8})", finished.text)
        is_other_core = cpuid and int(cpuid[1], 16) >> 4 & 0xFFF != CORTEX_M4
        if not device_id or device_id != self.wiring.early_device_id or is_other_core:
            self._require_chip(device_id)

    def command(self, file: str) -> list[str]:
        return self._running(f"program {{{file}}} {self.address} verify reset exit")


FLASHERS: dict[str, type[Flasher]] = {"st-flash": StFlash, "openocd": OpenOcd}
