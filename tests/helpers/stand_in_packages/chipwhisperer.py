"""The part of NewAE's package that pkm4 uses, with a virtual board for its target.

Names, arguments, printed lines and exceptions follow the source of chipwhisperer 6.0.0. The
environment says what is attached: CW_CHIP is a simulated chip, and CW_FAULT what is wrong."""

import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

from mupq.board import Board

DEVICE_IDS = {"stm32f303": 0x422, "stm32f415": 0x413}
CHIP, FAULT = os.environ.get("CW_CHIP"), os.environ.get("CW_FAULT")


class Pins:
    def __init__(self, scope):
        self._scope, self._nrst = scope, "high_z"

    @property
    def nrst(self):
        return self._nrst

    @nrst.setter
    def nrst(self, mode):
        self._nrst = mode
        runs = mode != "low" and self._scope.flash and self._scope.has_clock
        self._scope.board = Board(self._scope.flash, chip=CHIP) if runs else None


class OpenADC:
    def __init__(self):
        self.io, self.board, self.flash, self.has_clock = Pins(self), None, b"", False
        self.received = b""

    def default_setup(self, verbose=True, sleep=0.2):
        print("scope.gain.mode changed from low to high")
        self.has_clock = True


def scope(scope_type=None, name=None, sn=None):
    if not CHIP or sn not in (None, "50203120"):
        raise OSError("Could not find ChipWhisperer. Is it connected?")
    return OpenADC()


class SimpleSerial:
    def __init__(self, scope):
        self._scope, self.baud = scope, 38400

    def flush(self):
        self._scope.received = b""

    def read(self, num_char=0, timeout=250):
        """Whatever is waiting, as a str, and at once."""
        scope = self._scope
        if FAULT == "unplugged":
            raise Warning("Target not connected")
        if scope.board and not scope.received:
            scope.board.run(100_000)
            scope.received = scope.board.take_serial()
        text, scope.received = scope.received[:128], scope.received[128:]
        return text.decode("latin-1") if self.baud == 38400 else "\xf8" * len(text)


def target(scope):
    return SimpleSerial(scope)


class STM32FProgrammer:
    scope = None

    def stm32prog(self):
        return SimpleNamespace(cmdGetID=lambda: DEVICE_IDS[CHIP])

    def open(self):
        self.scope.board = None

    def find(self):
        if FAULT == "no power":
            print("Failed to detect chip. Check following: ")
            raise OSError("Could not detect STM32F, check connections, BOOT MODE entry setup")
        print("Detected known STMF32")

    def erase(self):
        Path("erased").touch()
        self.scope.flash = b""

    def program(self, filename, memtype="flash", verify=True):
        """It reads only Intel's format, which has the address."""
        assert not self.scope.flash and Path(filename).read_text().startswith(":020000040800F2")
        command = "arm-none-eabi-objcopy", "-I", "ihex", "-O", "binary", filename, "flashed"
        subprocess.run(command, check=True)
        self.scope.flash = Path("flashed").read_bytes()

    def close(self):
        """This starts the firmware too, and the bootloader's last bytes may still be waiting."""
        self.scope.io.nrst = "high"
        self.scope.received = b"\x79"


programmers = SimpleNamespace(STM32FProgrammer=STM32FProgrammer)
