"""Says which instructions leak, and why."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from mupq.board import cores
from mupq.board.campaigns import CHANNELS, Rows
from mupq.build.image import Image
from mupq.workbench.leakage.campaign import Result
from mupq.workbench.places import Place, places

CAUSES = {
    "weight": "the value that it computes or moves depends on the secret",
    "register": "it overwrites register {register}, and the old and the new value combine",
    "port A": "its first operand replaces the one before on operand port A",
    "port B": "its second operand replaces the one before on operand port B",
    "result": "its result replaces the one before on the result bus",
    "bus": "the data that it moves replaces the data before on the memory bus",
    "load": "the word that it loads replaces the last word that was loaded",
    "store": "the word that it stores replaces the last word that was stored",
    "memory": "it overwrites a word of memory, and the old and the new value combine",
    "flags": "the way in which it changes the flags depends on the secret",
}
ALONE = "weight", "memory"  # the rows do not say which instruction gave an old value here
SEARCHED_ROWS = 10_000


@dataclass(frozen=True)
class Cause:
    channel: str
    text: str
    t: float
    fixed: int  # the secret that shows it best
    earlier: Place | None  # the instruction that left the old value


@dataclass(frozen=True)
class Finding:
    place: Place
    causes: list[Cause]


def _register_name(number: int) -> str:
    names = {cores.SP: "sp", cores.LR: "lr", cores.PC: "pc"}
    return names.get(number, f"s{number - cores.S0}" if number >= cores.S0 else f"r{number}")


def _earlier(path: Rows, row: int, channel: int) -> int | None:
    before = path[max(row - SEARCHED_ROWS, 0) : row]
    uses = before["channels"] >> channel & 1 == 1
    if CHANNELS[channel] == "register":
        uses &= before["written"] == path[row]["written"]
    return (
        int(before["address"][uses][-1]) if uses.any() and CHANNELS[channel] not in ALONE else None
    )


def _strongest(result: Result) -> dict[int, list[int]]:
    """For each instruction that leaks, in the order in which they first do, the sample with the
    greatest |t| of each channel."""
    samples = np.flatnonzero(result.scores > result.threshold)
    rows, channels = np.divmod(samples, len(CHANNELS))
    addresses = result.path["address"][rows].astype(np.int64)
    falling = np.argsort(-result.scores[samples], kind="stable")
    _, firsts = np.unique((addresses * len(CHANNELS) + channels)[falling], return_index=True)
    found = defaultdict[int, list[int]](list)
    for k in falling[np.sort(firsts)]:
        found[int(addresses[k])].append(int(samples[k]))
    distinct, first_leak = np.unique(addresses, return_index=True)
    return {address: found[address] for address in distinct[first_leak.argsort()].tolist()}


def findings(image: Image, result: Result, most: int | None = None) -> tuple[list[Finding], int]:
    """The first instructions that leak, and the number of them all."""
    leaking, path = _strongest(result), result.path
    shown = dict(list(leaking.items())[:most])
    samples = (sample for own in shown.values() for sample in own)
    earlier = {sample: _earlier(path, *divmod(sample, len(CHANNELS))) for sample in samples}
    found = places(image, {*shown, *filter(None, earlier.values())})

    def cause(sample: int) -> Cause:
        row, channel = divmod(sample, len(CHANNELS))
        text = CAUSES[CHANNELS[channel]].format(register=_register_name(path[row]["written"]))
        t, fixed = float(result.scores[sample]), int(result.worst[sample])
        return Cause(CHANNELS[channel], text, t, fixed, found.get(earlier[sample] or 0))

    return [Finding(found[at], list(map(cause, own))) for at, own in shown.items()], len(leaking)
