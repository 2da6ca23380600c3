"""type_functions.py DIRECTORY FILE... gives a function's type to each untyped label that is called.

From binutils 2.44, the linker refuses to call such a label, since it cannot tell that it is Thumb
code. The files are objects and archives, and each that changes is copied below DIRECTORY. Make runs
this without pkm4's environment, so it uses only the standard library."""

import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SYMBOL_TABLE, RELOCATIONS = 2, 9
NO_TYPE, FUNCTION = 0, 2
BRANCHES = {10, 30, 51, 102, 103}  # R_ARM_THM_CALL, and the R_ARM_THM_JUMPs
SYMBOL = struct.Struct("<IIIBBH")


class Section(NamedTuple):
    kind: int
    offset: int
    size: int
    link: int


class Object:
    """A 32-bit ELF file, which is changed in place."""

    def __init__(self, content: memoryview) -> None:
        self.content = content
        first, count = struct.unpack_from("<32xI12xH", content)
        headers = struct.iter_unpack("<4xI8xIII12x", content[first : first + 40 * count])
        self.sections = [Section(*header) for header in headers]
        self.table = next(s for s in self.sections if s.kind == SYMBOL_TABLE)
        self.symbols = list(SYMBOL.iter_unpack(self._data(self.table)))
        strings = bytes(self._data(self.sections[self.table.link]))
        self.names = [strings[s[0] : strings.index(0, s[0])] for s in self.symbols]

    def _data(self, section: Section) -> memoryview:
        return self.content[section.offset : section.offset + section.size]

    def called(self) -> Iterator[bytes]:
        for section in (s for s in self.sections if s.kind == RELOCATIONS):
            for _, info in struct.iter_unpack("<II", self._data(section)):
                if info & 0xFF in BRANCHES:
                    yield self.names[info >> 8]

    def give_types(self, called: set[bytes]) -> None:
        for k, (name, value, size, info, other, home) in enumerate(self.symbols):
            is_defined = 0 < home < len(self.sections)
            if info >> 4 and info & 15 == NO_TYPE and is_defined and self.names[k] in called:
                typed = name, value | 1, size, info | FUNCTION, other, home
                SYMBOL.pack_into(self.content, self.table.offset + k * SYMBOL.size, *typed)


def _objects(content: memoryview) -> Iterator[Object]:
    if bytes(content[:4]) == b"\x7fELF":
        yield Object(content)
    elif bytes(content[:8]) == b"!<arch>\n":
        at = 8
        while at < len(content):
            size = int(bytes(content[at + 48 : at + 58]))
            yield from _objects(content[at + 60 : at + 60 + size])
            at += 60 + size + size % 2


def main(directory: str, *names: str) -> None:
    files = {Path(name): bytearray(Path(name).read_bytes()) for name in names}
    objects = [one for content in files.values() for one in _objects(memoryview(content))]
    called = {name for one in objects for name in one.called()}
    for one in objects:
        one.give_types(called)
    for file, content in files.items():
        if content != file.read_bytes():
            (directory / file).parent.mkdir(parents=True, exist_ok=True)
            (directory / file).write_bytes(content)


if __name__ == "__main__":
    main(*sys.argv[1:])
