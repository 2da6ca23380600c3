"""How a source file was compiled, and what it includes, defines and needs."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from mupq.system import paths

COMMON = paths.SOURCES / "common"
INCLUDE = re.compile(rb'(?m)(?:^\s*#\s*include|\.include|\.incbin)\s*\\?["<]([^">\\\n]+)\\?[">]')
WITH_VALUE = re.compile(r"(-[DUIo]|-include|-imacros|-isystem|-iquote|-idirafter|-MF|-c$)(.*)")
# The product names its processor, and chooses its own warnings and debugging information.
NOT_EXPORTED = re.compile(r"-mcpu=|-mthumb$|-mfloat-abi=|-mfpu=|-g\d?$|-W(?![ap],)|-MMD|-Wa,-MD,")

Locate = Callable[[str], Path]


@dataclass(frozen=True)
class Flags:
    macros: tuple[tuple[str, str | None], ...] = ()  # each with its text, or None to undefine it
    directories: tuple[Path, ...] = ()  # to search for includes
    first: tuple[Path, ...] = ()  # files that are read before the source
    options: tuple[str, ...] = ()  # the rest

    @property
    def arguments(self) -> list[str]:
        macros = (f"-U{name}" if text is None else f"-D{name}={text}" for name, text in self.macros)
        includes = (f"-I{directory}" for directory in self.directories)
        return [*self.options, *macros, *includes, *(f"-include{file}" for file in self.first)]


def _flags(arguments: Iterable[str], locate: Locate) -> Flags:
    macros, options = list[tuple[str, str | None]](), []
    directories, first = list[Path](), list[str]()
    for word in (words := iter(arguments)):
        if not (found := WITH_VALUE.fullmatch(word)):
            if not NOT_EXPORTED.match(word):
                options.append(word)
            continue
        option, value = found[1], found[2] or next(words)
        if option == "-D":
            name, equals, text = value.partition("=")
            macros.append((name, text if equals else "1"))
        elif option == "-U":
            macros.append((value, None))
        elif option in ("-include", "-imacros"):
            first.append(value)
        elif option not in ("-o", "-MF", "-c"):
            directories.append(locate(value))
    places = ([locate(name), *(home / name for home in directories)] for name in first)
    files = (next(filter(Path.is_file, some), None) for some in places)
    return Flags(tuple(macros), tuple(directories), tuple(filter(None, files)), tuple(options))


@dataclass(frozen=True)
class Unit:
    source: Path
    flags: Flags
    files: frozenset[Path]  # with all that it includes under any condition
    defines: frozenset[str] = frozenset()
    needs: frozenset[str] = frozenset()
    compiled: bytes = b""

    @property
    def identity(self) -> object:
        """Units that are equal in this compile to the same object."""
        texts = frozenset((file.name, file.read_bytes()) for file in self.files)
        return self.source.name, texts, self.flags.macros, self.flags.options

    def joined(self, other: "Unit") -> "Unit":
        """With what another build of the same source includes, defines and needs."""
        defines, needs = self.defines | other.defines, self.needs | other.needs
        return replace(self, files=self.files | other.files, defines=defines, needs=needs - defines)


def includes(file: Path, directories: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Each name that a file includes under any condition, with the file that it means."""
    for name in map(os.fsdecode, INCLUDE.findall(file.read_bytes())):
        places = (Path(os.path.normpath(home / name)) for home in (file.parent, *directories))
        if found := next(filter(Path.is_file, places), None):
            yield name, found


def closure(start: Iterable[Path], directories: Sequence[Path]) -> frozenset[Path]:
    files = list(start)
    for file in files:
        files += {found for _, found in includes(file, directories)} - set(files)
    return frozenset(files)


def dependencies(rule: Path, locate: Locate) -> list[Path]:
    """The files in a make rule that the compiler or the assembler wrote."""
    words = re.findall(r"(?:\\[ #]|[^\s\\])+", os.fsdecode(rule.read_bytes()))
    names = (re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words[1:])
    return [file for file in map(locate, names) if file.is_file()]


def symbols(compiled: bytes) -> tuple[frozenset[str], frozenset[str]]:
    """The global names that an object defines, and those that it needs."""
    table = ELFFile(io.BytesIO(compiled)).get_section_by_name(".symtab")
    listed = list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
    shared = [symbol for symbol in listed if symbol["st_info"]["bind"] != "STB_LOCAL"]
    needs = frozenset(symbol.name for symbol in shared if symbol["st_shndx"] == "SHN_UNDEF")
    return frozenset(symbol.name for symbol in shared) - needs, needs


def read(source: Path, made: Path, locate: Locate) -> Unit:
    """`made` is the object, beside which make keeps its command and its dependencies."""
    _, *arguments = os.fsdecode(Path(f"{made}.command").read_bytes()).splitlines()
    flags, compiled = _flags(arguments, locate), made.read_bytes()
    rules = filter(Path.exists, (Path(f"{made}.d"), Path(f"{made}.as.d")))
    read_files = {source, *(file for rule in rules for file in dependencies(rule, locate))}
    return Unit(source, flags, closure(read_files, flags.directories), *symbols(compiled), compiled)
