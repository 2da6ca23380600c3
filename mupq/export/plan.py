"""Chooses the units that some folders need, and refuses folders that cannot link together."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mupq import console, paths
from mupq.build import Builder, Config
from mupq.catalog import Folder
from mupq.errors import Failure, Unfit, UsageError
from mupq.export import units
from mupq.export.units import COMMON, Unit

PUBLIC = b'extern "C"'  # marks a header that is meant for callers
NIST_NAMES = "api.c"
PORTABLE_KECCAK = COMMON / "symmetric" / "keccak_portable.c"


@dataclass
class Part:
    """A folder's share of the export."""

    folder: Folder
    units: list[Unit]
    needs_fpu: bool
    has_nist_names: bool = True
    files: set[Path] = field(default_factory=set)

    @property
    def name(self) -> str:
        return paths.safe_name(self.folder.scheme)

    @property
    def headers(self) -> list[Path]:
        own = sorted(self.folder.path.glob("*.h"))
        return [file for file in own if file.name != "api.h" and PUBLIC in file.read_bytes()]


@dataclass(frozen=True)
class Plan:
    parts: list[Part]
    common: list[Unit]
    is_portable: bool
    needs: list[str]  # of the firmware and its C library


def _needs_fpu(folder: Folder) -> bool:
    try:
        Builder(Config(float_abi="soft", opencm3="")).objects(folder)
    except Unfit:
        return True
    return False


def _share_out_nist_names(parts: Sequence[Part]) -> None:
    """Of several schemes of one kind, those that have a header of their own do without them."""
    for part in parts:
        rivals = [other for other in parts if other.folder.primitive == part.folder.primitive]
        if len(rivals) > 1 and part.headers:
            part.units = [unit for unit in part.units if unit.source.name != NIST_NAMES]
            part.has_nist_names = False


def _keep_each_once(parts: Sequence[Part]) -> None:
    seen, owners = set(), dict[str, Folder]()
    for part in parts:
        part.files = {file for unit in part.units for file in unit.files}
        part.units = [unit for unit in part.units if unit.identity not in seen]
        seen |= {unit.identity for unit in part.units}
        for symbol in sorted(name for unit in part.units for name in unit.defines):
            if (owner := owners.setdefault(symbol, part.folder)) != part.folder:
                raise Failure(
                    f"{owner} and {part.folder} cannot link together: both define {symbol}"
                )


def _resolve(own: Sequence[Unit], library: Sequence[Unit]) -> tuple[list[Unit], list[str]]:
    """As a linker does: the library's units that are reached, and the names that are left."""
    taken = list(own)
    while True:
        needs = {n for u in taken for n in u.needs} - {n for u in taken for n in u.defines}
        if not (more := [unit for unit in library if unit.defines & needs]):
            return sorted(taken[len(own) :], key=lambda unit: unit.source), sorted(needs)
        taken += more


def _portable(common: Sequence[Unit]) -> list[Unit]:
    """The C files have a portable branch of their own, but for Keccak's."""
    keccak = [unit for unit in common if unit.source.name.startswith("keccak_")]
    kept = [unit for unit in common if unit not in keccak and unit.source.suffix == ".c"]
    return kept + [Unit(PORTABLE_KECCAK, units.closure(PORTABLE_KECCAK))] * bool(keccak)


def make(folders: Sequence[Folder]) -> Plan:
    builder = Builder(Config(opencm3=""), console.note)
    parts, library = list[Part](), dict[Path, Unit]()
    for folder in folders:
        if twin := next((p.folder for p in parts if p.folder.scheme == folder.scheme), None):
            raise UsageError(
                f"{twin} and {folder} cannot link together: they implement the same scheme"
            )
        try:
            read = [units.read(*one) for one in builder.objects(folder).items()]
        except Failure as failure:
            raise Failure(f"{folder}: {failure}") from None
        library |= {unit.source: unit for unit in read if unit.source.parent != folder.path}
        own = [unit for unit in read if unit.source.parent == folder.path]
        parts.append(Part(folder, own, _needs_fpu(folder)))
    _share_out_nist_names(parts)
    _keep_each_once(parts)
    common, needs = _resolve([unit for part in parts for unit in part.units], [*library.values()])
    is_portable = all(folder.is_portable for folder in folders)
    return Plan(parts, _portable(common) if is_portable else common, is_portable, needs)
