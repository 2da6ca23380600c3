"""Writes stored results to standard output, as tables or as a report."""

import argparse
import itertools
import math
import sys
from collections.abc import Sequence
from pathlib import Path

from mupq import report, store
from mupq.errors import Failure, UsageError
from mupq.report.baseline import Comparison
from mupq.report.results import Result, collect
from mupq.store import pqm4_table
from mupq.system import console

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
    add("format", choices=report.FORMATS, help="the output format")
    results = "a directory of pkm4's or pqm4's results; repeat to merge (default: benchmarks)"
    add("--results", type=Path, action="append", metavar="DIR", help=results)
    add(
        "--all-sources",
        action="store_true",
        help="also show results for older versions of the code",
    )
    baseline = "compare with the results in this directory, or with pqm4's benchmarks.csv"
    add("--baseline", type=Path, action="append", metavar="PATH", help=baseline)
    against = "compare each scheme's other implementations with this one"
    add("--against", default="", metavar="IMPLEMENTATION", help=against)
    add("--columns", action="store_true", help="print one table, with a column for each setting")
    across = "with --baseline: also compare results from different boards or processors"
    add("--across-boards", action="store_true", help=across)
    limit = "with --baseline: fail if cycles, stack, heap or size rose by more than this"
    add("--max-regression", type=_percent, metavar="PERCENT", help=limit)


def _is_table(path: Path) -> bool:
    return path.suffix.lower() == ".csv" and path.is_file()


class _Reader:
    def __init__(self) -> None:
        self.left_out = 0

    def _complain(self, path: Path, cause: str) -> None:
        self.left_out += not path.name.startswith(".")  # a hidden file never was a result
        console.note(f"warning: left out {path}: {cause}")

    def read(self, folders: Sequence[Path], all_sources: bool = False) -> list[Result]:
        stored = store.load([f for f in folders if f.is_dir()], self._complain)
        tabled = (record for f in folders if _is_table(f) for record in pqm4_table.read(f))
        results = collect(itertools.chain(stored, tabled), all_sources)
        if not results:
            console.note(f"warning: there are no results in {', '.join(map(str, folders))}")
        return results


def _check(options: argparse.Namespace) -> None:
    compares = options.baseline or options.against
    if options.max_regression is not None and not compares:
        raise UsageError("--max-regression needs --baseline or --against")
    if options.across_boards and not compares:
        raise UsageError("--across-boards needs --baseline or --against")
    if options.columns and (compares or options.format not in report.TABLE_FORMATS):
        raise UsageError("--columns needs md, csv or latex, and no --baseline or --against")
    if options.all_sources and compares:
        raise UsageError("--baseline compares the newest sources, so it cannot take --all-sources")
    for folder in (
        *(options.results or ()),
        *itertools.filterfalse(_is_table, options.baseline or ()),
    ):
        if not folder.is_dir():
            problem = "is a file" if folder.exists() else "does not exist"
            raise UsageError(f"{folder} {problem}; name a directory of results from benchmarks.py")


def _judge(comparison: Comparison, limit: float, left_out: int) -> None:
    """Fails on a regression, and also if the comparison was incomplete or empty."""
    if regressions := list(comparison.regressions(limit)):
        raise Failure("\n  ".join([f"past the limit of {limit:g}%:", *regressions]))
    if left_out:
        raise Failure("a result file could not be read, so a regression may have been missed")
    if not comparison.pairs:
        raise Failure("the results and the baseline have no figure in common")
    if gaps := list(comparison.gaps()):
        raise Failure("\n  ".join(["a regression may have been missed:", *gaps]))


def _comparison(
    options: argparse.Namespace, reader: _Reader, results: list[Result]
) -> Comparison | None:
    if not (options.baseline or options.against):
        return None
    baseline = reader.read(options.baseline) if options.baseline else results
    if options.against or any(map(_is_table, options.baseline)):  # the rest would only be clutter
        schemes = {(result.primitive, result.scheme.casefold()) for result in results}
        baseline = [r for r in baseline if (r.primitive, r.scheme.casefold()) in schemes]
    if rival := options.against:
        known = sorted({result.implementation for result in baseline})
        if rival not in known:
            raise UsageError(f"no results for '{rival}'; there are {', '.join(known) or 'none'}")
        baseline = [result for result in baseline if result.implementation == rival]
        results = [r for r in results if options.baseline or r.implementation != rival]
    return Comparison(baseline, results, options.across_boards, rival)


def run(options: argparse.Namespace) -> int:
    _check(options)
    reader = _Reader()
    results = reader.read(options.results or [USUAL_RESULTS], options.all_sources)
    comparison = _comparison(options, reader, results)
    text = report.convert(options.format, results, comparison, options.columns)
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
    if comparison and options.max_regression is not None:
        _judge(comparison, options.max_regression, reader.left_out)
    return 0
