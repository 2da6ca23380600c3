"""Measures each folder's cycles, stack, share of time in hashing and code size. Stores the results
and prints them as tables."""

import argparse
import math
import os
from pathlib import Path

from mupq import report, store
from mupq.catalog import Folder, waivers
from mupq.checks import known_answers, official
from mupq.commands import options as shared
from mupq.commands.batch import Batch, list_folders
from mupq.errors import Cancelled, Failure, Fatal, Leaks, UsageError
from mupq.measure import Measurement, profile, sampling
from mupq.platforms import Can
from mupq.records import Record
from mupq.report import profiles
from mupq.rig import Rig, time_estimate
from mupq.system import console, paths

LOGGED_ROUNDS = 10  # under -i auto, since an emulator with a log is slow
STEPS = ("stack", "speed", "hashing", "size")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    results = "the directory in which to store the results (default: benchmarks)"
    add("--results", type=Path, default=Path("benchmarks"), metavar="DIR", help=results)
    shared.add_clock(parser)
    add("--profile", action="store_true", help="print each function's calls and cycles")
    annotate = "like --profile, and also list this function's instructions with cycles and stalls"
    add("--function", action="append", default=[], metavar="NAME", help=annotate)
    constant_time = "also run the constant-time check, store its verdict, and fail on a leak"
    add("--constant-time", action="store_true", help=constant_time)
    for step in STEPS:
        add(f"--no{step}", action="store_true", help=f"do not measure {step}")
    budget = "the most time to spend sampling each folder with -i auto, beyond two samples"
    add("--budget", type=shared.seconds, metavar="SECONDS", help=budget)
    shared.add_shared(
        parser,
        "the number of samples (default: 1), or auto to sample until the standard error of each "
        "mean is at most 2%%",
    )


class Benchmarks:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.records: dict[Folder, Record] = {}
        self.profile_texts: dict[Folder, str] = {}

    def _rounds(self, folder: Folder) -> int:
        given = self.options.iterations
        return folder.about().iterations if given == "auto" else given or 1

    def runs(self, folder: Folder) -> list[time_estimate.Run]:
        try:
            rounds, has_answer = self._rounds(folder), bool(official.find(folder))
        except Failure:  # measuring it will say why
            return []
        others = 1 if self.options.iterations == "auto" else rounds
        if self.options.iterations == "auto" and self.options.budget:
            rounds = min(rounds, 2)
        wanted = {
            "stack": time_estimate.Run(others),
            "speed": time_estimate.Run(rounds, timed=True, seconds=sampling.PROBE_SECONDS),
            "hashing": time_estimate.Run(others, timed=True),
        }
        runs = [run for step, run in wanted.items() if not getattr(self.options, f"no{step}")]
        return [time_estimate.Run(1, timed=True), *runs] if has_answer else runs

    def _measure(self, measurement: Measurement) -> None:
        options = self.options
        is_auto = options.iterations == "auto"
        rounds = self._rounds(measurement.folder)
        if Can.AREA in (can := measurement.abilities):
            measurement.area()
        if Can.TRACE in can and is_auto:
            rounds = min(rounds, LOGGED_ROUNDS)
        budget = options.budget or sampling.BUDGET_SECONDS
        if Can.MEMORY in can and not options.nostack:
            probing = min(sampling.PROBE_SECONDS, budget / 10)
            measurement.stack(rounds, probing if is_auto else math.inf)
        if Can.CYCLES in can and not options.nospeed:
            least = min(rounds, 2) if options.budget else rounds
            measurement.speed(rounds, budget if is_auto and Can.MEMORY in can else None, least)
        if Can.TRACE in can and (options.profile or Can.CYCLES not in can):
            measurement.instructions(rounds, options.profile)
        if Can.CYCLES | Can.MEMORY in can and not options.nohashing:
            measurement.hashing(1 if is_auto else rounds)
        if Can.MEMORY in can and not options.nosize:
            measurement.size()
        if options.constant_time:
            measurement.constant_time()
        if options.profile and Can.OBSERVE in can:
            self._profile(measurement)

    def _profile(self, measurement: Measurement) -> None:
        folder, options = measurement.folder, self.options
        taken = profile.take(measurement.rig, folder, measurement.clock_mhz)
        for operation, one in taken.items():
            measurement.samples(operation).profile = one.calls
        name = "_".join(
            map(paths.safe_name, filter(None, (folder.origin, *folder.path.parts[-3:])))
        )
        file = options.results / store.PROFILES / f"{name}.speedscope.json"
        text = profiles.markdown(str(folder), taken, options.function)
        store.write_whole(file, profile.speedscope(str(folder), taken))
        self.profile_texts[folder] = f"{text}\nFor speedscope: {file}\n"

    def _keep(self, measurement: Measurement) -> None:
        if measurement.record.operations or measurement.record.size:
            measurement.check_unchanged()
            store.save(measurement.record, self.options.results)
            self.records[measurement.folder] = measurement.record

    def __call__(self, rig: Rig, folder: Folder) -> str:
        """A wrong folder leaves nothing. One that leaks or is cut short leaves its figures."""
        clock_mhz = shared.clock(self.options.clock, rig.platform.target)
        measurement = Measurement(rig, folder, clock_mhz)
        try:
            answer = measurement.known_answer()
            self._measure(measurement)
        except (Cancelled, Fatal):
            try:
                self._keep(measurement)
            except Failure as failure:
                console.note(f"{folder}: {failure}")
            raise
        self._keep(measurement)
        record = measurement.record
        if measurement.leaks:
            raise Leaks(f"{measurement.leaks}\nIts figures are stored, with that verdict.")
        said = f"heap: {record.heap} bytes" if record.heap else "", waivers.verdict(record.waived)
        source = "" if answer == known_answers.THE_FIRST else answer
        return f"{'; '.join(filter(None, said))}\n{source}"


def _prepare(results: Path) -> None:
    """Before anything is measured, so that no time is spent on what could not be kept."""
    try:
        results.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot store results in {results}: {error.strerror}") from None
    if not os.access(results, os.W_OK):
        raise UsageError(f"cannot store results in {results}: permission denied")


def run(options: argparse.Namespace) -> int:
    folders = shared.folders(options)
    if options.list:
        return list_folders(folders)
    options.profile |= bool(options.function)
    for platform in shared.platforms(options, folders):
        if not platform.abilities:
            raise UsageError(f"there is nothing to measure on the {platform.title}")
        shared.clock(options.clock, platform.target)
    is_watched = options.profile or options.constant_time
    if not is_watched and all(getattr(options, f"no{step}") for step in STEPS):
        raise UsageError("the --no... options leave nothing to measure")
    rigs = shared.rigs(options, folders, profile=shared.WATCH, constant_time=shared.WATCH)
    batch = Batch(options, rigs, folders)
    task = Benchmarks(options)
    _prepare(options.results)
    time_estimate.announce(batch.rigs, task.runs, options.clock)
    batch.run(task)
    profiled = [task.profile_texts[folder] for folder in folders if folder in task.profile_texts]
    if task.records:
        console.say(f"\n{report.markdown(task.records.values(), profiled)}")
    return batch.finish()
