"""The chips under sim/chips/: what each one's simulator is made of."""

import functools
import tomllib
from dataclasses import dataclass
from pathlib import Path

from mupq.catalog import targets
from mupq.errors import UsageError
from mupq.system import paths

SIM = paths.SOURCES / "sim"


@dataclass(frozen=True)
class Chip:
    name: str
    folders: tuple[Path, ...]  # its own, then those that it shares, such as its core's

    @property
    def model_files(self) -> list[Path]:
        """All that can change a count. The observers cannot."""
        return sorted(file for folder in self.folders for file in folder.rglob("*.[ch]"))

    @property
    def files(self) -> list[Path]:
        return [*self.model_files, *sorted((SIM / "observers").glob("*.[ch]")), SIM / "sim.h"]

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
    parts = tomllib.loads((folder / "chip.toml").read_text("utf-8-sig"))["parts"]
    return Chip(folder.name, (folder, *(SIM / part for part in parts)))
