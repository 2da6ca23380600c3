"""Holds every global symbol of the shipped assembly to a claim, or to a reason for having none."""

import functools
import hashlib
import io
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from elftools.elf.elffile import ELFFile

from mupq import catalog
from mupq.build import Builder, Config
from mupq.build.image import Image
from mupq.catalog import Folder, targets
from mupq.export import units
from mupq.system import console, paths
from proofs.definition import Claim

UNPROVED = Path(__file__).with_name("unproved.toml")
FLOAT_ABIS = {"hard": "", "soft": "without the FPU"}


class Symbol(NamedTuple):
    """The sets of a family may share a name, and a source may have a large and a small form."""

    source: Path
    name: str
    form: str  # a digest of the source's object


def _form(compiled: bytes) -> str:
    sections = ELFFile(io.BytesIO(compiled)).iter_sections()
    code = [
        (one.name, one.data()) for one in sections if not re.search("debug|attributes", one.name)
    ]
    return hashlib.sha256(repr(code).encode()).hexdigest()


@functools.cache
def assembled(folder: Folder, abi: str = "hard") -> tuple[Image, dict[str, Symbol]]:
    """The image has the folder's own assembly. The symbols are those of common/ too."""
    image, objects = Builder(Config(float_abi=abi), console.note).assembly(folder)
    symbols: dict[str, Symbol] = {}
    for source, compiled in objects.items():  # the folder's own come first, and prevail
        form = _form(compiled)
        for name in sorted(units.symbols(compiled)[0]):
            symbols.setdefault(name, Symbol(source.resolve(), name, form))
    return image, symbols


def own_sources(folder: Folder) -> set[Path]:
    return {path.resolve() for path in folder.path.glob("*.[sS]")}


@functools.cache
def _with_common(folder: Folder, abi: str) -> Image:
    return Builder(Config(float_abi=abi), console.note).callable_image(
        folder, assembled(folder, abi)[1]
    )


@functools.cache
def builds(folder: Folder, is_own: bool) -> dict[str, Image]:
    """Of the folder's own assembly, or else of the common one: each form that it has, by name."""
    own, images = own_sources(folder), dict[frozenset[Symbol], tuple[str, Image]]()
    for abi, name in FLOAT_ABIS.items():
        image, symbols = assembled(folder, abi)
        if (
            code := frozenset(s for s in symbols.values() if (s.source in own) == is_own)
        ) not in images:
            images[code] = name, image if is_own else _with_common(folder, abi)
    return dict(images.values())


def images(folder: Folder, function: str) -> dict[str, Image]:
    symbol = assembled(folder)[1].get(function)
    return builds(folder, not symbol or symbol.source in own_sources(folder))


def _symbols(top: Path) -> set[Symbol]:
    """A folder is built only if it has a source that those before it have not."""
    symbols, seen = set[Symbol](), set[Path]()
    ours = targets.usual().processor
    for folder in (folder for folder in catalog.under(top) if folder.processor == ours):
        if not (sources := own_sources(folder)) <= seen:
            seen |= sources
            symbols |= set(assembled(folder)[1].values())
    return symbols


def _expanded(pattern: str) -> Iterator[str]:
    if not (found := re.search(r"\{(.*?)\}", pattern)):
        yield pattern
    for choice in found[1].split(",") if found else ():
        yield from _expanded(re.sub(r"\{.*?\}", choice, pattern, count=1))


def reasons() -> dict[str, str]:
    entries = tomllib.loads(UNPROVED.read_text("utf-8"))["unproved"]
    return {name: e["reason"] for e in entries for one in e["symbols"] for name in _expanded(one)}


def problems(claims: Iterable[tuple[Folder, Claim]], top: Path = paths.SOURCES) -> Iterator[str]:
    # Not by source, because in an installed copy each link to a source has become a file.
    claimed = {
        (symbol.name, symbol.form)
        for folder, claim in claims
        for function in (claim.function, *claim.covers)
        if (symbol := assembled(folder)[1].get(function))
    }
    left = {symbol for symbol in _symbols(top) if (symbol.name, symbol.form) not in claimed}
    excused = reasons()
    for source, name, _ in sorted(left):
        if name not in excused:
            yield f"{name} in {source.name} has no claim, and {UNPROVED.name} gives no reason"
    for name in sorted(excused.keys() - {symbol.name for symbol in left}):
        yield f"{UNPROVED.name} lists {name}, which has a claim or does not exist"
