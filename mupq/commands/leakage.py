"""Tests masked code for first-order leaks on a virtual Cortex-M4, with a fixed-against-random
t-test on each instruction. Without a function, it runs the experiments of the folder's
leakage.py."""

import argparse
import contextlib
import json
import math
import os
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from mupq import workbench
from mupq.board.campaigns import PathsDiffer
from mupq.board.library import LONGEST_BUFFER
from mupq.build.image import Image
from mupq.catalog import Folder, printable
from mupq.commands import arguments as forms
from mupq.commands.options import whole_number
from mupq.errors import Failure, UsageError
from mupq.system import console
from mupq.workbench import places
from mupq.workbench.leakage import Experiment, Random, Secret, experiment, export
from mupq.workbench.leakage.bench import Bench
from mupq.workbench.leakage.campaign import Campaign, Result
from mupq.workbench.leakage.findings import Finding, findings
from mupq.workbench.leakage.values import MOST_SHARES

FORMS = f"shares:KxN, {forms.FORMS}"
PLOTS = ".svg", ".png", ".pdf"
MOST_FINDINGS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="scheme/implementation, or any directory of sources")
    function = "the function to call, or without arguments an experiment of leakage.py"
    add("function", nargs="?", metavar="FUNCTION", help=function)
    meaning = "shares:KxN is a secret of N bytes as K Boolean shares; random:N is fresh each time"
    add("arguments", nargs="*", metavar="ARG", help=f"an argument: {FORMS}. {meaning}")
    traces = "the traces for each fixed secret (default: 100,000, or fewer if the call is long)"
    number = whole_number(experiment.FEWEST_TRACES, experiment.MOST_TRACES)
    add("-n", "--traces", type=number, metavar="N", help=traces)
    exclude = (
        "leave out a function that unmasks on purpose, with all that it calls (can be repeated)"
    )
    add("--exclude", action="append", default=[], metavar="NAME", help=exclude)
    add("--plot", type=Path, metavar="FILE", help=f"draw |t| over time, as {', '.join(PLOTS)}")
    add("--export", type=Path, metavar="FILE", help="write the traces of one test as .npz")
    add("--all", action="store_true", help=f"list every leak, not the first {MOST_FINDINGS}")
    forms.add_campaign(parser)


def _argument(word: str) -> int | bytearray | Random:
    if not word.startswith("shares:"):
        value = forms.parse(word, random.Random(), FORMS)
        return (
            Random(len(value))
            if word.startswith("random:") and not isinstance(value, int)
            else value
        )
    found = re.fullmatch(r"shares:([0-9]{1,9})x([0-9]{1,9})", word)
    shares, size = map(int, found.groups()) if found else (0, 0)
    if not (1 <= shares <= MOST_SHARES and 1 <= shares * size <= LONGEST_BUFFER):
        raise UsageError(
            f"{printable(word)[:60]!r} is not like shares:2x4, with 1 to {MOST_SHARES} shares "
            f"and 1 to {LONGEST_BUFFER} bytes in all"
        )
    return Secret(size, shares)


def _experiments(options: argparse.Namespace, folder: Folder) -> list[Experiment]:
    file, name = folder.path / experiment.FILE, options.function
    if options.arguments or (name and not file.exists()):
        return [Experiment(name, *map(_argument, forms.words(options)))]
    if not file.exists():
        raise UsageError(f"{folder} has no {experiment.FILE}, so name a function and its arguments")
    defined = experiment.defined_in(file)
    named = [one for one in defined if one.name == name]
    if not (chosen := named or [one for one in defined if name in (None, one.function)]):
        raise UsageError(
            f"{file} has no experiment {name}, only {', '.join(e.name for e in defined)}"
        )
    return chosen


