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
from mupq.platforms import Can, Connection, Virtual, registry
from mupq.rig import Rig
from mupq.system import console

TIMEOUT = 120
TOLERANCE = 0.025  # of a folder's cycles, as docs/platforms/calibration.md finds for assembly


def add_arguments(parser: argparse.ArgumentParser) -> None:
    twins = registry.platforms(Can.OBSERVE).values()
    names = [name for twin in twins for name in reversed(twin.target.platforms)]
    board = f"the board to check (default: {names[0]})"
    parser.add_argument("-p", "--platform", choices=names, default=names[0], help=board)
    shared.add_connection(parser)


def _table(title: str, rows: Sequence[Row]) -> Iterator[str]:
    yield from ("", f"| {title} | Board | Model | Model - board |", "|---|--:|--:|--:|")
    for row in rows:
        gap = row.model - row.board
        share = f" ({gap / row.board:+.2%})" if row.board > 1000 else ""
        yield f"| {row.name} | {row.board:,} | {row.model:,} | {gap:+,}{share} |"


def run(options: argparse.Namespace) -> int:
    platform = registry.platforms()[options.platform]
    platform.connect(Connection(options.uart, options.probe, options.flasher))
    target = platform.target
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
    ]
    if has_rules:
        lines.append(f"- {len(differing)} of {len(rules)} timing rules differ.")
    if Can.OBSERVE in platform.abilities:
        lines.append("- Both sides are the virtual board, so this does not test the model.")
    if differing:
        lines += _table("Rule, in cycles", differing)
    console.say("\n".join([*lines, *_table("Operation, in cycles", folders)]))
    is_off = any(abs(row.model - row.board) > TOLERANCE * row.board for row in folders)
    return int(bool(differing) or is_off)
