"""Checks what a board.toml says of a run against the chip, since figures are labelled with it."""

from mupq.board import chips
from mupq.board.simulator import Board
from mupq.build.image import Image
from mupq.errors import Failure

STACK_CHOICE = "__stack_in_"  # make defines this symbol, with the value of --stack after it


def check(board: Board, image: Image, clock_mhz: int) -> None:
    """Takes a board whose firmware has set up its clocks."""
    target, chip = image.target, chips.chip(image.target.chip)
    file, state = target.folder / "board.toml", board.conditions
    stated = clock_mhz * 1_000_000, target.wait_states(clock_mhz)
    if stated != (hz := state.hz or stated[0], state.wait_states):
        raise Failure(
            f"{file} says {clock_mhz} MHz with {stated[1]} wait states, but the firmware runs the "
            f"chip at {hz / 1e6:g} MHz with {state.wait_states}"
        )
    if target.ram and (data := image.symbols["__data_start"].address) not in target.ram:
        raise Failure(f"{file} has RAM at {target.ram.address:#x}, but the data is at {data:#x}")
    bank = chip.bank_at(image.symbols["__stack_top"].address - 1)
    for name in chip.banks.keys() - {bank}:
        if STACK_CHOICE + name in image.symbols:
            raise Failure(f"{file} has a stack in {name}, but board.ld puts that one in {bank}")
