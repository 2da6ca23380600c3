"""Checks that each folder is correct: round trips, bad inputs, guard bytes and known answers."""

import argparse
from pathlib import Path

from mupq import duration, waivers
from mupq.catalog import Folder
from mupq.checks import constant_time, known_answers, memory, rsp, t_test
from mupq.commands import options as shared
from mupq.commands.batch import Batch, list_folders
from mupq.errors import UsageError
from mupq.job import Job
from mupq.primitives import PRIMITIVES
from mupq.rig import Rig

USUAL_ROUNDS = {name: primitive.test_rounds for name, primitive in PRIMITIVES.items()}
BUDGET_SECONDS = 2  # after which a slow scheme starts no further round


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--kat", type=Path, metavar="FILE.rsp", help="compare with this NIST known-answer file")
    add("--full", action="store_true", help="all hundred official known answers, not the first")
    add("--constant-time", action="store_true", help="follow secrets through the binary instead")
    add("--memory", action="store_true", help="check every access to memory instead")
    count = shared.whole_number(2)
    add("--t-test", type=count, metavar="N", help="time N fixed and N random secrets instead")
    shared.add_shared(parser, "rounds (default: up to 10 or 15, and fewer for a slow scheme)")


def round_trips(rig: Rig, folder: Folder, count: int | None) -> str:
    job = Job(count or USUAL_ROUNDS[folder.primitive], ind_cca=folder.about().ind_cca)
    done = sum(
        1 for _ in rig.rounds(folder, "test", job, float("inf") if count else BUDGET_SECONDS)
    )
    return f"{done} round{'s' * (done > 1)}"


def run(options: argparse.Namespace) -> int:
    folders = shared.folders(options)
    if options.list:
        return list_folders(folders)
    for platform in shared.platforms(options, folders):
        if options.t_test and not platform.counts_cycles:
            raise UsageError(f"--t-test needs cycle counts, which {platform.name} does not give")
    file = rsp.read(options.kat) if options.kat else None
    count = None if options.iterations == "auto" else options.iterations
    special = options.constant_time or options.t_test or options.memory
    special_only = special and not (file or options.full)

    def check(rig: Rig, folder: Folder) -> str:
        passed = [] if special_only else [round_trips(rig, folder, count)]
        if file:
            passed.append(known_answers.against_file(rig, folder, file))
        if not special_only and (options.full or not file):
            passed.append(known_answers.against_digests(rig, folder, options.full))
        if options.memory:
            passed.append(memory.check(rig, folder, count))
        if options.constant_time:
            passed.append(constant_time.check(rig, folder, count or 1))
        if options.t_test:
            passed.append(t_test.check(rig, folder, options.t_test))
        passed += ["with the stored key"] * rig.uses_stored_key(folder)
        passed += filter(None, [waivers.verdict(rig.waived_for(folder))])
        parts = [words.partition("\n") for words in passed]
        return "; ".join(p[0] for p in parts) + "".join(p[1] + p[2] for p in parts)

    needs_virtual = "--constant-time" if options.constant_time else "--memory" * options.memory
    batch = Batch(options, shared.rigs(options, folders, needs_virtual), folders)
    runs = [] if special_only else [duration.Run(3 * (count or 1), seconds=BUDGET_SECONDS)]
    runs += [duration.Run(len(file.records) if file else 100 if options.full else 1)] * len(runs)
    runs += [duration.Run(2 * options.t_test, timed=True)] if options.t_test else []
    duration.announce(batch.rigs, lambda _: runs)
    batch.run(check)
    return batch.finish()
