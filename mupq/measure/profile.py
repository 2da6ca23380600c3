"""Where each cycle of an operation goes, from the virtual board's own count."""

import functools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from mupq.board import Board, binding, cores
from mupq.build.harness_job import Job
from mupq.build.image import Image, Symbol
from mupq.catalog import Folder
from mupq.errors import Failure
from mupq.measure.call_tree import chain
from mupq.platforms.virtual import CallObserver
from mupq.records import Call
from mupq.rig import Rig

HARNESS = "(harness)"  # the call and the reading of the counter, which every count includes


@dataclass(frozen=True)
class Profile:
    calls: list[Call]
    lines: dict[int, binding.Line]  # by address
    image: Image


@functools.lru_cache(maxsize=4)
def _functions(image: Image) -> list[Symbol]:
    """By address. Assembly often calls a plain local label, which is then a function too."""
    targets = set(cores.of(image.target.chip).call_targets(*image.flat()))
    labels = (s for s in image.symbols.values() if s.address in targets and s.name[:1].strip("$"))
    starts = {symbol.address: symbol for symbol in (*labels, *image.functions)}
    ends = [*sorted(starts)[1:], max(starts) + starts[max(starts)].size]
    return [
        replace(starts[at], size=min(starts[at].size or end - at, end - at))
        for at, end in zip(sorted(starts), ends, strict=True)
    ]


def start(board: Board, image: Image) -> None:
    board.start_profile([function.address for function in _functions(image)])


def finish(board: Board, image: Image) -> Profile:
    """The trampoline and the API's wrapper become one root."""
    nodes, lines = board.stop_profile()
    calls, index = [Call(HARNESS, -1, 1, 0)], {0: 0}
    for number, node in enumerate(nodes[1:], 1):
        name = _functions(image)[node.function].name
        if index[node.parent] == 0 and re.fullmatch(r"harness_jump|call_[a-z]+", name):
            calls[0], index[number] = Call(HARNESS, -1, 1, calls[0].own_cycles + node.cycles), 0
        else:
            index[number] = len(calls)
            calls.append(Call(name, index[node.parent], node.calls, node.cycles))
    return Profile(calls, {line.address: line for line in lines}, image)


class _Profiler(CallObserver):
    """Leaves out what the clock is paused for."""

    def attach(self, board: Board, image: Image) -> None:
        super().attach(board, image)
        self.profiles, self.in_call = list[Profile](), False
        self.stop_at(board, "harness_clock_pause", lambda _: board.pause_profile(True))
        self.stop_at(board, "harness_clock_resume", lambda _: board.pause_profile(not self.in_call))

    def begin(self, board: Board) -> None:
        self.in_call = True
        start(board, self.image)

    def end(self, board: Board) -> None:
        self.in_call = False
        self.profiles.append(finish(board, self.image))


def take(rig: Rig, folder: Folder, clock_mhz: float) -> dict[str, Profile]:
    """Of the first round of the speed program, by operation."""
    profiler = _Profiler()
    watched = rig.observed(profiler, slowdown=10)
    (first,) = watched.rounds(folder, "speed", Job(clock_mhz=clock_mhz))
    pairs = zip(first.calls, profiler.profiles, strict=False)
    profiles = {operation: profile for operation, profile in pairs if " " not in operation}
    for operation, profile in profiles.items():
        total = sum(call.own_cycles for call in profile.calls)
        counted = first.numbers[f"{operation} cycles"]
        if total != counted:
            raise Failure(
                f"{operation}: the profile adds up to {total} cycles, but {counted} were measured"
            )
    return profiles


def speedscope(name: str, profiles: Mapping[str, Profile]) -> bytes:
    frames: dict[str, int] = {}

    def sampled(operation: str, calls: Sequence[Call]) -> dict[str, object]:
        chains = ([calls[k].function for k in chain(calls, index)] for index in range(len(calls)))
        samples = [[frames.setdefault(f, len(frames)) for f in reversed(c)] for c in chains]
        weights = [call.own_cycles for call in calls]
        extent = {"unit": "none", "startValue": 0, "endValue": sum(weights)}
        return {
            "type": "sampled",
            "name": operation,
            "samples": samples,
            "weights": weights,
        } | extent

    document = {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "name": name,
        "profiles": [sampled(operation, profile.calls) for operation, profile in profiles.items()],
        "shared": {"frames": [{"name": function} for function in frames]},
    }
    return json.dumps(document).encode()


def disassembly(profile: Profile, function: str) -> Iterator[tuple[int, str, binding.Line]]:
    """Each instruction of the function, and of GCC's copies of it, if any of it ran."""
    for symbol in _functions(profile.image):
        span = range(symbol.address, symbol.address + symbol.size, profile.image.step)
        is_meant = function in (symbol.name, symbol.name.partition(".")[0])
        if is_meant and any(address in profile.lines for address in span):
            limits = f"--start-address={span.start}", f"--stop-address={span.stop}"
            text = profile.image.binutil("objdump", "-d", "--no-show-raw-insn", *limits, "{}")
            for digits, instruction in re.findall(r"(?m)^ *([0-9a-f]+):\t([^@;\n]*)", text):
                address = int(digits, 16)
                yield (
                    address,
                    " ".join(instruction.split()),
                    profile.lines.get(address, binding.Line()),
                )
