"""Calls a function on a virtual Cortex-M4 once for each instruction that it executes, with that
instruction skipped, and reports by source line the skips that change the outcome."""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import cast

from mupq import workbench
from mupq.commands import arguments as forms
from mupq.commands.options import whole_number
from mupq.errors import UsageError
from mupq.system import console
from mupq.workbench import faults, places, scripts
from mupq.workbench.faults import OUTCOMES, Report
from mupq.workbench.places import Place

MOST_LINES = 40  # of the source, for each outcome


def _percent(text: str) -> float:
    try:
        if 0 < (number := float(text.removesuffix("%"))) <= 100:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a percentage above 0 and up to 100")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="scheme/implementation, or any directory of sources")
    add("function", metavar="FUNCTION", help="the name of the function to call")
    add("arguments", nargs="*", metavar="ARG", help=f"an argument: {forms.FORMS}")
    classify = "a Python file whose function classify(faulty, right) names each changed result"
    add("--classify", type=Path, metavar="FILE", help=classify)
    add("--void", action="store_true", help="ignore the return value, which assembly may not have")
    fail = "exit with 1 if any skip has this outcome (can be repeated)"
    add("--fail-on", action="append", default=[], metavar="OUTCOME", help=fail)
    hang = "stop a run this long after its skip (default: twice the call, and at least 10,000,000)"
    add("--hang", type=whole_number(1, 10**12), metavar="CYCLES", help=hang)
    add("--all", action="store_true", help=f"list every line, not {MOST_LINES} for each outcome")
    forms.add_campaign(parser)
    add = parser.add_argument_group("which instructions to skip (default: all)").add_argument
    add("--from", dest="first", metavar="NAME", help="start where this function first runs")
    add("--to", dest="last", metavar="NAME", help="end where this function last runs")
    add(
        "--last",
        dest="final",
        type=_percent,
        default=100,
        metavar="PERCENT",
        help="the last part of the call",
    )
    only = "those of this function itself, without what it calls (can be repeated)"
    add("--only", action="append", default=[], metavar="NAME", help=only)
    exclude = "not those of this function itself (can be repeated)"
    add("--exclude", action="append", default=[], metavar="NAME", help=exclude)
    add("--sample", type=whole_number(1, 10**9), metavar="N", help="a random N of them")


def _classifier(file: Path) -> faults.Classifier:
    if not callable(classify := scripts.run(file).get("classify")):
        raise UsageError(f"{file} defines no function classify(faulty, right)")
    return cast(faults.Classifier, classify)


def _by_line(report: Report, found: Mapping[int, Place]) -> list[list[Place]]:
    """The skipped instructions of each source line. A line is apart for each place of inlining."""
    lines = defaultdict[tuple[str, str], list[Place]](list)
    for address in report.outcomes:
        lines[found[address].source, found[address].function].append(found[address])
    return list(lines.values())


def _counts(report: Report, line: list[Place]) -> Counter[str]:
    return sum((report.outcomes[place.address] for place in line), Counter[str]())


def _listing(report: Report, lines: list[list[Place]], most: int | None) -> Iterator[str]:
    """The user's own outcomes come first, and the crashes last."""
    counted = [(line, _counts(report, line)) for line in lines]
    own = [name for name in report.totals if name not in OUTCOMES]
    for outcome in (*own, faults.VALUE, faults.OUTPUT, faults.CRASH):
        hit = [(line, counts) for line, counts in counted if counts[outcome]]
        if hit:
            yield f"\n{outcome}:"
        for line, counts in hit[:most]:
            texts = [f"`{p.instruction}`" for p in line if report.outcomes[p.address][outcome]]
            shown = ", ".join(texts if len(texts) <= 3 else [*texts[:3], "..."])
            share = f"{counts[outcome]:,} of {counts.total():,} skips"
            yield f"  {line[0].source}: {share} in {line[0].function}: {shown}"
        if most and len(hit) > most:
            yield f"  and {len(hit) - most:,} more lines, which --all lists"


def _document(report: Report, lines: list[list[Place]]) -> dict[str, object]:
    def described(line: list[Place]) -> dict[str, object]:
        instructions = [
            {
                "address": p.address,
                "instruction": p.instruction,
                "outcomes": report.outcomes[p.address],
            }
            for p in line
        ]
        where = {"source": line[0].source, "function": line[0].function}
        return where | {"outcomes": _counts(report, line), "instructions": instructions}

    counts = {
        "executed": report.executed,
        "skips": report.totals.total(),
        "outcomes": report.totals,
    }
    return counts | {
        "hangs": report.hangs,
        "value": report.right.value,
        "lines": list(map(described, lines)),
    }


def run(options: argparse.Namespace) -> int:
    rng, function = random.Random(options.seed), options.function
    arguments = [forms.parse(word, rng) for word in forms.words(options)]
    folder = workbench.find(options.folder)
    classify = _classifier(options.classify) if options.classify else None
    for name in () if classify else set(options.fail_on) - set(OUTCOMES):
        raise UsageError(
            f"{name!r} is not an outcome; choose from {', '.join(map(repr, OUTCOMES))}"
        )
    image = forms.campaign_image(options, folder, [function])
    campaign = faults.Campaign(
        image, function, arguments, options.void, options.limit, options.hang
    )
    choice = faults.Choice(
        options.first,
        options.last,
        options.final,
        options.only,
        options.exclude,
        options.sample,
        options.seed,
    )
    report = campaign.run(choice, classify, options.jobs)
    lines, totals = _by_line(report, places.places(image, report.outcomes)), report.totals
    if options.json:
        console.say(json.dumps(_document(report, lines)))
    else:
        value = "" if campaign.ignores_value else f" and returns {report.right.value}"
        heading = f"{function} executes {report.executed:,} instructions{value}"
        counts = ", ".join(f"{name}: {count:,}" for name, count in totals.items())
        listing = _listing(report, lines, None if options.all else MOST_LINES)
        console.say("\n".join([heading, *listing, f"\n{totals.total():,} skips; {counts}"]))
        if report.hangs:
            stopped = f"were stopped after {campaign.hang:,} cycles, which --hang changes"
            console.say(f"{report.hangs:,} of the crashes {stopped}")
    return int(any(totals[name] for name in options.fail_on))
