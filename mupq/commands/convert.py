"""Writes stored results to standard output, as tables or as a report."""

import argparse
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from mupq import console, report, store
from mupq.errors import Failure, UsageError
from mupq.report.baseline import Comparison
from mupq.report.results import Result, collect

USUAL_RESULTS = Path("benchmarks")


def _percent(text: str) -> float:
    try:
        if 0 <= (value := float(text.removesuffix("%"))) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a percentage such as 0, 2 or 0.5")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("format", choices=report.FORMATS)
    results = "a folder that pkm4 or pqm4 stored results in; several merge (default: benchmarks)"
    add("--results", type=Path, action="append", metavar="DIR", help=results)
    add("--all-sources", action="store_true", help="also show the results of older sources")
    baseline = "compare with the results in this folder; several merge"
    add("--baseline", type=Path, action="append", metavar="DIR", help=baseline)
    across = "with --baseline: also pair results of different boards or processors"
    add("--across-boards", action="store_true", help=across)
    limit = "with --baseline: exit 1 if cycles, stack, heap or size rose by more than this"
    add("--max-regression", type=_percent, metavar="PERCENT", help=limit)


class _Reader:
    def __init__(self) -> None:
        self.left_out = 0

    def _complain(self, path: Path, cause: str) -> None:
        self.left_out += not path.name.startswith(".")  # a hidden file never was a result
        console.note(f"warning: left out {path}: {cause}")

    def read(self, folders: Sequence[Path], all_sources: bool = False) -> list[Result]:
        results = collect(
            store.load([f for f in folders if f.exists()], self._complain), all_sources
        )
        if not results:
            console.note(f"warning: there are no results in {', '.join(map(str, folders))}")
        return results


def _check(options: argparse.Namespace) -> None:
    if options.max_regression is not None and not options.baseline:
        raise UsageError("--max-regression needs --baseline")
    if options.across_boards and not options.baseline:
        raise UsageError("--across-boards needs --baseline")
    if options.all_sources and options.baseline:
        raise UsageError("--baseline compares the newest sources, so it cannot take --all-sources")
    for folder in (*(options.results or ()), *(options.baseline or ())):
        if not folder.is_dir():
            problem = "is a file" if folder.exists() else "does not exist"
            raise UsageError(f"{folder} {problem}; name a folder that benchmarks.py stored into")


def _judge(comparison: Comparison, limit: float, left_out: int) -> None:
    """What could not be compared does not pass."""
    if regressions := list(comparison.regressions(limit)):
        raise Failure("\n  ".join([f"past the limit of {limit:g}%:", *regressions]))
    if left_out:
        raise Failure("a file that was left out could hide a regression")
    if not comparison.pairs:
        raise Failure("the results and the baseline have no figure in common")


def run(options: argparse.Namespace) -> int:
    _check(options)
    reader = _Reader()
    results = reader.read(options.results or [USUAL_RESULTS], options.all_sources)
    comparison = None
    if options.baseline:
        comparison = Comparison(reader.read(options.baseline), results, options.across_boards)
    sys.stdout.buffer.write(report.convert(options.format, results, comparison).encode())
    sys.stdout.buffer.flush()
    if comparison and options.max_regression is not None:
        _judge(comparison, options.max_regression, reader.left_out)
    return 0
