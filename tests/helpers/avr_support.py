"""What the AVR's tests share."""

import functools
import re
import shutil
import subprocess

import pytest
from support import placeholder

from mupq.board import Board, Library, Stop
from mupq.workbench import open_folder

if not shutil.which("avr-gcc"):
    pytest.skip("avr-gcc is not installed", allow_module_level=True)

MEGA, LARGER = "virtual-atmega2560", "virtual-atmega1284p"
CHIPS = ["atmega2560", "atmega1284p"]


@functools.cache
def opened(folder, **config):
    return open_folder(folder, **config)


def mine(top, *changes, **options):
    """A placeholder as an avr folder. Its hashes only fold bytes, since Keccak in C takes long."""
    folder = placeholder(top, *changes, head=QUICK_HASH + options.pop("head", ""), **options)
    return folder.rename(folder.with_name("avr"))


QUICK_HASH = """
#define shake256incctx uint32_t
#define shake256_inc_init(state) (*(state) = 1)
#define shake256_inc_finalize(state)
#define shake256_inc_absorb absorb
#define shake256_inc_squeeze squeeze
#define shake256(out, n, in, m) \\
    do { uint32_t s = 1; absorb(&s, in, m); squeeze(out, n, &s); } while (0)
static void absorb(uint32_t *state, const uint8_t *in, size_t size) {
    while (size--) *state = *state * 31 + *in++;
}
static void squeeze(uint8_t *out, size_t size, uint32_t *state) {
    while (size--) *out++ = (uint8_t)((*state = *state * 69069 + 1) >> 24);
}
"""


def serial_text(image, chip):
    board, text = Board(image, chip=chip), b""
    while (event := board.run(10**8)).stop == Stop.RUNNING:
        text += board.take_serial()
    assert event.stop == Stop.IDLE, event
    return (text + board.take_serial()).decode().split()


def on_simavr(flat, chip, folder):
    """The words that a flat image prints. simavr colours them, and shows a newline as a dot."""
    if not shutil.which("simavr"):
        pytest.skip("simavr is not installed")
    (folder / "image.bin").write_bytes(flat)
    subprocess.run(
        ["avr-objcopy", "-Ibinary", "-Oihex", "image.bin", "image.hex"], cwd=folder, check=True
    )
    command = ["simavr", "-m", chip, "-f", "16000000", "image.hex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    return re.sub(r"\x1b\[\d+m|\.", " ", done.stderr).split()


class Drawing(Library):
    """With a randombytes that the test chooses: set `draw`."""

    def __init__(self, image):
        super().__init__(image)
        self._randombytes = self.address("board_random")
        self.board.add_breakpoint(self._randombytes)
        self._run, self.board.run = self.board.run, self._serve

    def _serve(self, cycles):
        """It fills the buffer, and leaves the board's generator no byte to give."""
        board = self.board
        while (event := self._run(cycles)).stop == Stop.BREAKPOINT:
            if event.frames[0] != self._randombytes:
                break
            board.write(board.core.data_base + board.argument(0), self.draw(board.argument(1)))
            for number in board.core.argument_registers(1):
                board.set_register(number, 0)
        return event
