"""A peer's figures, as a scheme.toml gives them and a stored result keeps them."""

from typing import Annotated

from msgspec import Meta, Struct

from mupq.catalog import targets

MOST_CYCLES = 1 << 53  # twelve years at 24 MHz; a counter that ran backwards gives more

Count = Annotated[int, Meta(ge=0, le=MOST_CYCLES)]
Cycles = Annotated[int, Meta(gt=0, le=MOST_CYCLES)]


class Published(Struct, frozen=True, omit_defaults=True):
    source: str
    cycles: dict[str, Cycles] = {}
    stack: Count | None = None
    board: str = targets.USUAL_BOARD  # empty for a device that is none of ours
    flash: Count | None = None
    clock_mhz: targets.Mhz = 0  # zero: the board's benchmark clock
    instructions: dict[str, Cycles] = {}  # where no cycles are counted
