"""Finds the claims about a folder: those of its claims.py, and the shipped ones."""

import functools
import itertools
import runpy
import traceback
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from mupq.build import Builder, Config
from mupq.build.image import Image
from mupq.catalog import Folder
from mupq.catalog.settings import LONGEST_TOML
from mupq.errors import Failure, UsageError
from mupq.system import console, paths
from proofs import claims, inventory
from proofs.definition import Claim, registered

CLAIMS_FILE = "claims.py"  # or NAME_claims.py, as asmgen.field writes
MOST_ITEMS = 100_000  # that are taken from an iterator, which may have no end


@dataclass(frozen=True)
class Task:
    folder: Folder
    images: Mapping[str, Image]  # by the name of each build
    claim: Claim


@functools.cache
def shipped() -> list[tuple[Folder, Claim]]:
    return [(Folder(paths.SOURCES / name), claim) for name, claim in claims.shipped()]


def mistake(error: BaseException) -> str:
    """In a user's own file."""
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(CLAIMS_FILE)
    ]
    place = f"{frames[-1].filename}, line {frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"


def _held(value: object, seen: dict[int, object]) -> Iterator[Claim]:
    """The claims in any collection. A generator defines its claims only as it is read here."""
    if isinstance(value, Claim):
        yield value
    elif isinstance(value, list | tuple | set | frozenset | Mapping | Iterator):
        if id(value) in seen or hasattr(value, "fileno"):
            return
        seen[id(value)] = value
        items = value.values() if isinstance(value, Mapping) else value
        for item in itertools.islice(items, MOST_ITEMS):
            yield from _held(item, seen)


def _own(file: Path) -> list[Claim]:
    if file.stat().st_size > LONGEST_TOML:
        raise UsageError(f"{file} is longer than the limit of {LONGEST_TOML} bytes")
    try:
        with registered() as defined:
            names = runpy.run_path(str(file))
            imported = list(_held([names[n] for n in names if not n.startswith("__")], {}))
    except (Exception, SystemExit) as error:
        raise Failure(mistake(error)) from None
    if not (found := list(dict.fromkeys([*defined, *imported]))):
        raise UsageError(f"{file} has no claim")
    return found


@functools.cache
def _likeness(first: Path, second: Path) -> float:
    """The share of their lines that two files have in common."""
    a, b = (Counter(map(bytes.strip, file.read_bytes().splitlines())) for file in (first, second))
    return (a & b).total() / (a | b).total()


def _inherited(folder: Folder, claimed: Collection[str], named: Collection[str]) -> Iterator[Task]:
    """Parameter sets share names, so a copy takes the claims of the file that it is most like.
    The hash functions of common/ are proved only if they are named."""
    own_sources = inventory.own_sources(folder)
    symbols = {
        name: symbol
        for name, symbol in inventory.assembled(folder)[1].items()
        if symbol.source in own_sources or name in named
    }
    alike = {
        claim: inventory.assembled(home)[1][claim.function].source
        for home, claim in shipped()
        if claim.function in symbols and claim.function not in claimed
    }
    for claim, source in alike.items():
        rivals = dict.fromkeys(alike[one] for one in alike if one.function == claim.function)
        own = symbols[claim.function].source
        if source == max(rivals, key=lambda other: _likeness(own, other)):
            left = replace(claim, covers=tuple(name for name in claim.covers if name in symbols))
            yield Task(folder, inventory.images(folder, claim.function), left)


def tasks(folder: Folder, named: Collection[str] = ()) -> list[Task]:
    found = []
    files = [folder.path / CLAIMS_FILE, *sorted(folder.path.glob(f"*_{CLAIMS_FILE}"))]
    if own := [claim for file in files if file.is_file() for claim in _own(file)]:
        image = Builder(Config(), console.note).callable_image(folder)
        found = [Task(folder, {"": image}, claim) for claim in dict.fromkeys(own)]
    if inventory.own_sources(folder):
        found += _inherited(folder, {task.claim.function for task in found}, named)
    if not found:
        raise UsageError(f"{folder} has no {CLAIMS_FILE}, and none of the kernels that pkm4 proves")
    return found


def unclaimed(folder: Folder, found: Collection[Task]) -> list[str]:
    """The global symbols of the folder's own assembly that those claims say nothing about."""
    sources = inventory.own_sources(folder)
    symbols = inventory.assembled(folder)[1].values() if sources else ()
    claimed = {name for task in found for name in (task.claim.function, *task.claim.covers)}
    return sorted({name for source, name, _ in symbols if source in sources} - claimed)
