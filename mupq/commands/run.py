"""Boots any STM32F407 .elf or .bin on the virtual board, and shows its serial output."""

import argparse
import sys
import time
from pathlib import Path

from mupq import console, process
from mupq.board import Board, Event, Stop
from mupq.commands.options import seconds, whole_number
from mupq.errors import Failure, UsageError
from mupq.image import Image
from mupq.platforms.virtual import SLICE

LONGEST_FILE = 256 << 20  # flash is 1 MiB; the rest is debugging information
QUIET_CYCLES = 1 << 28  # that interrupts are given to print something: 1.6 s at 168 MHz
FLASH = range(0x08000000, 0x08100000)
RESET_LR = 0xFFFFFFFE  # where a return from the reset handler goes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("image", type=Path, metavar="IMAGE")
    add("--timeout", type=seconds, default=600, metavar="SECONDS", help="default: 600")
    add("--seed", type=whole_number(0, 10**18 - 1), default=0, metavar="N", help="of the RNG")
    going = "name each register that is not modelled, read it as zero and go on"
    add("--keep-going", action="store_true", help=going)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            if path.stat().st_size <= LONGEST_FILE >= len(content := file.read(LONGEST_FILE + 1)):
                return content
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    raise UsageError(f"{path} is longer than the limit of {LONGEST_FILE >> 20} MiB")


def _has_returned(event: Event) -> bool:
    """libopencm3's reset handler does so after main; a chip then spins in its fault handler."""
    return event.stop == Stop.FAULT and event.frames == (RESET_LR,)


def _explained(event: Event, board: Board, image: Image) -> str:
    pc = event.frames[0]
    is_erased = event.stop == Stop.FAULT and pc in FLASH and board.read(pc, 2) == b"\xff\xff"
    hint = "; flash is empty there, so the image may be truncated" * is_erased
    return f"{event.describe()}{hint}\n{image.where(event.frames)}"


def run(options: argparse.Namespace) -> int:
    """The run ends when the firmware idles, as it does after main, and interrupts print nothing."""
    image = Image(_read(options.image))
    try:
        board = Board(image.content, options.seed)
    except Failure as failure:
        raise Failure(f"{options.image}: {failure}") from None
    deadline, named = time.monotonic() + options.timeout, set[int | None]()
    idle_since = None
    while True:
        process.check_cancelled()
        event = board.run(SLICE)
        if text := board.take_serial():
            sys.stdout.buffer.write(text)
            sys.stdout.buffer.flush()
            idle_since = None
        if _has_returned(event):
            console.note(f"the firmware returned after {board.cycles:,} cycles")
            return 0
        if event.stop == Stop.IDLE:
            idle_since = idle_since or board.cycles
            if board.cycles - idle_since >= QUIET_CYCLES:
                place = image.backtrace(event.frames)[0]
                console.note(f"idle after {idle_since:,} cycles, in {place}")
                return 0
        elif event.stop == Stop.UNMODELLED and options.keep_going:
            if event.address not in named:
                console.note(f"{event.describe()}, in {image.backtrace(event.frames)[0]}")
            named.add(event.address)
        elif event.stop != Stop.RUNNING:
            raise Failure(_explained(event, board, image))
        if time.monotonic() > deadline:
            raise Failure(
                f"time limit of {options.timeout:g} s reached\n{image.where(event.frames)}"
            )
