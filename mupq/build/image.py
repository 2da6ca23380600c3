"""A firmware file, and what its symbols and debugging information say about an address."""

import bisect
import contextlib
import functools
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from mupq.catalog import targets
from mupq.catalog.targets import Target
from mupq.errors import Failure, UsageError
from mupq.system import paths, process

EXECUTABLE_SECTION = 4
LONGEST_FILE = 256 << 20  # most of a file can be debugging information


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int
    size: int
    is_code: bool
    section_end: int = 0


@dataclass(frozen=True)
class Line:
    function: str
    source: str  # file:line, or nothing

    def __str__(self) -> str:
        return f"{self.function} ({self.source})" if self.source else self.function


def plain_name(symbol: str) -> str:
    """Without what GCC adds to its copies of a function, such as .constprop.0."""
    return symbol.partition(".")[0] or symbol


def read_firmware(path: Path) -> bytes:
    try:
        if (content := paths.read_limited(path, LONGEST_FILE)) is not None:
            return content
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    raise UsageError(f"{path} is longer than the limit of {LONGEST_FILE >> 20} MiB")


class Image:
    def __init__(
        self, content: bytes, cross_prefix: str = "", target: Target | None = None
    ) -> None:
        self.content, self.target = content, target or targets.usual()
        self._cross_prefix = cross_prefix or self.target.processor.tool_prefix
        self.step = self.target.processor.instruction_alignment

    def _elf(self) -> ELFFile:
        return ELFFile(io.BytesIO(self.content))

    @functools.cached_property
    def _symbols(self) -> list[Symbol]:
        """Assembly often leaves a function's type unsaid, so any global label in code is one."""
        found = []
        with contextlib.suppress(Exception):  # a raw or damaged image runs without names
            elf = self._elf()
            sections = [section.header for section in elf.iter_sections()]
            table = elf.get_section_by_name(".symtab")
            assert isinstance(table, SymbolTableSection)
            for entry in table.iter_symbols():
                kind, section = entry["st_info"]["type"], entry["st_shndx"]
                if section == "SHN_UNDEF":
                    continue
                is_label = kind == "STT_NOTYPE" and entry["st_info"]["bind"] == "STB_GLOBAL"
                home = sections[section if isinstance(section, int) else 0]
                is_code = kind == "STT_FUNC" or (is_label and home["sh_flags"] & EXECUTABLE_SECTION)
                is_code = isinstance(section, int) and bool(is_code)
                address = entry["st_value"] & -self.step if is_code else entry["st_value"]
                end = home["sh_addr"] + home["sh_size"]
                found.append(Symbol(entry.name, address, entry["st_size"], is_code, end))
        return found

    @functools.cached_property
    def symbols(self) -> dict[str, Symbol]:
        return {symbol.name: symbol for symbol in self._symbols}

    @functools.cached_property
    def functions(self) -> list[Symbol]:
        """By address, each with the size that reaches to the next if it states none."""
        code = sorted((s for s in self._symbols if s.is_code), key=lambda s: (s.address, -s.size))
        kept: list[Symbol] = []
        for symbol in code:
            inside = kept and symbol.address < kept[-1].address + max(kept[-1].size, 1)
            if not inside or (symbol.size and symbol.address > kept[-1].address):
                kept.append(symbol)
        ends = [symbol.address for symbol in kept[1:]] + [s.section_end for s in kept[-1:]]
        return [
            Symbol(s.name, s.address, s.size or min(end, s.section_end) - s.address, True)
            for s, end in zip(kept, ends, strict=True)
        ]

    @functools.cached_property
    def has_code_in_ram(self) -> bool:
        flash = self.target.flash
        return any(flash and f.address not in flash for f in self.functions)

    @functools.cached_property
    def _mapping(self) -> list[Symbol]:
        """Arm's assemblers mark where each instruction set begins, with $a, $t or $x."""
        marks = (symbol for symbol in self._symbols if re.match(r"\$[atx]\b", symbol.name))
        return sorted(marks, key=lambda symbol: symbol.address)

    def instruction_set(self, address: int) -> str:
        """As the letter of that mark."""
        at = bisect.bisect_right(self._mapping, address, key=lambda symbol: symbol.address)
        return self._mapping[max(at - 1, 0)].name[1]

    def function_at(self, address: int) -> Symbol | None:
        at = bisect.bisect_right(self.functions, address, key=lambda symbol: symbol.address)
        before = self.functions[at - 1] if at else None
        return before if before and address < before.address + before.size else None

    def flat(self) -> tuple[int, bytes]:
        """The first address of flash, and all that goes there."""
        parts = {
            segment["p_paddr"]: segment.data()
            for segment in self._elf().iter_segments("PT_LOAD")
            if segment["p_filesz"]
        }
        start, flash = min(parts), bytearray()
        for address, data in sorted(parts.items()):
            flash += b"\xff" * (address - start - len(flash)) + data
        return start, bytes(flash)

    def intel_hex(self, flat: bytes | None = None) -> bytes:
        """Of the image's flash, or of other bytes for it."""
        start, own = self.flat()
        with paths.temporary_file("image.bin", flat or own) as file:
            formats = "-I", "binary", "-O", "ihex", f"--change-addresses={start:#x}"
            if (done := process.run([f"{self._cross_prefix}-objcopy", *formats, str(file)])).status:
                raise Failure(done.text)
            return file.read_bytes()

    def file(self, name: str = "image") -> contextlib.AbstractContextManager[Path]:
        return paths.temporary_file(name, self.content)

    def binutil(self, name: str, *arguments: str) -> str:
        """What a tool prints about the file, or nothing if it is missing or fails."""
        if not process.is_installed(tool := f"{self._cross_prefix}-{name}"):
            return ""
        with self.file() as path:
            finished = process.run([tool, *(a.replace("{}", str(path)) for a in arguments)])
        return finished.text if finished.status == 0 else ""

    def lines(self, addresses: Sequence[int]) -> list[list[Line]]:
        """For each address: its function, then those that it is inlined in."""
        text = self.binutil("addr2line", "-afi", "-e", "{}", *map(hex, addresses or [0]))
        text = re.sub(r"(?m)^\S*addr2line: .*\n| \(discriminator \d+\)", "", text)
        parts = re.split(r"(?m)^0x[0-9a-f]+\n", text)[1:] or [""] * len(addresses)
        found = []
        for address, part in zip(addresses, parts, strict=False):
            rows, symbol = part.splitlines(), self.function_at(address)
            places = ["" if re.search(r"\?|:0$", row) else Path(row).name for row in rows[1::2]]
            lines = [
                Line(plain_name(name), at) for name, at in zip(rows[::2], places, strict=False)
            ]
            outermost = plain_name(symbol.name) if symbol else f"{address:#010x}"
            found.append([*lines[:-1], Line(outermost, lines[-1].source if lines else "")])
        return found

    def backtrace(self, frames: Sequence[int]) -> list[Line]:
        """Takes an instruction's address, then return addresses. Leaves the harness out."""
        addresses = [*frames[:1], *((frame & -self.step) - self.step for frame in frames[1:])]
        lines = [line for inlined in self.lines(addresses) for line in inlined]
        harness = (k for k, line in enumerate(lines) if line.function == "harness_jump")
        return lines[: max(next(harness, len(lines)), 1)]

    def where(self, frames: Sequence[int]) -> str:
        first, *callers = self.backtrace(frames)
        return "\n".join([f"in {first}", *(f"called from {line}" for line in callers)])
