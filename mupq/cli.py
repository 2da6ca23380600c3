"""The pkm4 command, and the exit status for each way in which a run can end."""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Sequence

from mupq import console, process
from mupq.errors import Cancelled, Failure, Fatal, UsageError

COMMANDS = {
    "benchmarks": "measure cycles, stack and size",
    "test": "check correctness or constant time",
    "testvectors": "compare with the portable implementation",
    "convert": "write stored results as tables or a report",
    "run": "boot any image on a virtual board",
    "new": "make a working folder to start from",
    "calibrate": "compare a virtual board with published cycle counts",
}
SUPERVISING = (
    "benchmarks",
    "test",
    "testvectors",
    "run",
    "calibrate",
)  # these stop at a point of their choosing


def _chosen_command(arguments: Sequence[str]) -> str:
    listing = "".join(f"  {name:13}{purpose}\n" for name, purpose in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "pkm4",
        description="Public-key cryptography for the Cortex-M4, with a virtual board.",
        epilog=f"commands:\n{listing}\nEach has its own --help.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND")
    return str(parser.parse_args(arguments[:1]).command)


def _run(arguments: Sequence[str], program: str | None) -> int:
    name = _chosen_command(arguments)
    command = importlib.import_module(f"mupq.commands.{name}")
    parser = argparse.ArgumentParser(
        program or f"pkm4 {name}", description=command.__doc__, allow_abbrev=False
    )
    command.add_arguments(parser)
    options = parser.parse_intermixed_args(arguments[1:])
    if name in SUPERVISING:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, lambda *_: process.cancelled.set())
    status: int = command.run(options)
    sys.stdout.flush()
    return status


def main(arguments: Sequence[str] | None = None, program: str | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(sys.argv[1:] if arguments is None else arguments, program)
    except (Cancelled, KeyboardInterrupt):
        console.note("interrupted")
        return 130
    except (UsageError, Failure, Fatal, OSError) as error:
        if not isinstance(error, BrokenPipeError):
            console.note(f"error: {error}")
        if isinstance(error, OSError):  # standard output may be what failed; do not flush it again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2 if isinstance(error, UsageError) else 1
