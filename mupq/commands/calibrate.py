"""Runs speed images that you built with pqm4 on a virtual board, and compares their cycle counts
with those published for the physical board."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mupq.build.image import read_firmware
from mupq.catalog import targets
from mupq.catalog.targets import Target
from mupq.commands.options import add_jobs, add_virtual_board
from mupq.errors import Failure, UsageError
from mupq.measure import calibration
from mupq.measure.calibration import Figure
from mupq.system import console, paths

ENDINGS = (".elf", ".bin")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    images = "a directory of images with pqm4's names, such as crypto_kem_bikel1_m4f_speed.elf"
    add("images", type=Path, metavar="DIR", help=images)
    add_virtual_board(parser)
    add_jobs(parser, "images")
    write = "save the new counts, and regenerate the tables in docs/platforms/calibration.md"
    add("--write", action="store_true", help=write)


def _images(folder: Path, figures: list[Figure]) -> dict[Path, list[Figure]]:
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a directory")
    found = {}
    for some in calibration.by_folder(figures).values():
        candidates = (folder / f"{some[0].image}{ending}" for ending in ENDINGS)
        if file := next(filter(Path.exists, candidates), None):
            found[file] = some
    if not found:
        example = f"{figures[0].image}{ENDINGS[0]}"
        raise UsageError(f"{folder} has none of this board's images, such as {example}")
    return found


def _measure(target: Target, file: Path, figures: list[Figure]) -> list[Figure]:
    try:
        return calibration.measured(target, read_firmware(file), figures)
    except Failure as failure:
        console.note(f"error: {file}: {failure}")
        return []


def run(options: argparse.Namespace) -> int:
    if options.write and paths.INSTALLED:
        raise UsageError("--write changes pkm4's own files, so it needs a checkout")
    target = targets.board(options.platform)
    recorded = calibration.load(target)
    images = _images(options.images, recorded)
    with ThreadPoolExecutor(options.jobs) as pool:
        groups = list(pool.map(lambda item: _measure(target, *item), images.items()))
    fresh = {(figure.folder, figure.operation): figure for group in groups for figure in group}
    if fresh:
        console.say(calibration.table(list(fresh.values())))
        changed = len(set(fresh.values()) - set(recorded))
        console.say(f"\n{changed} of these counts differ from the stored ones.")
    if absent := len(calibration.by_folder(recorded)) - len(images):
        console.say(f"{absent} folders have no image here, and were not run.")
    if options.write and all(groups):
        calibration.save(target, (fresh.get((f.folder, f.operation), f) for f in recorded))
        calibration.write_page(paths.SOURCES)
    return int(not all(groups))
