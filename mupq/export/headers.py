"""What a header offers its callers."""

import os
import re
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from mupq.errors import Failure
from mupq.export import units
from mupq.system import process

# A line of GCC's -aux-info about a declaration that is not a definition.
DECLARED = re.compile(r"(?m)^/\* (.+):\d+:.C \*/ extern [^(]*?(\w+) \(")
COMMENT = re.compile(rb"(?s)/\*.*?\*/|//[^\n]*")


@dataclass(frozen=True)
class Header:
    path: Path
    files: frozenset[Path]  # with all that it includes
    functions: Mapping[str, Path]  # that they declare, each with its file


def read(path: Path, compiler: Sequence[str]) -> Header:
    with tempfile.TemporaryDirectory(prefix="pkm4-") as scratch:
        listing, rule = Path(scratch, "functions"), Path(scratch, "rule")
        command = [*compiler, "-includestddef.h", "-includestdint.h", "-fsyntax-only", "-w", "-xc"]
        command += ["-aux-info", str(listing), "-MMD", "-MF", str(rule), str(path)]
        if (done := process.run(command)).status != 0:
            raise Failure(f"{path.name} does not compile by itself:\n{done.text[:2000]}")
        files = frozenset(units.dependencies(rule, _normal))
        declared = DECLARED.findall(os.fsdecode(listing.read_bytes()))
    functions = {name: _normal(file) for file, name in declared if _normal(file) in files}
    return Header(path, files, functions)


def _normal(name: str) -> Path:
    return Path(os.path.normpath(name))


def without(text: bytes, functions: Collection[str]) -> bytes:
    """Leaves out their declarations, and a paragraph of which only the comment would remain."""
    if not functions:
        return text
    names = "|".join(functions).encode()
    declaration = re.compile(rb"(?m)^\w[\w \t*]*\s\**(%s)\s*\([^;{}]*\);[ \t]*\r?\n" % names)
    kept = []
    for paragraph in re.split(rb"(?<=\n\n)", text):
        rest = declaration.sub(b"", paragraph)
        if rest == paragraph or COMMENT.sub(b"", rest).strip():
            kept.append(rest)
    return b"".join(kept)


def with_include(text: bytes, name: str, path: str) -> bytes:
    """Has the preprocessor take that path for the name."""
    line = re.compile(
        rb'(?m)^([ \t]*#[ \t]*include[ \t]*)["<]%s[">]' % re.escape(os.fsencode(name))
    )
    return line.sub(lambda found: b'%s"%s"' % (found[1], os.fsencode(path)), text)


def prefixed_sha2(text: bytes, prefix: str) -> bytes:
    """sha2.h with no name that could meet a product's own."""
    text = re.sub(rb"\((?=sha\d+,)", f"({prefix}".encode(), text)
    return re.sub(rb"\b(?=SHA2_)", prefix.upper().encode(), text)