def _check_outputs(options: argparse.Namespace, experiments: list[Experiment]) -> None:
    """Before the run, which may be long."""
    if options.plot and options.plot.suffix.lower() not in PLOTS:
        raise UsageError(f"the name of a plot must end in {' or '.join(PLOTS)}")
    if options.export and options.export.suffix.lower() != ".npz":
        raise UsageError("the name of an export must end in .npz")
    for path in filter(None, (options.plot, options.export)):
        if len(experiments) > 1:
            names = ", ".join(one.name for one in experiments)
            raise UsageError(f"--plot and --export take one experiment; name one of {names}")
        if path.is_dir() or not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
            raise UsageError(
                f"cannot write {printable(str(path))}: it must be a file in a writable directory"
            )


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """An earlier file stays until the new one is whole."""
    partial = path.with_name(f".pkm4-{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    except OSError as error:
        raise Failure(f"cannot write {printable(str(path))}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)


def _save(options: argparse.Namespace, campaign: Campaign, result: Result) -> None:
    bench = campaign.bench
    if options.plot and len(result.path):
        from mupq.workbench.leakage import plot  # matplotlib takes longer to load than most runs

        with _replacing(options.plot) as file:
            plot.draw(
                bench.image, bench.experiment.name, result, file, options.plot.suffix[1:].lower()
            )
    if options.export:
        with _replacing(options.export) as file:
            export.write(campaign, result, file, options.export.parent)


def _verdict(result: Result) -> str:
    return "leak" if result.leaks else "pass" if result.has_control else "no control"


def _text(bench: Bench, result: Result, found: list[Finding], leaking: int) -> Iterator[str]:
    secrets = (
        "1 fixed secret" if bench.fixed_count == 1 else f"each of {bench.fixed_count} fixed secrets"
    )
    samples = f"{result.tested.sum():,} samples in a trace"
    yield f"{bench.experiment.name}: {2 * result.count:,} traces for {secrets}, {samples}"
    control = "the paths differ" if math.isinf(result.control) else f"|t| = {result.control:.1f}"
    yield f"The threshold is |t| = {result.threshold:.1f}. With the masks off, {control}."
    for finding in found:
        yield f"\n{finding.place}"
        for cause in finding.causes:
            yield f"    |t| = {cause.t:.1f}: {cause.text}"
            if cause.earlier:
                source, instruction = cause.earlier.source, cause.earlier.instruction
                yield f"        the old value is from {source}: `{instruction}`"
    if leaking > len(found):
        yield f"\nand {leaking - len(found):,} more, which --all lists"
    if result.leaks:
        yield from _kept_state(bench)
        worst = bench.describe_fixed(int(result.worst[result.scores.argmax()]))
        count = "1 instruction leaks" if leaking == 1 else f"{leaking:,} instructions leak"
        yield f"\nLEAK: {count}. The greatest |t| is {result.peak:.1f}, with the secret {worst}"
    elif result.has_control:
        peak = f"the greatest |t| is {result.peak:.1f}"
        yield f"PASS: these channels show no first-order leak; {peak}"
    else:
        yield (
            "FAILED: the control shows no leak with the masks off, so this run proves nothing. "
            "Does the traced code read the secret, and are there enough traces?"
        )


def _kept_state(bench: Bench) -> Iterator[str]:
    if bench.kept_state:
        yield (
            f"\nThe call changes {', '.join(bench.kept_state[:5])}, but every trace starts from "
            "the same state. If that is a generator's, seed it with `variables` in leakage.py."
        )


def _document(bench: Bench, result: Result, found: list[Finding]) -> dict[str, Any]:
    leaks = [
        {
            "source": f.place.source,
            "function": f.place.function,
            "address": f.place.address,
            "instruction": f.place.instruction,
            "channel": cause.channel,
            "cause": cause.text,
            "earlier": cause.earlier and cause.earlier.source,
            "t": cause.t,
            "secret": bench.describe_fixed(cause.fixed),
        }
        for f in found
        for cause in f.causes
    ]
    return {
        "traces": 2 * result.count,
        "fixed_secrets": bench.fixed_count,
        "samples": int(result.tested.sum()),
        "threshold": result.threshold,
        "t": result.peak,
        "control": None if math.isinf(result.control) else result.control,
        "leaks": leaks,
    }


def _say(
    options: argparse.Namespace, one: Experiment, verdict: str, text: str, **fields: Any
) -> None:
    document = {"experiment": one.name, "verdict": verdict} | fields
    console.say(json.dumps(document) if options.json else text)


def _passes(options: argparse.Namespace, image: Image, one: Experiment) -> bool:
    bench = Bench(image, one, options.seed, options.limit)
    try:
        campaign = Campaign(bench, options.jobs)
        result = campaign.run(options.traces)
    except PathsDiffer as differ:
        (place,) = places.places(image, [differ.address]).values()
        text = (
            f"{one.name}: FAILED: traces take different paths, first at\n{place}\n"
            "A branch on a secret is a leak. If it is on a public or random value, fix that value, "
            "or exclude the function."
        )
        _say(
            options,
            one,
            "different paths",
            text,
            source=place.source,
            instruction=place.instruction,
        )
        return False
    found, leaking = findings(image, result, None if options.all or options.json else MOST_FINDINGS)
    text = "\n".join(_text(bench, result, found, leaking))
    _say(options, one, _verdict(result), text, **_document(bench, result, found))
    _save(options, campaign, result)
    return _verdict(result) == "pass"


def run(options: argparse.Namespace) -> int:
    folder = workbench.find(options.folder)
    experiments = _experiments(options, folder)
    _check_outputs(options, experiments)
    wanted = [name for one in experiments for name in (one.function, *one.setup)]
    image, passed = forms.campaign_image(options, folder, wanted), 0
    for one in experiments:
        one.exclude += options.exclude
        try:
            passed += _passes(options, image, one)
        except (Failure, UsageError) as error:
            if len(experiments) == 1:
                raise
            _say(options, one, "error", f"{one.name}: FAILED: {error}", error=str(error))
        if len(experiments) > 1 and not options.json:
            console.say("")
    if len(experiments) > 1 and not options.json:
        console.say(f"Summary: {passed} of {len(experiments)} experiments passed")
    return int(passed < len(experiments))
