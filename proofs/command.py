"""Proves the shipped kernels, or the claims.py of the folders that are named."""

import argparse
import multiprocessing
import os
import runpy
import signal
import textwrap
import traceback
from collections.abc import Iterator

from mupq import workbench
from mupq.build import Builder, Config
from mupq.build.image import Image
from mupq.catalog import Folder
from mupq.catalog.settings import LONGEST_TOML
from mupq.commands.options import whole_number
from mupq.errors import Failure, UsageError
from mupq.system import console, paths
from proofs import checking, claims, inventory
from proofs.claim import Claim

CLAIMS_FILE = "claims.py"
_work: list[tuple[Folder, Image, Claim]] = []  # forked workers inherit it; a claim cannot be sent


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


def _shipped() -> list[tuple[Folder, Claim]]:
    return [(Folder(paths.SOURCES / name), claim) for name, claim in claims.shipped()]


def _mistake(error: Exception) -> str:
    """In a user's own file."""
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(CLAIMS_FILE)
    ]
    place = f"{frames[-1].filename}, line {frames[-1].lineno}: " if frames else ""
    return f"{place}{type(error).__name__}: {error}"


def _own(folder: Folder) -> list[Claim]:
    if (file := folder.path / CLAIMS_FILE).stat().st_size > LONGEST_TOML:
        raise UsageError(f"{file} is longer than the limit of {LONGEST_TOML} bytes")
    try:
        made = runpy.run_path(str(file))
    except Exception as error:
        raise Failure(_mistake(error)) from None
    listed = (v if isinstance(v, list | tuple) else [v] for v in made.values())
    if not (found := [one for some in listed for one in some if isinstance(one, Claim)]):
        raise UsageError(f"{file} has no claim")
    return found


def _claims_of(folder: Folder) -> Iterator[tuple[Folder, Image, Claim]]:
    if (folder.path / CLAIMS_FILE).is_file():
        own = _own(folder)
        image = Builder(Config(), console.note).callable_image(folder)
        yield from ((folder, image, claim) for claim in own)
        return
    image, symbols = inventory.assembled(folder)
    alike = [
        (folder, image, claim)
        for home, claim in _shipped()
        if claim.function in symbols
        and symbols[claim.function] == inventory.assembled(home)[1].get(claim.function)
    ]
    if not alike:
        raise UsageError(f"{folder} has no {CLAIMS_FILE}, and none of the kernels that pkm4 proves")
    yield from alike


def _check(number: int) -> str | None:
    try:
        return checking.objection(*_work[number][1:])
    except Exception as error:
        return _mistake(error)


def run(options: argparse.Namespace) -> int:
    is_whole = not (options.folders or options.function)
    chosen = [one for name in options.folders for one in _claims_of(workbench.find(name))]
    chosen = chosen or [(home, inventory.assembled(home)[0], c) for home, c in _shipped()]
    for name in set(options.function) - {claim.function for *_, claim in chosen}:
        raise UsageError(f"no claim is about {name}")
    _work[:] = [
        one for one in chosen if one[2].function in options.function or not options.function
    ]
    problems = list(inventory.problems(_shipped())) if is_whole else []
    failed, forking = 0, multiprocessing.get_context("fork")
    with forking.Pool(options.jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        for (folder, _, claim), why in zip(
            _work, pool.imap(_check, range(len(_work))), strict=True
        ):
            verdict = "proved" if why is None else f"NOT PROVED\n{textwrap.indent(why, '    ')}"
            console.say(f"{folder}: {claim.function} ({claim.title}) {verdict}")
            failed += why is not None
    summary = f"Summary: {len(_work) - failed} proved" + f", {failed} not proved" * bool(failed)
    summary += (
        f"; {inventory.UNPROVED.name} lists {len(inventory.reasons())} other symbols" * is_whole
    )
    console.say("\n".join([*problems, summary]))
    return int(bool(failed or problems))
