"""The options that benchmarks, test and testvectors share, and what they select."""

import argparse
import math
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from mupq import catalog, gdb
from mupq.build import Builder, Config
from mupq.catalog import targets
from mupq.catalog.waivers import WAIVERS
from mupq.errors import UsageError
from mupq.platforms import registry
from mupq.platforms.flashers import FLASHERS
from mupq.platforms.registry import Connection, Entry
from mupq.rig import Rig
from mupq.system import console

PLATFORMS = tuple(registry.entries())
PQM4_PLATFORMS = ("nucleo-l476rg", "cw308t-stm32f3", "cw308t-stm32f415")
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


def platform_name(text: str) -> str:
    if text not in PLATFORMS:
        problem = "is not supported yet" if text in PQM4_PLATFORMS else "is not a platform"
        raise argparse.ArgumentTypeError(f"{text} {problem}; choose from {', '.join(PLATFORMS)}")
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


def add_connection(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    port = "the physical board's serial port (needed if there are several)"
    add("-u", "--uart", metavar="PORT", help=port)
    probe = "the serial number of the board's ST-LINK (needed if there are several)"
    add("--probe", type=_serial_number, metavar="SERIAL", help=probe)
    flasher = "the program that flashes an STM32 board (default: the one that pqm4 uses)"
    add("--flasher", choices=FLASHERS, help=flasher)


def add_clock(parser: argparse.ArgumentParser) -> None:
    clocks = {clock.mhz for board in targets.boards().values() for clock in board.clocks}
    words = "the clock in MHz (default: the board's benchmark clock, with no flash wait states)"
    parser.add_argument("--clock", type=int, choices=sorted(clocks), help=words)


def clock(mhz: int | None, entry: Entry) -> int:
    clocks = [clock.mhz for clock in entry.target.clocks]
    if mhz and clocks and mhz not in clocks:
        speeds = " or ".join(map(str, clocks))
        raise UsageError(f"the {entry.target.title} runs at {speeds} MHz, not at --clock {mhz}")
    return mhz or entry.target.benchmark_mhz


def add_gdb(parser: argparse.ArgumentParser) -> None:
    wait = "wait for GDB on this local port (default: any free port)"
    port = whole_number(0, 65535)
    parser.add_argument("--gdb", nargs="?", const=0, type=port, metavar="PORT", help=wait)


def add_build(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to build").add_argument
    levels = "compile with -O3 (speed, the default), -Os (size) or -O0 (debug)"
    add("-o", "--opt", choices=("speed", "size", "debug"), default="speed", help=levels)
    add("-l", "--lto", action="store_true", help="use link-time optimisation")
    add("--no-aio", action="store_true", help="compile without -ffreestanding, as in pqm4")
    stacks = dict.fromkeys(name for board in targets.boards().values() for name in board.stacks)
    bank = "the RAM bank that holds the stack (default: the one that pqm4 uses)"
    add("--stack", choices=stacks, default="", help=bank)
    compiler = "the compiler for the folder and the symmetric primitives (default: gcc)"
    add("--compiler", choices=("gcc", "clang"), default="gcc", help=compiler)
    abi = "the floating-point ABI; soft leaves the FPU off (default: hard)"
    add("--float-abi", choices=("hard", "soft"), default="hard", help=abi)
    whose = "use pkm4's Keccak, SHA-2 and AES (the default), or those of the folder's own checkout"
    add("--common", choices=("pkm4", "checkout"), default="pkm4", help=whose)


def config(options: argparse.Namespace, entry: Entry) -> Config:
    _check_stack(options.stack, entry)
    return Config(
        entry.target.name,
        options.opt,
        options.lto,
        not options.no_aio,
        options.stack,
        toolchain=getattr(options, "compiler", "gcc"),
        float_abi=getattr(options, "float_abi", "hard"),
        common=getattr(options, "common", "pkm4"),
    )


def add_shared(parser: argparse.ArgumentParser, iterations: str) -> None:
    add = parser.add_argument_group("which folders").add_argument
    select = "a scheme (sikep434), a folder (sikep434/m4) or a folder's path (default: all)"
    add("select", nargs="*", metavar="SELECT", help=select)
    add("--exclude", action="store_true", help="run every folder except those selected")
    add("--tuned", action="store_true", help="skip portable C folders (ref, clean, opt, opt-ct)")
    add("--shard", type=_shard, metavar="K/N", help="split the folders into N parts; run the Kth")
    add("--list", action="store_true", help="list the folders without running them")

    add_build(parser)

    group = parser.add_argument_group("how to run")
    add = group.add_argument
    platforms = (
        f"where to run: {', '.join(PLATFORMS)} (default: a physical Discovery if one is attached, "
        "otherwise virtual; a folder for another processor runs on that processor's platform)"
    )
    add("-p", "--platform", type=platform_name, help=platforms)
    add_connection(group)
    waive = f"skip a check that the scheme fails by design: {', '.join(WAIVERS)}"
    add("--waive", action="append", default=[], choices=WAIVERS, metavar="CHECK", help=waive)
    add("--keygen", action="store_true", help="generate keys even if the scheme has a stored key")
    add("-i", "--iterations", type=_iterations, metavar="N", help=iterations)
    jobs = os.cpu_count() or 1
    add(
        "-j",
        "--jobs",
        type=whole_number(1, 1024),
        default=jobs,
        metavar="N",
        help="the number of folders to run in parallel (default: one per CPU core)",
    )
    limit = "the wall-clock limit for each operation (default: 300)"
    add("--timeout", type=seconds, default=300, metavar="SECONDS", help=limit)
    add("-v", "--verbose", action="store_true", help="show the lines that a folder prints")


def _named_platform(options: argparse.Namespace) -> Entry | None:
    return registry.entries()[options.platform] if options.platform else None


def _platform_for(options: argparse.Namespace, folder: catalog.Folder | None = None) -> Entry:
    """Before any attached board is looked for."""
    processor = (folder and folder.processor) or targets.usual().processor
    return _named_platform(options) or registry.first_for(processor)


def folders(options: argparse.Namespace) -> list[catalog.Folder]:
    """Of a scheme, only what can run on the platform. A folder that is named is always taken."""
    processor = _platform_for(options).target.processor
    named = () if options.exclude else options.select
    chosen = [
        folder
        for folder in catalog.select(options.select, options.exclude)
        if (folder.is_portable and not processor.is_hardware)
        or folder.processor == processor
        or catalog.is_named(folder, named)
        if not (options.tuned and folder.is_portable)
    ]
    if not chosen:
        raise UsageError("the selection leaves no folder to run on this platform")
    shard, shards = options.shard or (1, 1)
    return catalog.told_apart(chosen)[shard - 1 :: shards]


def platforms(options: argparse.Namespace, chosen: Sequence[catalog.Folder]) -> list[Entry]:
    """Those that the folders will run on, or their virtual twins."""
    found = dict.fromkeys(_platform_for(options, folder) for folder in chosen)
    return list(found) or [_platform_for(options)]


def _check_stack(stack: str | None, entry: Entry) -> None:
    memories = entry.target.stacks or targets.usual().stacks[:1]  # where there is no choice
    if stack and stack not in memories:
        having = [board.title for board in targets.boards().values() if stack in board.stacks]
        raise UsageError(
            f"--stack {stack} needs the {' or the '.join(having)}, physical or virtual"
        )


def _rig(options: argparse.Namespace, entry: Entry, needs_virtual: str) -> Rig:
    is_logged = entry.target.linux and needs_virtual in ("--constant-time", "--profile")
    if needs_virtual and not (entry.is_virtual or is_logged):
        raise UsageError(f"{needs_virtual} needs the virtual board, not {entry.name}")
    _check_stack(options.stack, entry)
    may_choose = not (options.platform or needs_virtual) and entry.target == targets.usual()
    entry = registry.attached_instead(entry) if may_choose else entry
    platform = entry.open(Connection(options.uart, options.probe, options.flasher, options.timeout))
    builder = Builder(config(options, entry), console.note)
    if getattr(options, "gdb", None) is not None:
        platform.debugger, options.timeout = gdb.Server(options.gdb), math.inf
    why = " (no board is attached)" if may_choose and entry.is_virtual else ""
    console.say(f"Running on {platform.description}{why}")
    waived, keygen = frozenset(getattr(options, "waive", ())), getattr(options, "keygen", False)
    quiet = Rig(platform, builder, options.timeout, waived=waived, keygen=keygen)
    return replace(quiet, echo=console.note) if options.verbose else quiet


def rig(options: argparse.Namespace, needs_virtual: str = "") -> Rig:
    """`needs_virtual` is an option that was given and works nowhere else."""
    return _rig(options, _platform_for(options), needs_virtual)


def rigs(
    options: argparse.Namespace, chosen: Sequence[catalog.Folder], needs_virtual: str = ""
) -> dict[catalog.Folder, Rig]:
    """A rig for each folder. They are all one, unless folders of several processors are named."""
    made = {entry: _rig(options, entry, needs_virtual) for entry in platforms(options, chosen)}
    return {folder: made[_platform_for(options, folder)] for folder in chosen}
