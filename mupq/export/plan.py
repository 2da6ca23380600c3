"""Chooses the units that some folders need and the names of their symbols, and refuses folders
that cannot be exported or cannot link together."""

import contextlib
import functools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mupq.build import API_CALLS, Builder
from mupq.catalog import Folder
from mupq.errors import Failure, Unfit, UsageError
from mupq.export import headers, units
from mupq.export.headers import Header
from mupq.export.units import COMMON, Unit
from mupq.system import paths

PUBLIC = b'extern "C"'  # marks a header that is meant for callers
PREFIX = "pkm4_"
NIST_NAMES = "api.c"
RANDOM = "PQCLEAN_randombytes"
SHA2 = ("sha256", "sha512")  # offered with signatures, whose callers hash for themselves


@dataclass(eq=False)
class Part:
    """A folder's share of the export."""

    folder: Folder
    units: list[Unit]  # that the tree compiles for it
    calls: Unit  # the harness's calls of NIST's functions
    headers: list[Header]  # its own, for callers
    api: Header | None  # None if it does without NIST's names
    needs_fpu: bool
    library: list[Unit]  # the common code, as it is built for this folder
    files: frozenset[Path] = frozenset()  # also of the units that another part compiles
    nist_names: Unit | None = None  # if they are left out

    @property
    def name(self) -> str:
        return paths.safe_name(self.folder.scheme)

    @property
    def interface(self) -> list[Header]:
        return [*self.headers, self.api] if self.api else self.headers

    @property
    def common(self) -> list[Unit]:
        """What it takes from its library."""
        return _resolve(self.units, (), self.library)[0]

    @property
    def public(self) -> set[str]:
        own = {name for h in self.interface for name, file in h.functions.items() if file == h.path}
        return own | self.calls.needs if self.api else own


@dataclass(frozen=True)
class Plan:
    parts: list[Part]
    common: list[Unit]
    needs: list[str]  # of the firmware and its C library

    @property
    def is_portable(self) -> bool:
        return all(part.folder.is_portable for part in self.parts)

    @property
    def offers_sha2(self) -> bool:
        return _has_signatures(self.parts)

    def is_as_measured(self, part: Part) -> bool:
        """It is not if it must share another folder's hash functions."""
        return all(unit in self.common for unit in part.common)

    @functools.cached_property
    def defines(self) -> set[str]:
        every = [*self.common, *(unit for part in self.parts for unit in part.units)]
        return {name for unit in every for name in unit.defines}

    @functools.cached_property
    def renamed(self) -> dict[str, str]:
        private = self.defines.difference(*(part.public for part in self.parts))
        return {name: PREFIX + name for name in sorted(private) if not name.startswith(PREFIX)}


def _has_signatures(parts: Sequence[Part]) -> bool:
    return any(part.folder.primitive == "crypto_sign" for part in parts)


def _units(builder: Builder, folder: Folder) -> dict[Path, Unit]:
    locate = functools.partial(builder.located, folder)
    with builder.objects(folder) as made:
        return {source: units.read(source, file, locate) for source, file in made.items()}


def _read(builder: Builder, folder: Folder) -> Part:
    """The tree must serve both floating-point ABIs."""
    found, needs_fpu = _units(builder, folder), False
    try:
        soft = _units(Builder(replace(builder.config, float_abi="soft")), folder)
        found = {source: unit.joined(soft[source]) for source, unit in found.items()}
    except Unfit:
        needs_fpu = True
    calls = found.pop(API_CALLS)
    own = [found.pop(source) for source in list(found) if source.parent == folder.path]
    compiler = [builder.config.compiler, *builder.toolchain[1], *own[0].flags.arguments]
    marked = []
    for file in sorted(folder.path.glob("*.h")):
        is_own = file.name != "api.h" and not (COMMON / file.name).exists()
        if is_own and PUBLIC in file.read_bytes():
            with contextlib.suppress(Failure):  # no caller could include it
                marked.append(headers.read(file, compiler))
    api = headers.read(folder.path / "api.h", compiler)
    return Part(folder, own, calls, marked, api, needs_fpu, list(found.values()))


def _share_out_nist_names(parts: Sequence[Part]) -> None:
    """Of several schemes of one kind, those that have a header of their own do without them."""
    for part in parts:
        rivals = [other for other in parts if other.folder.primitive == part.folder.primitive]
        names = next((unit for unit in part.units if unit.source.name == NIST_NAMES), None)
        if len(rivals) > 1 and part.headers and names:
            part.units.remove(names)
            part.api, part.nist_names = None, names


def _keep_each_once(parts: Sequence[Part]) -> None:
    seen, owners = set(), dict[str, Folder]()
    for part in parts:
        part.files = part.files.union(
            *(u.files for u in part.units), *(h.files for h in part.interface)
        )
        part.units = [unit for unit in part.units if unit.identity not in seen]
        seen |= {unit.identity for unit in part.units}
        for symbol in sorted(name for unit in part.units for name in unit.defines):
            if (owner := owners.setdefault(symbol, part.folder)) != part.folder:
                raise Failure(
                    f"{owner} and {part.folder} cannot link together: both define {symbol}"
                )


def _resolve(
    own: Sequence[Unit], declared: Collection[str], library: Collection[Unit]
) -> tuple[list[Unit], list[str]]:
    """As a linker does: the library's units that are reached, and the names that are left."""
    taken = list(own)
    while True:
        defines = {name for unit in taken for name in unit.defines}
        needs = {name for unit in taken for name in unit.needs} - defines
        if not (more := [u for u in library if u.defines & ({*needs, *declared} - defines)]):
            return sorted(taken[len(own) :], key=lambda unit: unit.source), sorted(needs)
        taken += more


def _library(parts: Sequence[Part]) -> list[Unit]:
    """A tree has one set of hash functions. Among the folders that hash, a small one decides."""
    hashing = [part for part in parts if part.common] or parts
    return max(hashing, key=lambda part: part.folder.implementation == "m4small").library


def make(builder: Builder, folders: Sequence[Folder]) -> Plan:
    parts = list[Part]()
    for folder in folders:
        if twin := next((p.folder for p in parts if p.folder.scheme == folder.scheme), None):
            raise UsageError(
                f"{twin} and {folder} cannot link together: they implement the same scheme"
            )
        try:
            parts.append(_read(builder, folder))
        except Failure as failure:
            raise Failure(f"{folder}: {failure}") from None
    _share_out_nist_names(parts)
    _keep_each_once(parts)
    own = [unit for part in parts for unit in part.units]
    declared = {name for part in parts for header in part.interface for name in header.functions}
    if _has_signatures(parts):
        declared.update(SHA2)
    return Plan(parts, *_resolve(own, declared, _library(parts)))
