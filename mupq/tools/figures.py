"""Writes benchmarks.md, benchmarks.csv, docs/headline.svg and the tables of the manual.

A figure is measured only if its sources or conditions have changed. Each goes into
docs/figures.jsonl as soon as it is measured, so a run that is interrupted loses little."""

import argparse
import signal
import sys
import tempfile
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import asdict, replace

from mupq import catalog, cli, measure, report, store
from mupq.board import Library
from mupq.build import Builder, Config
from mupq.catalog import Folder, targets
from mupq.commands.options import add_jobs
from mupq.errors import Failure, UsageError
from mupq.measure import calibration
from mupq.platforms import registry
from mupq.records import Called, Record
from mupq.report import plots
from mupq.report.results import collect
from mupq.system import console, paths, process
from mupq.tools.page_tables import Key, Pages, Question, key_of

PLOT = Path("docs/headline.svg")
TIMEOUT = 1200  # seconds for an operation, which leaves room for portable C on a busy host
BUFFER = 1280  # bytes; they are zeros, which is as good as any input to constant-time code
UNDATED = datetime(1970, 1, 1, tzinfo=UTC)  # the same code gives the same files on any day


def measured_folders(top: Path) -> list[Folder]:
    """Those that run on the usual board."""
    processor = targets.usual().processor
    return [f for f in catalog.under(top) if f.is_portable or f.processor == processor]


def recorded(top: Path) -> dict[Key, Record]:
    return {key_of(record): record for record in store.figures(top)}


def questions(top: Path) -> dict[Key, Question]:
    asked = [*Pages(top, recorded(top)).questions(), *map(Question, measured_folders(top))]
    return {question.key: question for question in asked}


def described(record: Record, folder: Folder) -> Record:
    """What scheme.toml says needs no new measurement."""
    return replace(measure.described(record, folder) if record.primitive else record, time=UNDATED)


def tables(top: Path) -> dict[Path, str]:
    results = collect(store.shipped(top))
    whole = {Path(f"benchmarks.{form}"): report.convert(form, results) for form in ("md", "csv")}
    return whole | dict(Pages(top, recorded(top)).texts())


def _rounds(question: Question) -> int:
    """Portable C gets one round, as it is slow."""
    return question.runs or (
        1 if question.folder.is_portable else question.folder.about().iterations
    )


def _cycles(record: Record | None) -> float:
    """About how many it took to measure, with the runs for the known answer, stack and hashing."""
    samples = [one.cycles for one in record.operations.values()] if record else []
    return sum(sum(cycles) + 3 * cycles[0] for cycles in samples if cycles)


