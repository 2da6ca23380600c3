"""What the commands that call one function share: its arguments, and the image to call it in."""

import argparse
import random
import re
from collections.abc import Collection
from pathlib import Path

from mupq import workbench
from mupq.board import cores
from mupq.board.library import LONGEST_BUFFER, MOST_ARGUMENTS
from mupq.build import Builder
from mupq.build.image import Image
from mupq.catalog import Folder, printable
from mupq.commands import options as shared
from mupq.errors import UsageError
from mupq.system import console, paths

FORMS = "an integer, hex:BYTES, file:PATH, zeros:N or random:N"


def words(options: argparse.Namespace) -> list[str]:
    if len(options.arguments) > MOST_ARGUMENTS:
        raise UsageError(f"a call takes at most {MOST_ARGUMENTS} arguments")
    return list(options.arguments)


def _buffer(form: str, text: str, rng: random.Random) -> bytes | None:
    """None if it is too long."""
    if form == "hex":
        return bytes.fromhex(text.removeprefix("0x"))
    if form == "file":
        return paths.read_limited(Path(text).expanduser(), LONGEST_BUFFER)
    if form not in ("zeros", "random") or (size := int(text, 0)) < 0:
        raise ValueError
    if size > LONGEST_BUFFER:
        return None
    return bytes(size) if form == "zeros" else rng.randbytes(size)


def parse(word: str, rng: random.Random, forms: str = FORMS) -> int | bytearray:
    form, colon, text = word.partition(":")
    shown = repr(printable(word)[:60])
    try:
        if not colon:
            number = int(word, 10 if re.fullmatch(r"-?[0-9]+", word) else 0)
            if -(1 << 31) <= number < 1 << 32:
                return number
            raise UsageError(f"{shown} does not fit 32 bits; split it into 32-bit arguments")
        if (content := _buffer(form, text, rng)) is None:
            raise UsageError(f"{shown} is longer than the limit of {LONGEST_BUFFER} bytes")
    except OSError as error:
        raise UsageError(f"cannot read {printable(text)}: {error.strerror}") from None
    except ValueError:
        raise UsageError(f"{shown} is not {forms}") from None
    return bytearray(content)


def add_campaign(parser: argparse.ArgumentParser) -> None:
    """The options of a command that makes the same call many times."""
    add = parser.add_argument
    add("--json", action="store_true", help="print the result as JSON")
    seed = "the seed of every random choice (default: 0)"
    add("--seed", type=shared.whole_number(0, 10**18 - 1), default=0, help=seed)
    stop = "fail if a call takes more cycles than this (default: 1,000,000,000)"
    add("--limit", type=shared.whole_number(1, 10**15), default=10**9, metavar="CYCLES", help=stop)
    add("-p", "--platform", type=shared.platform_name, help="the virtual board to run on")
    shared.add_jobs(parser, "boards")
    shared.add_build(parser)


def campaign_image(options: argparse.Namespace, folder: Folder, wanted: Collection[str]) -> Image:
    target = workbench.virtual_board(options.platform, folder).target
    if not isinstance(cores.of(target.chip), cores.CortexM4):
        raise UsageError(f"this needs a virtual Cortex-M4, not the {target.title}")
    return Builder(shared.config(options, target), console.note).callable_image(folder, wanted)
