"""The pkm4 command, and the exit status for each way in which a run can end."""

import argparse
import contextlib
import importlib
import io
import itertools
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from mupq.errors import Cancelled, Failure, Fatal, UsageError

COMMANDS = {
    "benchmarks": "measure cycles, stack and size",
    "test": "check correctness, memory accesses or constant time",
    "testvectors": "compare outputs with those of the portable implementation",
    "convert": "turn stored results into tables or a report",
    "build": "build each folder's firmware images, without running them",
    "run": "run a firmware image on a virtual board",
    "call": "call one function on a virtual board",
    "leakage": "test masked code for first-order power leaks",
    "faults": "skip each instruction of a call, and report what changes",
    "new": "create a folder for a new implementation",
    "area": "synthesise a hardware core and report its area",
    "prove": "prove assembly kernels correct",
    "export": "write a source tree to build into your own firmware",
    "key": "turn a PEM or DER key into the bytes that our functions take",
    "calibrate": "compare a virtual board with published cycle counts",
    "selftest": "compare a physical board with its virtual board",
}
ELSEWHERE = {"prove": "proofs.command"}  # in a package that builds on this one
STOPPED_AT_ONCE = ("convert", "key", "new", "prove")  # by a signal; the others choose where to stop


def _chosen_command(arguments: Sequence[str]) -> str:
    from mupq.system import version

    listing = "".join(f"  {name:13}{purpose}\n" for name, purpose in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "pkm4",
        description="Tests and benchmarks public-key cryptography for embedded processors.\n"
        "A folder is the directory of one implementation, such as crypto_kem/sikep434/m4.",
        epilog=f"commands:\n{listing}\nRun `pkm4 COMMAND --help` for a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    said = f"pkm4 {version.described()}" if "--version" in arguments[:1] else ""
    parser.add_argument("--version", action="version", version=said)
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND")
    return str(parser.parse_args(arguments[:1]).command)


def _with_ports(arguments: Sequence[str]) -> list[str]:
    """So that a bare --gdb does not take the folder after it for a port."""
    pairs = itertools.pairwise([*arguments, ""])
    return ["--gdb=0" if word == "--gdb" and not then.isdigit() else word for word, then in pairs]


def _run(arguments: Sequence[str], program: str | None) -> int:
    # Ctrl-C waits for the imports, some of which would turn it into an error of their own.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        from mupq.system import process

        name = _chosen_command(arguments)
        command = importlib.import_module(ELSEWHERE.get(name, f"mupq.commands.{name}"))
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    parser = argparse.ArgumentParser(
        program or f"pkm4 {name}", description=command.__doc__, allow_abbrev=False
    )
    command.add_arguments(parser)
    options = parser.parse_intermixed_args(_with_ports(arguments[1:]))
    if name not in STOPPED_AT_ONCE:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, lambda *_: process.cancelled.set())
    status: int = command.run(options)
    sys.stdout.flush()
    return status


def _complain(text: str) -> None:
    from mupq.system import console  # not before Ctrl-C is caught, as it takes a while to load

    with contextlib.suppress(OSError):
        console.note(text)


def main(arguments: Sequence[str] | None = None, program: str | None = None) -> int:
    return status_of(lambda: _run(sys.argv[1:] if arguments is None else arguments, program))


def status_of(run: Callable[[], int]) -> int:
    sys.stderr = sys.stderr or Path(os.devnull).open("w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if not sys.stdout:
            raise Fatal("standard output is closed; send it to /dev/null to discard it")
        return run()
    except (Cancelled, KeyboardInterrupt):
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        _complain("interrupted")
        return 130
    except MemoryError:
        _complain("error: out of memory")
        return 1
    except (UsageError, Failure, Fatal, OSError) as error:
        if not isinstance(error, BrokenPipeError):
            _complain(f"error: {error}")
        if isinstance(error, OSError):  # standard output may be what failed; do not flush it again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2 if isinstance(error, UsageError) else 1
