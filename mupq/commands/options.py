"""The options that benchmarks, test and testvectors share, and what they select."""

import argparse
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from mupq import catalog, gdb
from mupq.build import Builder, Config
from mupq.catalog import targets
from mupq.catalog.targets import Target
from mupq.catalog.waivers import WAIVERS
from mupq.errors import UsageError
from mupq.platforms import Can, Connection, Platform, registry
from mupq.platforms.flashers import FLASHERS
from mupq.rig import Rig
from mupq.system import console

PLATFORMS = tuple(registry.platforms())
WATCH = Can.OBSERVE | Can.TRACE  # either shows which instructions run
USUAL_TIMEOUT = 300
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
        known = ", ".join(PLATFORMS)
        raise argparse.ArgumentTypeError(f"{text} is not a platform; choose from {known}")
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
    probe = (
        "the serial number of the board's ST-LINK or ChipWhisperer (needed if there are several)"
    )
    add("--probe", type=_serial_number, metavar="SERIAL", help=probe)
    flasher = "the program that flashes an STM32 board (default: the one that pqm4 uses)"
    add("--flasher", choices=FLASHERS, help=flasher)


def megahertz(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)


def add_clock(parser: argparse.ArgumentParser) -> None:
    clocks = {clock.mhz for board in targets.boards().values() for clock in board.clocks}
    words = "the clock in MHz (default: the board's benchmark clock, with no flash wait states)"
    parser.add_argument("--clock", type=megahertz, choices=sorted(clocks), help=words)


def clock(mhz: float | None, target: Target) -> float:
    clocks = [clock.mhz for clock in target.clocks]
    if mhz and clocks and mhz not in clocks:
        speeds = " or ".join(map(str, clocks))
        raise UsageError(f"the {target.title} runs at {speeds} MHz, not at --clock {mhz}")
    return next((one for one in clocks if one == mhz), mhz or target.benchmark_mhz)


def add_jobs(parser: argparse._ActionsContainer, what: str) -> None:
    words = f"the number of {what} to run in parallel (default: one per CPU core)"
    number, cores = whole_number(1, 1024), os.cpu_count() or 1
    parser.add_argument("-j", "--jobs", type=number, default=cores, metavar="N", help=words)


def add_virtual_board(parser: argparse.ArgumentParser) -> None:
    names = list(registry.platforms(Can.OBSERVE))
    words = f"the virtual board (default: {names[0]})"
    parser.add_argument("-p", "--platform", choices=names, default=names[0], help=words)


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
    bank = "the RAM bank that holds the stack (default: pqm4's, or a larger one if need be)"
    add("--stack", choices=stacks, default="", help=bank)
    compiler = "the compiler for the folder and the symmetric primitives (default: gcc)"
    add("--compiler", choices=("gcc", "clang"), default="gcc", help=compiler)
    abi = "the floating-point ABI; soft leaves the FPU off (default: hard)"
    add("--float-abi", choices=("hard", "soft"), default="hard", help=abi)
    whose = "use pkm4's Keccak, SHA-2 and AES (the default), or those of the folder's own checkout"
    add("--common", choices=("pkm4", "checkout"), default="pkm4", help=whose)


def config(options: argparse.Namespace, target: Target) -> Config:
    memories = target.stacks or targets.usual().stacks[:1]  # where there is no choice
    if (stack := options.stack) and stack not in memories:
        having = " or the ".join(b.title for b in targets.boards().values() if stack in b.stacks)
        raise UsageError(f"--stack {stack} needs the {having}, physical or virtual")
    if os.environ.get("OPENCM3_DIR") and target.flash and not target.opencm3:
        console.note_once(f"warning: OPENCM3_DIR is ignored: the {target.title} has no such HAL")
    code = Config(target.name, options.opt, options.lto, not options.no_aio, stack)
    abi, common = options.float_abi, options.common
    return replace(code, toolchain=options.compiler, float_abi=abi, common=common)


