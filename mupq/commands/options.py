"""The options that benchmarks, test and testvectors share, and what they select."""

import argparse
import math
import os
import re
from collections.abc import Callable
from dataclasses import replace

from mupq import catalog, console
from mupq.build import Builder, Config
from mupq.errors import UsageError
from mupq.platforms import Discovery, Host, Platform, Qemu, Virtual
from mupq.platforms.flashers import FLASHERS
from mupq.rig import Rig

PLATFORMS = ("virtual", "stm32f4discovery", "mps2-an386", "host")
PQM4_PLATFORMS = ("nucleo-l476rg", "nucleo-l4r5zi", "cw308t-stm32f3", "cw308t-stm32f415")
MOST_ROUNDS = 1_000_000


def whole_number(least: int = 1, most: int = MOST_ROUNDS) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", text) or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least} to {most}")
        return int(text)

    return parse


def seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")


def _platform(text: str) -> str:
    if text not in PLATFORMS:
        problem = "is not supported yet" if text in PQM4_PLATFORMS else "is not a platform"
        raise argparse.ArgumentTypeError(f"{text} {problem}; there are {', '.join(PLATFORMS)}")
    return text


def _iterations(text: str) -> int | str:
    return text if text == "auto" else whole_number()(text)


def _shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not K/N with K from 1 to N")
    return int(found[1]), int(found[2])


def _serial_number(text: str) -> str:
    if not re.fullmatch(r"[0-9A-Za-z]+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a probe's serial number")
    return text


def add_shared(parser: argparse.ArgumentParser, iterations: str) -> None:
    add = parser.add_argument_group("which folders").add_argument
    add("select", nargs="*", metavar="SELECT", help="scheme, scheme/implementation or a path")
    add("--exclude", action="store_true", help="run all but those that SELECT names")
    add("--tuned", action="store_true", help="leave out portable C (ref, clean, opt, opt-ct)")
    add("--shard", type=_shard, metavar="K/N", help="run the Kth of N parts of the folders")
    add("--list", action="store_true", help="list the folders and run nothing")

    add = parser.add_argument_group("how to build").add_argument
    add("-o", "--opt", choices=("speed", "size", "debug"), default="speed", help="-O3, -Os or -O0")
    add("-l", "--lto", action="store_true", help="optimise at link time")
    add("--no-aio", action="store_true", help="as in pqm4: compile without -ffreestanding")
    add("--stack", choices=("sram1", "sram2", "ccm"), default="sram1", help="the stack's memory")

    add = parser.add_argument_group("how to run").add_argument
    platforms = f"{', '.join(PLATFORMS)} (default: an attached Discovery, else virtual)"
    add("-p", "--platform", type=_platform, help=platforms)
    add("-u", "--uart", metavar="PORT", help="the Discovery's serial port (default: the only one)")
    add(
        "--probe", type=_serial_number, metavar="SERIAL", help="its ST-LINK (default: the only one)"
    )
    add("--flasher", choices=FLASHERS, default="st-flash")
    add("-i", "--iterations", type=_iterations, metavar="N", help=iterations)
    jobs = os.cpu_count() or 1
    add(
        "-j",
        "--jobs",
        type=whole_number(1, 1024),
        default=jobs,
        metavar="N",
        help="folders at once",
    )
    limit = "the limit for each operation (default: 300)"
    add("--timeout", type=seconds, default=300, metavar="SECONDS", help=limit)
    add("-v", "--verbose", action="store_true", help="show the lines that a folder prints")


def folders(options: argparse.Namespace) -> list[catalog.Folder]:
    chosen = catalog.select(options.select, options.exclude)
    if options.tuned:
        chosen = [folder for folder in chosen if not folder.is_portable]
    if options.platform == "host":  # of a scheme, only what can run there
        chosen = [f for f in chosen if f.is_portable or catalog.is_named(f, options.select)]
    if not chosen:
        raise UsageError("no folder is left to run")
    shard, shards = options.shard or (1, 1)
    return chosen[shard - 1 :: shards]


def _chosen_platform(options: argparse.Namespace, needs_virtual: str) -> Platform:
    name = options.platform
    if needs_virtual and name not in (None, "virtual"):
        raise UsageError(f"{needs_virtual} needs the virtual board, not {name}")
    if name == "stm32f4discovery" or (not (name or needs_virtual) and Discovery.is_attached()):
        return Discovery(FLASHERS[options.flasher](options.probe, options.timeout), options.uart)
    return Qemu() if name == "mps2-an386" else Host() if name == "host" else Virtual()


def rig(options: argparse.Namespace, needs_virtual: str = "") -> Rig:
    """`needs_virtual` is an option that was given and works nowhere else."""
    platform = _chosen_platform(options, needs_virtual)
    if options.stack != "sram1" and platform.board != "stm32f4discovery":
        raise UsageError(f"--stack {options.stack} needs a Discovery, real or virtual")
    config = Config(platform.board, options.opt, options.lto, not options.no_aio, options.stack)
    builder = Builder(config, console.note)
    why = "" if options.platform or needs_virtual or platform.lossy else " (no board is attached)"
    console.say(f"Running on {platform.description}{why}")
    quiet = Rig(platform, builder, options.timeout)
    return replace(quiet, echo=console.note) if options.verbose else quiet
