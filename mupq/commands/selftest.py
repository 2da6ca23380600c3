"""Runs a small program for each timing rule, and two shipped folders, on both a physical board and
its virtual board. Prints the differences as a report that you can paste into an issue."""

import argparse
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mupq.build import Builder, Config
from mupq.catalog import targets
from mupq.commands import options as shared
from mupq.measure import selftest
from mupq.measure.selftest import Row
from mupq.platforms import Virtual, registry
from mupq.rig import Rig
from mupq.system import console

TIMEOUT = 120
TOLERANCE = 0.025  # of a folder's cycles, as docs/calibration.md finds for assembly


def add_arguments(parser: argparse.ArgumentParser) -> None:
    twinned = [board for board in targets.boards().values() if board.virtual]
    names = [name for board in twinned for name in reversed(board.platforms)]
    parser.add_argument(
        "-p",
        "--platform",
        choices=names,
        default=names[0],
        help=f"the board to check (default: {names[0]})",
    )
    shared.add_connection(parser)


def _table(title: str, rows: Sequence[Row]) -> Iterator[str]:
    yield from ("", f"| {title} | Board | Model | Model - board |", "|---|--:|--:|--:|")
    for row in rows:
        gap = row.model - row.board
        share = f" ({gap / row.board:+.2%})" if row.board > 1000 else ""
        yield f"| {row.name} | {row.board:,} | {row.model:,} | {gap:+,}{share} |"


def run(options: argparse.Namespace) -> int:
    entry = registry.entries()[options.platform]
    target = entry.target
    platform = entry.open(registry.Connection(options.uart, options.probe, options.flasher))
    console.note(f"Running on {platform.description}, which takes up to a minute")
    board = Rig(platform, Builder(Config(target.name), console.note), TIMEOUT)
    twin = replace(board, platform=Virtual(target=target))
    with tempfile.TemporaryDirectory(prefix="pkm4-selftest-") as scratch:
        has_rules = target.processor == targets.usual().processor  # they are its instructions
        rules = selftest.rules(board, twin, Path(scratch)) if has_rules else []
    folders = selftest.folders(board, twin)
    differing = [row for row in rules if row.board != row.model]
    lines = [
        f"# pkm4 selftest: {target.title} at {target.benchmark_mhz} MHz",
        "",
        f"- Timing model {twin.platform.model_digest()}; {board.builder.toolchain[0]}",
        *[f"- {len(differing)} of {len(rules)} timing rules differ."] * has_rules,
        *["- Both sides are the virtual board, so this does not test the model."]
        * entry.is_virtual,
        *(_table("Rule, in cycles", differing) if differing else ()),
        *_table("Operation, in cycles", folders),
    ]
    console.say("\n".join(lines))
    is_off = any(abs(row.model - row.board) > TOLERANCE * row.board for row in folders)
    return int(bool(differing) or is_off)
