"""How long a run on a physical board will take, said before it starts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from mupq import store
from mupq.catalog import Folder
from mupq.records import Record
from mupq.rig import Rig
from mupq.system import console, paths

START_SECONDS = 3  # to build an image, connect, erase and reset
FLASHED_A_SECOND = 25_000  # bytes, about what an ST-LINK/V2 writes
TEXT_SECONDS = 0.05  # of a round, at 38400 baud


@dataclass(frozen=True)
class Run:
    """One image, flashed once."""

    rounds: int
    timed: bool = False  # it runs at the benchmark clock, not the fast one
    seconds: float = 0  # that it goes on for in any case


def _seconds(rig: Rig, record: Record | None, run: Run, clock_mhz: float | None) -> float:
    clocks = rig.platform.target.clocks
    mhz = (clock_mhz or clocks[0].mhz) if run.timed else clocks[-1].mhz
    samples = [s.cycles for s in record.operations.values() if s.cycles] if record else []
    cycles = sum(sum(some) / len(some) for some in samples)
    flash = record.size.linked or 0 if record and record.size else 0
    running = run.rounds * (cycles / (mhz * 1e6) + TEXT_SECONDS)
    return START_SECONDS + flash / FLASHED_A_SECOND + max(running, run.seconds)


def _spoken(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"


def announce(
    rigs: Mapping[Folder, Rig],
    runs: Callable[[Folder], Sequence[Run]],
    clock_mhz: float | None = None,
) -> None:
    """From the shipped figures. Of any other folder only the flashing can be foreseen."""
    if not (physical := {folder: rig for folder, rig in rigs.items() if rig.platform.lossy}):
        return
    known = {(r.primitive, r.scheme, r.implementation): r for r in store.shipped(paths.SOURCES)}
    records = {f: known.get((f.primitive, f.scheme, f.implementation)) for f in physical}
    total = sum(
        _seconds(rig, records[folder], run, clock_mhz)
        for folder, rig in physical.items()
        for run in runs(folder)
    )
    said = f"This will take about {_spoken(total)}"
    if unknown := sum(record is None for record in records.values()):
        folders = "1 folder" if unknown == 1 else f"{unknown} folders"
        said += f", plus the running time of {folders} with no shipped figures"
    console.say(f"{said}.")
