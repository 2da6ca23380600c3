"""Writes benchmarks.md, benchmarks.csv, docs/headline.svg and the tables of the manual.

Only folders whose sources or conditions have changed are measured again. The records of the others
come from docs/figures.jsonl.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mupq import catalog, report, store
from mupq.build import Builder, Config
from mupq.catalog import Folder, targets
from mupq.commands import options as shared
from mupq.errors import Failure, Fatal, UsageError
from mupq.measure import Measurement, calibration
from mupq.platforms import Virtual
from mupq.records import Record
from mupq.report import plots
from mupq.report.results import collect
from mupq.rig import Rig
from mupq.system import console, paths
from mupq.tools import answers
from mupq.tools.page_tables import Pages, questions

RECORDS = store.SHIPPED
PLOT = Path("docs/headline.svg")
CLOCK_MHZ = targets.usual().benchmark_mhz
TIMEOUT = 1200  # seconds for an operation, which leaves room for portable C on a busy host
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)  # the same code gives the same files on any day

Key = tuple[str, str, str]


def key(of: Folder | Record) -> Key:
    return of.primitive, of.scheme, of.implementation


def rig() -> Rig:
    """The conditions of the headline figures."""
    config = Config()
    if config.cflags or config.opencm3:
        raise UsageError("the figures are of the usual build: unset EXTRA_CFLAGS and OPENCM3_DIR")
    return Rig(Virtual(), Builder(config), TIMEOUT)


def measured_folders(top: Path) -> list[Folder]:
    """Those that run on the usual board."""
    processor = targets.usual().processor
    return [f for f in catalog.under(top) if f.is_portable or f.processor == processor]


def recorded(top: Path) -> dict[Key, Record]:
    return {key(record): record for record in store.shipped(top)}


def _rounds(folder: Folder) -> int:
    return 1 if folder.is_portable else folder.about().iterations


def _staleness(record: Record | None, blank: Record, folder: Folder) -> list[str]:
    """What has changed since a record was taken. `blank` is what a measurement now starts from."""
    if record is None:
        return ["no figures"]
    then, now = map(msgspec.structs.asdict, (record.conditions, blank.conditions))
    changed = [name for name in now if then[name] != now[name]]
    count = min(len(samples.cycles) for samples in record.operations.values())
    was_extended = any(samples.varies for samples in record.operations.values())
    is_enough = count == _rounds(folder) or (was_extended and count > _rounds(folder))
    return changed + ["iterations"] * (not is_enough)


def described(record: Record, folder: Folder) -> Record:
    """With what scheme.toml says now, which needs no new measurement."""
    about = folder.about()
    said = {name: getattr(about, name) for name in ("title", "security", "published")}
    return replace(record, time=UNDATED, **said)


def _measure(folders: Sequence[Folder], results: Path, jobs: int) -> None:
    """Portable C gets one round and no constant-time check, as it is slow."""
    command = [sys.executable, "-m", "mupq", "benchmarks", "-p", Virtual().name, f"-j{jobs}"]
    command += [f"--clock={CLOCK_MHZ}", f"--timeout={TIMEOUT}", f"--results={results}"]
    for portable, more in ((False, ("-iauto", "--constant-time")), (True, ("-i1",))):
        if chosen := [str(folder.path) for folder in folders if folder.is_portable == portable]:
            with subprocess.Popen([*command, *more, *chosen], cwd=paths.PACKAGE.parent) as child:
                try:
                    child.wait()
                except KeyboardInterrupt:
                    child.terminate()
                    child.wait()  # it stores what it has
                    raise


def _is_whole(record: Record, folder: Folder) -> bool:
    """A run that is interrupted stores what it has, and that must not pass for all of it."""
    is_checked = folder.is_portable or record.constant_time != "not checked"
    return record.size is not None and is_checked


def tables(records: Iterable[Record]) -> dict[Path, str]:
    results = collect(records)
    return {Path(f"benchmarks.{form}"): report.convert(form, results) for form in ("md", "csv")}


def _keep(top: Path, records: Iterable[Record]) -> None:
    store.write_whole(top / RECORDS, msgspec.json.Encoder().encode_lines(sorted(records, key=key)))


def update(top: Path, jobs: int = 1) -> None:
    """Whatever was measured is kept, even if another folder fails or the run is interrupted."""
    folders, usual = {key(folder): folder for folder in measured_folders(top)}, rig()
    blanks = {
        name: Measurement(usual, folder, CLOCK_MHZ).record for name, folder in folders.items()
    }
    records = {name: record for name, record in recorded(top).items() if name in folders}

    def stale() -> dict[Folder, list[str]]:
        causes = {f: _staleness(records.get(name), blanks[name], f) for name, f in folders.items()}
        return {folder: why for folder, why in causes.items() if why}

    for folder, why in stale().items():
        console.say(f"To measure: {folder} ({', '.join(why)})")
    with tempfile.TemporaryDirectory(prefix="pkm4-figures-") as scratch:
        try:
            _measure(list(stale()), Path(scratch), jobs)
        finally:
            fresh = store.load(Path(scratch), lambda path, cause: console.note(f"{path}: {cause}"))
            records |= {key(r): r for r in fresh if _is_whole(r, folders[key(r)])}
            records = {name: described(record, folders[name]) for name, record in records.items()}
            _keep(top, records.values())
    if left := stale():
        names = ", ".join(map(str, left))
        raise Failure(f"the tables are left as they were, for want of current figures of {names}")
    plot = {PLOT: plots.headline(collect(records.values()))}
    answered = answers.update(top, questions(top, records.values()), jobs)
    pages = dict(Pages(top, records.values(), answered).texts())
    for name, text in (tables(records.values()) | plot | pages).items():
        store.write_whole(top / name, text.encode())
        console.say(f"Wrote {name}")


def main() -> int:
    parser = argparse.ArgumentParser("python -m mupq.tools.figures", description=__doc__)
    jobs = shared.whole_number(1, 1024)
    parser.add_argument("-j", "--jobs", type=jobs, default=os.cpu_count() or 1, metavar="N")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        update(paths.SOURCES, parser.parse_args().jobs)
        calibration.write_page(paths.SOURCES)
    except KeyboardInterrupt:
        console.note("interrupted; the folders that had finished are kept")
        return 130
    except (Failure, Fatal, UsageError) as error:
        console.note(f"error: {error}")
        return 2 if isinstance(error, UsageError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
