"""Calls one function on a virtual board, and prints its cycles, its stack use, its return value
and the contents of its buffers."""

import argparse
import json
import random
from pathlib import Path

from msgspec.structs import replace

from mupq import gdb, measure, store, workbench
from mupq.board import cores
from mupq.board.library import Argument, Library, Outcome
from mupq.build import Builder
from mupq.commands import arguments as forms
from mupq.commands import options as shared
from mupq.errors import UsageError
from mupq.measure import profile
from mupq.records import Called
from mupq.report import profiles, remarks
from mupq.system import console


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="scheme/implementation, or any directory of sources")
    add("function", metavar="FUNCTION", help="the name of the function to call")
    add("arguments", nargs="*", metavar="ARG", help=f"an argument: {forms.FORMS}")
    add("--json", action="store_true", help="print the result as JSON")
    add("--profile", action="store_true", help="print each function's calls and cycles")
    add("--instructions", action="store_true", help="list the instructions with cycles and stalls")
    add("--results", type=Path, metavar="DIR", help="store the result in this directory")
    seed = "the seed for random:N arguments (default: 0)"
    add("--seed", type=shared.whole_number(0, 10**18 - 1), default=0, help=seed)
    limit = shared.whole_number(1, 10**15)
    stop = "fail after this many cycles (default: 10,000,000,000)"
    add("--limit", type=limit, default=10**10, metavar="CYCLES", help=stop)
    add("-p", "--platform", type=shared.platform_name, help="the virtual board to run on")
    shared.add_clock(parser)
    shared.add_gdb(parser)
    shared.add_build(parser)


def _check_widths(arguments: list[Argument], bits: int) -> None:
    for number in (a for a in arguments if isinstance(a, int)):
        if not -(1 << bits - 1) <= number < 1 << bits:
            raise UsageError(
                f"{number} does not fit {bits} bits; pass it as two arguments, high half first"
            )


def _signature(function: str, arguments: list[Argument]) -> str:
    """Calls share a row if this is equal."""
    shapes = (str(a) if isinstance(a, int) else f"{len(a)} bytes" for a in arguments)
    return f"{function}({', '.join(shapes)})"


def _show(outcome: Outcome, arguments: list[Argument], doubts: list[str], as_json: bool) -> None:
    buffers = {k: a.hex() for k, a in enumerate(arguments) if not isinstance(a, int)}
    if as_json:
        figures = {"cycles": outcome.cycles, "stack": outcome.stack, "value": outcome.value}
        console.say(json.dumps(figures | {"buffers": list(buffers.values()), "estimated": doubts}))
        return
    cycles = f"{outcome.cycles:,} (an estimate)" if doubts else f"{outcome.cycles:,}"
    lines = [f"cycles: {cycles}", f"stack: {outcome.stack:,} bytes"]
    lines += [f"value: {outcome.value} ({outcome.value % 2**32:#010x})"]
    console.say(
        "\n".join([*lines, *(f"argument {k}: {text}" for k, text in buffers.items()), *doubts])
    )


def run(options: argparse.Namespace) -> int:
    rng, function = random.Random(options.seed), options.function
    arguments: list[Argument] = [forms.parse(word, rng) for word in forms.words(options)]
    folder = workbench.find(options.folder)
    board = workbench.virtual_board(options.platform, folder)
    _check_widths(arguments, 8 * cores.of(board.target.chip).word_bytes)
    clock_mhz = shared.clock(options.clock, board.target)
    builder = Builder(shared.config(options, board.target), console.note)
    conditions = measure.conditions(board, builder, folder, clock_mhz)
    library = Library(builder.callable_image(folder, [function]), clock_mhz)
    library.require_function(function)
    if options.gdb is not None:
        library.debugger = gdb.Server(options.gdb)
    if is_profiled := options.profile or options.instructions:
        profile.start(library.board, library.image)
    try:
        outcome = library.call(function, *arguments, limit=options.limit)
    finally:
        if library.printed:
            console.note(library.printed.decode(errors="replace").rstrip())
    if library.board.conditions.ran_from_ram:
        conditions = conditions.with_code_in_ram()
    _show(outcome, arguments, list(remarks.why_estimated(conditions)), options.json)
    if is_profiled:
        taken = {function: profile.finish(library.board, library.image)}
        text = profiles.markdown(str(folder), taken, [function] if options.instructions else [])
        (console.note if options.json else console.say)(f"\n{text}")
    if options.results:
        called = Called(_signature(function, arguments), outcome.cycles, outcome.stack)
        record = replace(measure.blank_record(folder, conditions), primitive="", called=[called])
        store.save(record, options.results)
    return 0
