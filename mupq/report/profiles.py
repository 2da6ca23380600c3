"""A profile as Markdown: a table of functions, and the instructions of those that were named."""

import difflib
from collections.abc import Iterator, Mapping, Sequence

from mupq.board.binding import STALLS
from mupq.measure.call_tree import by_function
from mupq.measure.profile import Profile, disassembly


def _functions(profile: Profile) -> Iterator[str]:
    functions = by_function(profile.calls)
    total, width = sum(f.own for f in functions), max(len(f.name) for f in functions) + 2
    titles = "Calls", "Own cycles", "Own %", "Inclusive", "Cycles a call"

    def row(name: str, *cells: str) -> str:
        return f"| {name:{width}} | {' | '.join(f'{cell:>13}' for cell in cells)} |"

    yield row("Function", *titles)
    yield row("-" * width, *["-" * 12 + ":"] * len(titles))
    for f in functions:
        each, name = f"{f.inclusive / max(f.calls, 1):,.1f}", f.name.replace("|", "\\|")
        share = f"{100 * f.own / total:.2f}"
        yield row(f"`{name}`", f"{f.calls:,}", f"{f.own:,}", share, f"{f.inclusive:,}", each)
    yield row("Total", "", f"{total:,}", "100.00", "", "")


def _instructions(profile: Profile, function: str) -> Iterator[str]:
    listing = list(disassembly(profile, function))
    if not listing:
        ran = [call.function for call in profile.calls]
        nearest = "".join(
            f"; did you mean {n}?" for n in difflib.get_close_matches(function, ran, 1)
        )
        yield f"No function {function} ran here (it may have been inlined){nearest}"
        return
    yield f"```\n{function}\n{'address':8} {'runs':>10} {'cycles':>12} {'each':>5}  instruction"
    for address, text, line in listing:
        runs = max(line.count, 1)
        stalls = (f"{why} +{n / runs:.3g}" for why, n in zip(STALLS, line.stalls, strict=True) if n)
        figures = f"{line.count:10,} {line.cycles:12,} {line.cycles / runs:5.3g}"
        yield f"{address:08x} {figures}  {text:36} {', '.join(stalls)}".rstrip()
    totals = (sum(line.stalls[k] for *_, line in listing) for k in range(len(STALLS)))
    causes = ", ".join(f"{why} {n:,}" for why, n in zip(STALLS, totals, strict=True) if n)
    yield f"{sum(line.cycles for *_, line in listing):,} cycles; stalls: {causes or 'none'}\n```"


def markdown(folder: str, profiles: Mapping[str, Profile], named: Sequence[str]) -> str:
    lines = []
    for operation, profile in profiles.items():
        lines += [f"## Profile of {folder}: {operation}", "", *_functions(profile), ""]
        for function in named:
            lines += [*_instructions(profile, function), ""]
    return "\n".join(lines)
