"""Tests each folder with round trips, bad inputs and known answers, and checks that it writes
nothing outside its output buffers."""

import argparse
import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from mupq.build.harness_job import Job
from mupq.catalog import GENERATORS, Folder, waivers
from mupq.catalog.primitives import PRIMITIVES
from mupq.checks import answer_files, constant_time, known_answers, memory, same_path, t_test
from mupq.checks.verdict import Tally, Verdict, counted, joined
from mupq.commands import options as shared
from mupq.commands.batch import Batch, list_folders
from mupq.errors import UsageError
from mupq.platforms import Can
from mupq.rig import Rig, time_estimate

USUAL_ROUNDS = {name: primitive.test_rounds for name, primitive in PRIMITIVES.items()}
BUDGET_SECONDS = 2  # after which a slow scheme starts no further round


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--kat", type=Path, metavar="FILE", help="check a known-answer file (.rsp or ACVP .json)")
    write = "write a known-answer file, and print its digests for scheme.toml"
    add("--write-kat", type=Path, metavar="FILE.rsp", help=write)
    generator = (
        "the random generator for --kat or --write-kat: aes is NIST's and shake256 is HQC's "
        "(default: the scheme's own, or aes)"
    )
    add("--generator", choices=GENERATORS, help=generator)
    add("--full", action="store_true", help="check all 100 known answers, not only the first")
    leaks = "instead of the usual tests, check that no branch, address or division uses a secret"
    add("--constant-time", action="store_true", help=leaks)
    accesses = "instead of the usual tests, check for stray accesses and uninitialised data"
    add("--memory", action="store_true", help=accesses)
    count = shared.whole_number(2)
    timing = "instead of the usual tests, compare the cycles of N fixed and N random secrets"
    add("--t-test", type=count, metavar="N", help=timing)
    shared.add_gdb(parser)
    rounds = "the number of rounds (default: 10, or 15 for signatures; fewer for a slow scheme)"
    shared.add_shared(parser, rounds)


def round_trips(rig: Rig, folder: Folder, count: int | None) -> Verdict:
    job = Job(count or USUAL_ROUNDS[folder.primitive], ind_cca=folder.about().ind_cca)
    done = len(list(rig.rounds(folder, "test", job, math.inf if count else BUDGET_SECONDS)))
    words = counted(done, "round")
    if not rig.platform.target.processor.checks_registers:
        words += ", without the check of callee-saved registers"
    return Tally(count or done, done).verdict(words)


def _check_options(options: argparse.Namespace, folders: Sequence[Folder]) -> None:
    if options.generator and not (options.kat or options.write_kat):
        raise UsageError("--generator needs --kat or --write-kat")
    for name, value in (("--write-kat", options.write_kat), ("--gdb", options.gdb)):
        if value is not None and len(folders) != 1:
            raise UsageError(f"{name} takes one folder, and {len(folders)} are selected")
    if options.write_kat and os.path.lexists(options.write_kat):
        raise UsageError(f"{options.write_kat} exists already; name another file")
    for platform in shared.platforms(options, folders):
        if options.t_test and Can.CYCLES not in platform.abilities:
            raise UsageError(f"--t-test needs cycle counts, which {platform.name} does not give")


def run(options: argparse.Namespace) -> int:
    folders = shared.folders(options)
    if options.list:
        return list_folders(folders)
    _check_options(options, folders)
    file = answer_files.read(options.kat) if options.kat else None
    count = None if options.iterations == "auto" else options.iterations
    special = options.constant_time or options.t_test or options.memory
    special_only = special and not (file or options.full or options.write_kat)

    def checks(rig: Rig, folder: Folder) -> Iterator[Verdict]:
        if not special_only:
            yield round_trips(rig, folder, count)
        if file:
            yield answer_files.check(rig, folder, file, options.generator)
        has_answers = known_answers.due_from(rig, folder) if file else not options.write_kat
        if options.full or (has_answers and not special_only):
            yield known_answers.against_digests(rig, folder, options.full)
        if options.write_kat:
            yield Verdict(known_answers.write(rig, folder, options.write_kat, options.generator))
        if options.memory:
            yield memory.check(rig, folder, count)
        if options.constant_time and Can.TRACE in rig.platform.abilities:
            yield same_path.check(rig, folder, count)
        elif options.constant_time:
            yield constant_time.check(rig, folder, count or 1)
        if options.t_test:
            yield t_test.check(rig, folder, options.t_test)
        if rig.uses_stored_key(folder):
            yield Verdict("with the stored key")
        yield Verdict(waivers.verdict(rig.waived_for(folder)))

    needs = {"gdb": Can.OBSERVE, "memory": Can.OBSERVE, "constant_time": shared.WATCH}
    batch = Batch(options, shared.rigs(options, folders, **needs), folders)
    runs = [] if special_only else [time_estimate.Run(3 * (count or 1), seconds=BUDGET_SECONDS)]
    answers = answer_files.count(file) if file else 100 if options.full or options.write_kat else 1
    runs += [] if special_only else [time_estimate.Run(answers)]
    runs += [time_estimate.Run(2 * options.t_test, timed=True)] if options.t_test else []
    time_estimate.announce(batch.rigs, lambda _: runs)
    batch.run(lambda rig, folder: joined(checks(rig, folder)))
    return batch.finish()
