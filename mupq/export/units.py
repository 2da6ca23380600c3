"""What a source file includes, defines and needs."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from mupq import paths

COMMON = paths.SOURCES / "common"
INCLUDE = re.compile(rb'(?m)^\s*(?:#\s*include|\.include)\s*["<]([^">\n]+)[">]')


@dataclass(frozen=True)
class Unit:
    source: Path
    files: tuple[Path, ...]  # with all that it includes under any condition
    defines: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()

    @property
    def identity(self) -> frozenset[tuple[str, bytes]]:
        """Units that are equal in this compile to the same object."""
        return frozenset((file.name, file.read_bytes()) for file in self.files)


def _includes(file: Path, homes: Sequence[Path]) -> Iterator[Path]:
    for name in INCLUDE.findall(file.read_bytes()):
        places = (
            Path(os.path.normpath(home / os.fsdecode(name))) for home in (file.parent, *homes)
        )
        if found := next(filter(Path.is_file, places), None):
            yield found


def closure(source: Path) -> tuple[Path, ...]:
    files = [source]
    for file in files:
        new = dict.fromkeys(_includes(file, (source.parent, COMMON)))
        files += [included for included in new if included not in files]
    return tuple(files)


def read(source: Path, compiled: bytes) -> Unit:
    table = ELFFile(io.BytesIO(compiled)).get_section_by_name(".symtab")
    symbols = list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
    shared = [symbol for symbol in symbols if symbol["st_info"]["bind"] == "STB_GLOBAL"]
    needs = frozenset(symbol.name for symbol in shared if symbol["st_shndx"] == "SHN_UNDEF")
    return Unit(source, closure(source), frozenset(s.name for s in shared) - needs, needs)
