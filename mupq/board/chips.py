"""The chips under sim/chips/: what each one's simulator is made of."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mupq.catalog import targets
from mupq.catalog.settings import read_toml
from mupq.catalog.targets import Memory
from mupq.errors import UsageError
from mupq.system import paths

SIM = paths.SOURCES / "sim"


@dataclass(frozen=True)
class Chip:
    name: str
    folders: tuple[Path, ...]  # its own, then those that it shares, such as its core's
    banks: Mapping[str, Memory]  # of RAM
    mirrors: tuple[Memory, ...]  # other addresses at which some of it can be reached
    is_estimated: bool  # no published figures check its timing

    def has_ram(self, span: range) -> bool:
        reached = span.start
        for bank in sorted((*self.banks.values(), *self.mirrors), key=lambda bank: bank.address):
            reached = bank.address + bank.size if reached in bank else reached
        return reached >= span.stop

    def bank_at(self, address: int) -> str:
        return next((name for name, bank in self.banks.items() if address in bank), "ram")

    @property
    def files(self) -> list[Path]:
        homes = *self.folders, SIM / "debugger", SIM / "observers"
        return [*sorted(file for home in homes for file in home.rglob("*.[ch]")), SIM / "sim.h"]

    @property
    def model_files(self) -> list[Path]:
        """All that can change a count. The observers cannot, nor what a core shows them."""
        outside = {"debugger", "observers", "watch", "sim.h"}
        return [file for file in self.files if outside.isdisjoint(file.relative_to(SIM).parts)]

    @property
    def compiler_arguments(self) -> list[str]:
        includes = [f"-I{folder}" for folder in (SIM, *self.folders)]
        return [*includes, *(str(file) for file in self.files if file.suffix == ".c")]


@functools.cache
def chip(name: str | None = None) -> Chip:
    """Without a name, that of the usual board."""
    folder = SIM / "chips" / (name or targets.usual().chip)
    if not (folder / "chip.toml").is_file():
        raise UsageError(f"there is no chip called {name}: {folder} has no chip.toml")
    keys = read_toml(folder / "chip.toml", dict[str, Any])
    banks = {bank: Memory(*place) for bank, place in keys.get("banks", {}).items()}
    mirrors = tuple(Memory(*place) for place in keys.get("mirrors", ()))
    folders = folder, *(SIM / part for part in keys["parts"])
    return Chip(folder.name, folders, banks, mirrors, keys.get("estimated", False))


def register_name(address: int, name: str | None = None) -> str | None:
    """Such as TIM2+0x24."""
    for folder in chip(name).folders:
        for first, size, row in read_toml(folder / "registers.toml", dict[str, Any]).get(
            "blocks", ()
        ):
            index, offset = divmod(address - first, size)
            names = row.split()
            if 0 <= index < len(names) and names[index] != "-":
                return f"{names[index]}+{offset:#x}"
    return None
