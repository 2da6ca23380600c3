"""Proves the shipped kernels, or the claims.py of the folders that are named."""

import argparse
import contextlib
import multiprocessing
import os
import signal
import textwrap
import threading
from collections.abc import Generator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

from mupq import workbench
from mupq.commands.options import whole_number
from mupq.errors import Failure, UsageError
from mupq.system import console, paths
from proofs import checking, inventory, reuse, selection
from proofs.checking import Verdict
from proofs.selection import Task

KEPT = "proofs"  # under build/
_work: list[Task] = []  # forked workers inherit it; a claim cannot be sent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folders", nargs="*", metavar="FOLDER", help="scheme/implementation, or a directory")
    add(
        "--function",
        action="append",
        default=[],
        metavar="NAME",
        help="prove only this function's claims",
    )
    add("-j", "--jobs", type=whole_number(1, 1024), default=os.cpu_count() or 1, metavar="N")


def _check(number: int) -> Verdict:
    task, is_reused = _work[number], True
    try:
        for build, image in task.images.items():
            found = checking.verdict(image, task.claim, paths.build_root() / KEPT)
            if found.objection is not None:
                return Verdict(f"{build}: {found.objection}") if build else found
            is_reused &= found.is_reused
    except BaseException as error:  # a claim may even call sys.exit
        return Verdict(selection.mistake(error))
    return Verdict(is_reused=is_reused)


def _start_worker() -> None:
    """It leaves Ctrl-C to its parent, and ends with it."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _verdicts(jobs: int) -> Generator[Verdict, None, None]:
    forking = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(min(jobs, len(_work)), forking, _start_worker) as pool:
        try:
            for future in [pool.submit(_check, number) for number in range(len(_work))]:
                yield future.result()
        except BrokenProcessPool:
            raise Failure("a claim ended its process, or the system killed it") from None
        finally:
            for worker in multiprocessing.active_children():
                worker.kill()


def _chosen(options: argparse.Namespace) -> tuple[list[Task], list[str]]:
    """With a line for each folder that has other symbols."""
    chosen, others = [], []
    for folder in map(workbench.find, options.folders):
        chosen += (found := selection.tasks(folder, options.function))
        if (names := selection.unclaimed(folder, found)) and not options.function:
            others.append(f"{folder}: no claim is about {', '.join(names)}")
    if not options.folders:
        chosen = [
            Task(home, inventory.images(home, claim.function), claim)
            for home, claim in selection.shipped()
            if claim.function in options.function or not options.function
        ]
    for name in set(options.function) - {task.claim.function for task in chosen}:
        raise UsageError(f"no claim is about {name}")
    wanted = (t for t in chosen if t.claim.function in options.function or not options.function)
    return list(wanted), others


def run(options: argparse.Namespace) -> int:
    for number in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    is_whole = not (options.folders or options.function)
    _work[:], others = _chosen(options)
    problems = list(inventory.problems(selection.shipped())) if is_whole else []
    failed, reused = list[str](), 0
    reuse.prover()  # it is read now, while its files are still those that were imported
    with contextlib.closing(_verdicts(options.jobs)) as verdicts:
        for task, verdict in zip(_work, verdicts, strict=True):
            title = f"{task.folder}: {task.claim.function} ({task.claim.title})"
            if verdict.objection is None:
                console.say(f"{title} proved")
            else:
                console.say(f"{title} NOT PROVED\n{textwrap.indent(verdict.objection, '    ')}")
                failed.append(f"  not proved: {title}")
            reused += verdict.is_reused
    summary = f"Summary: {len(_work) - len(failed)} proved"
    if failed:
        summary += f", {len(failed)} not proved"
    if is_whole:
        summary += f"; {inventory.UNPROVED.name} lists {len(inventory.reasons())} other symbols"
    console.say("\n".join([*others, *problems, summary, *failed]))
    if reused:
        console.note(f"{reused} of the proofs were reused from {paths.build_root() / KEPT}")
    return int(bool(failed or problems))
