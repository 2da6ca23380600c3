"""Follows secrets through the binary, on the virtual board."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from mupq.board import Board
from mupq.build.harness_job import Job
from mupq.build.image import Image, plain_name
from mupq.catalog import Folder
from mupq.checks.verdict import Tally, Verdict
from mupq.errors import Leaks
from mupq.platforms.virtual import Observer
from mupq.rig import Rig

ADDRESSES_AT_ONCE = 4000  # that addr2line is asked for
SHOWN_CALLERS = 2


def _declared_code(image: Image, names: Collection[str]) -> Iterator[tuple[str, range]]:
    """The functions' own code, and every place where they were inlined."""
    spans = {f: range(f.address, f.address + f.size, image.step) for f in image.functions}
    yield from ((n, span) for f, span in spans.items() if (n := plain_name(f.name)) in names)
    addresses = [address for span in spans.values() for address in span] if names else []
    for start in range(0, len(addresses), ADDRESSES_AT_ONCE):
        part = addresses[start : start + ADDRESSES_AT_ONCE]
        for address, lines in zip(part, image.lines(part), strict=True):
            inlined = (line.function for line in lines[:-1] if line.function in names)
            yield from ((name, range(address, address + image.step)) for name in inlined)


class _Tracker(Observer):
    def __init__(self, declared: Collection[str]) -> None:
        self.declared = declared

    def attach(self, board: Board, image: Image) -> None:
        self.board, self.image = board, image
        code = list(_declared_code(image, self.declared))
        self.found = {name for name, _ in code}
        starts = [function.address for function in image.functions] if code else []
        board.track_secrets([span for _, span in code], starts)

    def findings(self) -> list[str]:
        """One for each source line, however often the compiler copied it."""
        leaks = self.board.leaks()
        places = self.image.lines([frames[0] for _, frames in leaks])
        distinct: dict[object, tuple[str, tuple[int, ...]]] = {}
        for (kind, frames), (line, *_) in zip(leaks, places, strict=True):
            distinct.setdefault((kind, line if line.source else frames[0]), (kind, frames))
        return [
            f"secret-dependent {kind} in "
            + ", called from ".join(map(str, self.image.backtrace(frames)[: 1 + SHOWN_CALLERS]))
            for kind, frames in distinct.values()
        ]


def _divisions(image: Image) -> Counter[str]:
    """By function, whether they ran or not: the tracker cannot see a path that was not taken."""
    found, function = Counter[str](), ""
    listing = image.binutil("objdump", "-d", "--no-show-raw-insn", "{}")
    mnemonics = "".join(rf"|\t{name}" for name in image.target.processor.divisions)
    for label in re.findall(rf"(?m)^\w+ <(.*)>:${mnemonics}", listing):
        function = label or function
        found[function] += not label
    return +found


def check(rig: Rig, folder: Folder, rounds: int = 1) -> Verdict:
    declared = folder.variable_time()
    tracker = _Tracker(declared)
    watched = rig.observed(tracker, slowdown=5)
    job = Job(rounds, ind_cca=folder.about().ind_cca)
    tally = Tally(rounds, len(list(watched.rounds(folder, "secrets", job))))
    for name in (name for name in declared if name not in tracker.found):
        file = folder.path / "variable-time.toml"
        rig.builder.warn(f"warning: {file} declares {name}, but the image has no such function")
    declared = {name: why for name, why in declared.items() if name in tracker.found}
    if findings := tracker.findings():
        raise Leaks("\n".join(["it is not constant time:", *findings]))
    lines = ["constant time except in the declared functions" if declared else "constant time"]
    lines += [f"declared variable-time: {function}: {why}" for function, why in declared.items()]
    if divisions := _divisions(rig.builder.image(folder, "linked")):
        places = ", ".join(f"{function} ({count})" for function, count in divisions.items())
        lines.append(
            f"division instructions, none of which had a secret operand in this run: {places}"
        )
    return tally.verdict("\n".join(lines))
