"""Runs pkm4 in a fork of a process that has imported it, since the imports take most of the time
of a short command. Each command still has a process of its own."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mupq import cli

USUAL_COMMANDS = "benchmarks", "build", "call", "convert", "export", "run", "test", "testvectors"
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["mupq.cli", *(f"mupq.commands.{name}" for name in USUAL_COMMANDS)])


def _command(arguments, cwd, env, outputs):
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for descriptor, path in enumerate(outputs, start=1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT), descriptor)
    sys.exit(cli.main(arguments))


def run(arguments, cwd, env):
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "stdout"), Path(scratch, "stderr")
        child = FORKS.Process(target=_command, args=(arguments, Path(cwd).resolve(), env, outputs))
        child.start()
        child.join()
        return subprocess.CompletedProcess(arguments, child.exitcode, *map(Path.read_text, outputs))
