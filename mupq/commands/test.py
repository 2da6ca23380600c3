"""Tests each folder with round trips, bad inputs and known answers, and checks that it writes
nothing outside its output buffers."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from mupq.build.harness_job import Job
from mupq.catalog import GENERATORS, Folder, waivers
from mupq.catalog.primitives import PRIMITIVES
from mupq.checks import answer_files, constant_time, known_answers, memory, same_path, t_test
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


def round_trips(rig: Rig, folder: Folder, count: int | None) -> str:
    job = Job(count or USUAL_ROUNDS[folder.primitive], ind_cca=folder.about().ind_cca)
    done = sum(
        1 for _ in rig.rounds(folder, "test", job, float("inf") if count else BUDGET_SECONDS)
    )
    return f"{done} round{'s' * (done > 1)}"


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
    unchecked = []

    def check(rig: Rig, folder: Folder) -> str:
        passed = [] if special_only else [round_trips(rig, folder, count)]
        if file:
            passed.append(answer_files.check(rig, folder, file, options.generator))
        if not special_only and (options.full or not (file or options.write_kat)):
            passed.append(known_answers.against_digests(rig, folder, options.full))
            if options.full and not (file or known_answers.due_from(rig, folder)):
                unchecked.append(folder)
        if options.write_kat:
            passed.append(known_answers.write(rig, folder, options.write_kat, options.generator))
        if options.memory:
            passed.append(memory.check(rig, folder, count))
        if options.constant_time and Can.TRACE in rig.platform.abilities:
            passed.append(same_path.check(rig, folder, count))
        elif options.constant_time:
            passed.append(constant_time.check(rig, folder, count or 1))
        if options.t_test:
            passed.append(t_test.check(rig, folder, options.t_test))
        passed += ["with the stored key"] * rig.uses_stored_key(folder)
        passed.append(waivers.verdict(rig.waived_for(folder)))
        parts = [words.partition("\n") for words in passed if words]
        return "; ".join(p[0] for p in parts) + "".join(p[1] + p[2] for p in parts)

    needs = {"gdb": Can.OBSERVE, "memory": Can.OBSERVE, "constant_time": shared.WATCH}
    batch = Batch(options, shared.rigs(options, folders, **needs), folders)
    runs = [] if special_only else [time_estimate.Run(3 * (count or 1), seconds=BUDGET_SECONDS)]
    answers = answer_files.count(file) if file else 100 if options.full or options.write_kat else 1
    runs += [time_estimate.Run(answers)] * len(runs)
    runs += [time_estimate.Run(2 * options.t_test, timed=True)] if options.t_test else []
    time_estimate.announce(batch.rigs, lambda _: runs)
    batch.run(check)
    return batch.finish(unchecked=unchecked)