def add_selection(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("which folders").add_argument
    select = "a scheme (sikep434), a folder (sikep434/m4) or a folder's path (default: all)"
    add("select", nargs="*", metavar="SELECT", help=select)
    add("--exclude", action="store_true", help="run every folder except those selected")
    add("--tuned", action="store_true", help="skip portable C folders (ref, clean, opt, opt-ct)")
    add("--shard", type=_shard, metavar="K/N", help="split the folders into N parts; run the Kth")
    add("--list", action="store_true", help="list the folders without running them")


def add_shared(parser: argparse.ArgumentParser, iterations: str) -> None:
    add_selection(parser)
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
    add_jobs(group, "folders")
    limit = (
        f"the wall-clock limit for each operation (default: {USUAL_TIMEOUT}, but on a Cortex-M4 "
        "at least the time of pqm4's slowest operation)"
    )
    add("--timeout", type=seconds, metavar="SECONDS", help=limit)
    add("-v", "--verbose", action="store_true", help="show the lines that a folder prints")


def _platform_for(options: argparse.Namespace, folder: catalog.Folder | None = None) -> Platform:
    """Before any attached board is looked for."""
    if options.platform:
        return registry.platforms()[options.platform]
    return registry.first_for(folder.processor if folder else None)


def folders(options: argparse.Namespace) -> list[catalog.Folder]:
    """Of a scheme, only what can run on the platform. A folder that is named is always taken."""
    platform = _platform_for(options)
    named = () if options.exclude else options.select
    chosen = [
        folder
        for folder in catalog.select(options.select, options.exclude)
        if (folder.is_portable and Can.AREA not in platform.abilities)
        or folder.processor == platform.target.processor
        or catalog.is_named(folder, named)
        if not (options.tuned and folder.is_portable)
    ]
    if not chosen:
        raise UsageError("the selection leaves no folder to run on this platform")
    shard, shards = options.shard or (1, 1)
    return catalog.told_apart(chosen)[shard - 1 :: shards]


def platforms(options: argparse.Namespace, chosen: Sequence[catalog.Folder]) -> list[Platform]:
    """Those that the folders will run on, or their virtual twins."""
    found = [_platform_for(options, folder) for folder in chosen] or [_platform_for(options)]
    return list({platform.name: platform for platform in found}.values())


def _rig(options: argparse.Namespace, platform: Platform, needs: Mapping[str, Can]) -> Rig:
    for option, either in needs.items():
        if not either & platform.abilities:
            raise UsageError(f"{option} needs the virtual board, not {platform.name}")
    build = config(options, platform.target)
    if not (options.platform or needs):
        platform = registry.attached_instead(platform)
    timeout = options.timeout or USUAL_TIMEOUT
    platform.connect(Connection(options.uart, options.probe, options.flasher, timeout))
    builder = Builder(build, console.note)
    if "--gdb" in needs:
        platform.debugger, timeout = gdb.Server(options.gdb), math.inf
    console.say(f"Running on {platform.description}")
    waived = frozenset(options.waive)
    quiet = Rig(platform, builder, timeout, waived=waived, keygen=options.keygen)
    may_move = not options.stack and "--gdb" not in needs
    quiet = replace(quiet, may_move=may_move, is_patient=not options.timeout)
    return replace(quiet, echo=console.note) if options.verbose else quiet


def rigs(
    options: argparse.Namespace, chosen: Sequence[catalog.Folder], **needs: Can
) -> dict[catalog.Folder, Rig]:
    """A rig for each folder. They are all one, unless folders of several processors are named.
    `needs` names options, each with the abilities of which it needs one if it is given."""
    given = {
        f"--{name.replace('_', '-')}": either
        for name, either in needs.items()
        if (value := getattr(options, name)) is not None and value is not False
    }
    made = {one.name: _rig(options, one, given) for one in platforms(options, chosen)}
    return {folder: made[_platform_for(options, folder).name] for folder in chosen}
