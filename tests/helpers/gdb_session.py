"""Runs a command of pkm4 with GDB attached."""

import shlex
import subprocess

from support import start


def attach_command(running):
    said = ""
    while "Waiting for GDB" not in said:
        said += (line := running.stdout.readline())
        assert line, said
    return shlex.split(running.stdout.readline())


def debug(arguments, *commands):
    """What GDB says, what pkm4 says, and pkm4's exit status."""
    with start(*arguments) as running:
        try:
            script = [word for command in commands for word in ("-ex", command)]
            command = [*attach_command(running), "-batch", "-nx", *script]
            gdb = subprocess.run(command, capture_output=True, text=True, timeout=300)
            return gdb.stdout + gdb.stderr, running.communicate(timeout=300)[0], running.returncode
        finally:
            running.kill()
