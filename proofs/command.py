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
from mupq.system import console
from proofs import checking, inventory, selection
from proofs.selection import Task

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


def _check(number: int) -> str | None:
    try:
        return checking.objection(_work[number].image, _work[number].claim)
    except BaseException as error:  # a claim may even call sys.exit
        return selection.mistake(error)


def _start_worker() -> None:
    """It leaves Ctrl-C to its parent, and ends with it."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _objections(jobs: int) -> Generator[str | None, None, None]:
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
        chosen += (found := selection.tasks(folder))
        if (names := selection.unclaimed(folder, found)) and not options.function:
            others.append(f"{folder}: no claim is about {', '.join(names)}")
    if not options.folders:
        chosen = [Task(home, inventory.assembled(home)[0], c) for home, c in selection.shipped()]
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
    failed = 0
    with contextlib.closing(_objections(options.jobs)) as objections:
        for task, why in zip(_work, objections, strict=True):
            verdict = "proved" if why is None else f"NOT PROVED\n{textwrap.indent(why, '    ')}"
            console.say(f"{task.folder}: {task.claim.function} ({task.claim.title}) {verdict}")
            failed += why is not None
    summary = f"Summary: {len(_work) - failed} proved"
    if failed:
        summary += f", {failed} not proved"
    if is_whole:
        summary += f"; {inventory.UNPROVED.name} lists {len(inventory.reasons())} other symbols"
    console.say("\n".join([*others, *problems, summary]))
    return int(bool(failed or problems))