class Update:
    def __init__(self, top: Path) -> None:
        if Config().cflags or Config().opencm3:
            raise UsageError(
                "the figures are of the usual build: unset EXTRA_CFLAGS and OPENCM3_DIR"
            )
        self.top, self.questions = top, questions(top)
        self.records = {key: old for key, old in recorded(top).items() if key in self.questions}
        used = {question.platform for question in self.questions.values()}
        self._builders = {name: Builder(Config(targets.board(name).name)) for name in used}

    def _blank(self, question: Question) -> Record:
        platform, builder = (
            registry.platforms()[question.platform],
            self._builders[question.platform],
        )
        conditions = measure.conditions(platform, builder, question.folder, question.clock_mhz)
        return measure.blank_record(question.folder, conditions)

    def changes(self, question: Question) -> list[str]:
        """Since its record was taken."""
        if not (record := self.records.get(question.key)):
            return ["no figures"]
        then, now = asdict(record.conditions), asdict(self._blank(question).conditions)
        changed = [name for name in now if then[name] != now[name]]
        for samples in record.operations.values():
            was_extended = any(one.varies for one in record.operations.values())
            extra = len(samples.cycles) - _rounds(question)
            if samples.cycles and (extra < 0 or (extra > 0 and not was_extended)):
                return [*changed, "iterations"]
        return changed

    def _call(self, question: Question) -> Record:
        function, *words = question.call.split()
        image = self._builders[question.platform].callable_image(question.folder, [function])
        arguments = (bytearray(int(w[1:] or BUFFER)) if w[0] == "_" else int(w) for w in words)
        outcome = Library(image, question.clock_mhz).call(function, *arguments)
        called = [Called(question.call, outcome.cycles, outcome.stack)]
        return replace(self._blank(question), primitive="", called=called)

    def _benchmark(self, question: Question) -> Record:
        """In a process of its own, so that the measurements do not wait for Python's lock."""
        folder = question.folder
        command = [sys.executable, "-m", "mupq", "benchmarks", f"-p{question.platform}"]
        command += [f"-i{question.runs or (1 if folder.is_portable else 'auto')}", str(folder.path)]
        if question.mhz:
            command.append(f"--clock={question.mhz}")
        if question != Question(folder):
            command.append("--nohashing")
        elif not folder.is_portable:
            command.append("--constant-time")
        with tempfile.TemporaryDirectory(prefix="pkm4-figures-") as results:
            command += [f"--timeout={TIMEOUT}", f"--results={results}"]
            if (
                done := process.run(command, paths.PACKAGE.parent, seconds=4 * TIMEOUT)
            ).status != 0:
                raise Failure(done.text)
            return store.read(next(Path(results).rglob("*.json")))

    def _save(self) -> None:
        kept = [described(self.records[k], self.questions[k].folder) for k in sorted(self.records)]
        store.write_whole(self.top / store.FIGURES, msgspec.json.Encoder().encode_lines(kept))

    def measure(self, stale: Iterable[Question], jobs: int) -> list[Question]:
        """The slowest first, so that no core is left with it at the end. Gives those that fail."""
        order = sorted(stale, key=lambda question: -_cycles(self.records.get(question.key)))
        failed = []
        with ThreadPoolExecutor(jobs) as pool:
            running = {pool.submit(self._call if q.call else self._benchmark, q): q for q in order}
            try:
                for count, done in enumerate(as_completed(running), 1):
                    question = running[done]
                    try:
                        self.records[question.key] = done.result()
                    except Failure as failure:
                        failed.append(question)
                        console.note(f"error: {question}: {failure}")
                    else:
                        self._save()
                        console.say(f"Measured {question} ({count} of {len(order)})")
            finally:
                pool.shutdown(cancel_futures=True)
        self._save()
        return failed


def update(top: Path, jobs: int = 1, only: Collection[Folder] = ()) -> None:
    work = Update(top)
    stale = {
        question: why for question in work.questions.values() if (why := work.changes(question))
    }
    chosen = [question for question in stale if not only or question.folder in only]
    for question in chosen:
        console.say(f"To measure: {question} ({', '.join(stale[question])})")
    failed = work.measure(chosen, jobs)
    if left := failed or [q for q in stale if q.key not in work.records]:
        names = ", ".join(map(str, left))
        raise Failure(f"the tables are left as they were, for want of figures of {names}")
    plot = {PLOT: plots.headline(collect(store.shipped(top)))}
    for name, text in (tables(top) | plot).items():
        store.write_whole(top / name, text.encode())
        console.say(f"Wrote {name}")
    if others := len(stale) - len(chosen):
        console.note(f"warning: {others} figures of other folders are still stale")


def main() -> int:
    parser = argparse.ArgumentParser("python -m mupq.tools.figures", description=__doc__)
    only = "measure only these schemes or folders (default: all)"
    parser.add_argument("select", nargs="*", metavar="SELECT", help=only)
    add_jobs(parser, "measurements")
    options = parser.parse_args()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: process.cancelled.set())
    update(paths.SOURCES, options.jobs, catalog.select(options.select) if options.select else ())
    calibration.write_page(paths.SOURCES)
    return 0


if __name__ == "__main__":
    sys.exit(cli.status_of(main))
