"""Holds every global symbol of the shipped assembly to a claim, or to a reason for having none."""

import functools
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

from mupq import catalog
from mupq.build import Builder, Config
from mupq.build.image import Image
from mupq.catalog import Folder, targets
from mupq.export import units
from mupq.system import console, paths
from proofs.definition import Claim

UNPROVED = Path(__file__).with_name("unproved.toml")
Symbol = tuple[Path, str]  # with its source, since the sets of a family may share a name


@functools.cache
def assembled(folder: Folder) -> tuple[Image, dict[str, Symbol]]:
    image, objects = Builder(Config(), console.note).assembly(folder)
    names = {source.resolve(): units.symbols(code)[0] for source, code in objects.items()}
    return image, {name: (source, name) for source in names for name in names[source]}


def _symbols(top: Path) -> set[Symbol]:
    """A folder is built only if it has a source that those before it have not."""
    symbols, seen = set[Symbol](), set[Path]()
    ours = targets.usual().processor
    for folder in (folder for folder in catalog.under(top) if folder.processor == ours):
        if not (sources := {path.resolve() for path in folder.path.glob("*.[sS]")}) <= seen:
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
    claimed = {
        assembled(folder)[1].get(function)
        for folder, claim in claims
        for function in (claim.function, *claim.covers)
    }
    left, excused = _symbols(top) - claimed, reasons()
    for source, name in sorted(left):
        if name not in excused:
            yield f"{name} in {source.name} has no claim, and {UNPROVED.name} gives no reason"
    for name in sorted(excused.keys() - {name for _, name in left}):
        yield f"{UNPROVED.name} lists {name}, which has a claim or does not exist"
