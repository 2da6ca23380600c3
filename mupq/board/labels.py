"""Checks what a board.toml says of a run against the chip, since figures are labelled with it."""

from mupq.board import chips
from mupq.board.simulator import Board
from mupq.build import layout
from mupq.build.image import Image
from mupq.errors import Failure


def check_memories(image: Image) -> None:
    """Before the image starts, since it may not get far otherwise."""
    target, chip = image.target, chips.chip(image.target.chip)
    for name, span in layout.parts(image).items() if chip.banks else ():
        if not chip.has_ram(span):
            raise Failure(
                f"{target.folder / 'board.ld'}: {name} is at {span.start:#x} to {span.stop:#x}, "
                f"which is not all RAM of the {chip.name.upper()}"
            )
    bank = chip.bank_at(image.symbols["__stack_top"].address - 1)
    for name in chip.banks.keys() - {bank}:
        if layout.STACK_CHOICE + name in image.symbols:
            file = target.folder / "board.toml"
            raise Failure(f"{file} has a stack in {name}, but board.ld puts that one in {bank}")


def check(board: Board, image: Image, clock_mhz: float) -> None:
    """Takes a board whose firmware has set up its clocks."""
    check_memories(image)
    file, state = image.target.folder / "board.toml", board.conditions
    stated = round(clock_mhz * 1_000_000), image.target.wait_states(clock_mhz)
    if stated != (hz := state.hz or stated[0], state.wait_states):
        raise Failure(
            f"{file} says {clock_mhz} MHz with {stated[1]} wait states, but the firmware runs the "
            f"chip at {hz / 1e6:g} MHz with {state.wait_states}"
        )
