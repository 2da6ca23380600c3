"""What an image says of its code: functions by name, and instructions with their source lines."""

import contextlib
import difflib
import io
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from elftools.elf.elffile import ELFFile

from mupq.build.image import Image, Line, plain_name
from mupq.errors import UsageError

LOOKED_UP_AT_ONCE = 10_000  # addresses on one command line


@dataclass(frozen=True)
class Place:
    address: int
    instruction: str
    lines: tuple[Line, ...]  # its function, then those that it is inlined in

    @property
    def source(self) -> str:
        """file:line, or else the address."""
        return self.lines[0].source or f"{self.address:#010x}"

    @property
    def function(self) -> str:
        """If it is inlined, with the outermost call."""
        return ", inlined in ".join([self.lines[0].function, *map(str, self.lines[1:][-1:])])

    def __str__(self) -> str:
        return f"{self.source}: `{self.instruction}` in {self.function}"


def _lines(image: Image, addresses: Iterable[int]) -> dict[int, list[Line]]:
    rising, found = sorted(set(addresses)), dict[int, list[Line]]()
    for start in range(0, len(rising), LOOKED_UP_AT_ONCE):
        some = rising[start : start + LOOKED_UP_AT_ONCE]
        found |= zip(some, image.lines(some), strict=True)
    return found


def places(image: Image, addresses: Collection[int]) -> dict[int, Place]:
    if not addresses:
        return {}
    texts = {}
    for function in {image.function_at(address) for address in addresses}:
        start = function.address if function else min(addresses)
        stop = start + function.size if function else max(addresses) + 4
        limits = f"--start-address={start}", f"--stop-address={stop}"
        listing = image.binutil("objdump", "-d", "--no-show-raw-insn", *limits, "{}")
        for digits, text in re.findall(r"(?m)^ *([0-9a-f]+):\t([^@;\n]*)", listing):
            texts[int(digits, 16)] = " ".join(text.split())
    return {
        address: Place(address, texts.get(address, "?"), tuple(lines))
        for address, lines in _lines(image, addresses).items()
    }


def starts(image: Image, name: str) -> set[int]:
    """Of the functions of that name, and of GCC's copies of them."""
    symbols = *image.functions, *image.symbols.values()
    return {s.address for s in symbols if s.is_code and name in (s.name, plain_name(s.name))}


def inside(image: Image, names: Iterable[str], addresses: Iterable[int]) -> dict[str, list[int]]:
    """For each function, those of the addresses that are its own, even where it is inlined."""
    lines, found = _lines(image, addresses), dict[str, list[int]]()
    for name in names:
        own = starts(image, name)
        found[name] = [
            address
            for address, chain in lines.items()
            if any(line.function == name for line in chain)
            or ((function := image.function_at(address)) and function.address in own)
        ]
        if not (own or found[name]):
            known = {line.function for chain in lines.values() for line in chain}
            advice = "".join(
                f"; did you mean {n}?" for n in difflib.get_close_matches(name, known, 1)
            )
            raise UsageError(f"the image has no function {name}{advice}")
    return found


def returns_nothing(image: Image, address: int) -> bool:
    """Whether the function there is C, and void. Assembly does not say."""
    with contextlib.suppress(Exception):  # without debugging information, nor does C
        dwarf = ELFFile(io.BytesIO(image.content)).get_dwarf_info()
        ranges = dwarf.get_aranges()
        if not ranges or (offset := ranges.cu_offset_at_addr(address)) is None:
            return False
        for entry in dwarf.get_CU_at(offset).get_top_DIE().iter_children():
            start = entry.attributes.get("DW_AT_low_pc")
            if entry.tag == "DW_TAG_subprogram" and start and start.value & ~1 == address:
                while "DW_AT_abstract_origin" in entry.attributes:
                    entry = entry.get_DIE_from_attribute("DW_AT_abstract_origin")
                return (
                    "DW_AT_decl_line" in entry.attributes and "DW_AT_type" not in entry.attributes
                )
    return False
