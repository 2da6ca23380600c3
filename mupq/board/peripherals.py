"""The names of a chip's peripherals, for messages."""

import functools
import tomllib

from mupq.board import chips


@functools.cache
def _blocks(chip: str | None) -> list[tuple[int, int, str]]:
    files = (folder / "registers.toml" for folder in chips.chip(chip).folders)
    tables = (tomllib.loads(file.read_text("utf-8-sig")) for file in files if file.exists())
    return [row for table in tables for row in table["blocks"]]


def register_name(address: int, chip: str | None = None) -> str | None:
    """Such as TIM2+0x24."""
    for first, size, row in _blocks(chip):
        index, offset = divmod(address - first, size)
        names = row.split()
        if 0 <= index < len(names) and names[index] != "-":
            return f"{names[index]}+{offset:#x}"
    return None
