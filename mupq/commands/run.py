"""Runs a firmware image on a virtual board, and prints its serial output."""

import argparse
import contextlib
import sys
import time
from pathlib import Path

from mupq import gdb, workbench
from mupq.board import Board, Event, Stop
from mupq.board.simulator import SLICE, SP, Runner, no_debugger
from mupq.build.image import Image, read_firmware
from mupq.catalog import targets
from mupq.catalog.targets import Target
from mupq.commands.options import add_gdb, platform_name, seconds, whole_number
from mupq.errors import Failure
from mupq.platforms import Can, registry
from mupq.system import console, process

QUIET_CYCLES = 1 << 28  # that interrupts are given to print something: 1.6 s at 168 MHz
START_CYCLES = 1 << 20  # within which firmware has set up its clocks and its serial line
ELF_MAGIC = b"\x7fELF"
RESET_LR = 0xFFFFFFFE  # where a return from the reset handler goes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("image", type=Path, metavar="IMAGE", help="an .elf or .bin file")
    chosen = "the virtual board to run on (default: the first that the image fits)"
    add("-p", "--platform", type=platform_name, help=chosen)
    limit = "the wall-clock limit for the run (default: 600)"
    add("--timeout", type=seconds, default=600, metavar="SECONDS", help=limit)
    seed = "the seed of the board's random number generator (default: 0)"
    add("--seed", type=whole_number(0, 10**18 - 1), default=0, metavar="N", help=seed)
    going = "if a register is not modelled, report it once, read it as zero and continue"
    add("--keep-going", action="store_true", help=going)
    add_gdb(parser)


def _starts(content: bytes, target: Target) -> bool:
    """Firmware for another chip soon touches a register that this one lacks."""
    try:
        event = Board(content, chip=target.chip).run(START_CYCLES)
    except Failure:
        return False
    return event.stop in (Stop.RUNNING, Stop.IDLE) or _has_returned(event)


def _board_for(content: bytes) -> Target:
    """The usual one, unless the image cannot start there and plainly belongs to another."""
    usual, *others = (one.target for one in registry.platforms(Can.OBSERVE).values())
    try:
        stack = Board(content, chip=usual.chip).register(SP)
    except Failure:
        largest = targets.roomiest_twin(usual)
        # Any bytes pass for a raw AVR image.
        foreign = [t for t in others if t.processor != usual.processor and content[:4] == ELF_MAGIC]
        for target in filter(None, (largest, *foreign)):
            with contextlib.suppress(Failure):
                stack = Board(content, chip=target.chip).register(SP)
                if target in foreign or (usual.ram and stack - 4 not in usual.ram):
                    return target
        return usual
    fitting = [t for t in others if t.ram and t.ram.address + t.ram.size == stack]
    if not fitting or _starts(content, usual):
        return usual
    return next((target for target in fitting if _starts(content, target)), usual)


def _boot(content: bytes, platform: str | None, seed: int) -> tuple[Target, Board]:
    target = workbench.virtual_board(platform).target if platform else _board_for(content)
    if not platform and target != targets.usual():
        console.note(f"Running on the virtual {target.title}")
    return target, Board(content, seed, target.chip)


def _has_returned(event: Event) -> bool:
    """libopencm3's reset handler does so after main; a chip then spins in its fault handler."""
    return event.stop == Stop.FAULT and event.frames == (RESET_LR,)


def _explained(event: Event, board: Board, image: Image) -> str:
    pc = event.frames[0]
    in_flash = image.target.flash and pc in image.target.flash
    is_erased = event.stop == Stop.FAULT and in_flash and board.read(pc, 2) == b"\xff\xff"
    hint = "; flash is empty there, so the image may be truncated" if is_erased else ""
    return f"{event.describe()}{hint}\n{image.where(event.frames)}"


def run(options: argparse.Namespace) -> int:
    content = read_firmware(options.image)
    try:
        target, board = _boot(content, options.platform, options.seed)
    except Failure as failure:
        raise Failure(f"{options.image}: {failure}") from None
    image = Image(content, target=target)
    debugger = no_debugger if options.gdb is None else gdb.Server(options.gdb)
    with debugger(board, image, options.image) as runner:
        return _watch(options, runner, board, image)


def _watch(options: argparse.Namespace, runner: Runner, board: Board, image: Image) -> int:
    """The run ends when the firmware idles, as it does after main, and interrupts print nothing."""
    deadline, named = time.monotonic() + options.timeout, set[int | None]()
    idle_since = None
    while True:
        process.check_cancelled()
        event = runner(SLICE)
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
        if time.monotonic() > deadline and options.gdb is None:
            raise Failure(
                f"time limit of {options.timeout:g} s reached\n{image.where(event.frames)}"
            )
