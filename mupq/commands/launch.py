"""Starts a command from a checkout, in the environment that `make setup` made if there is one."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

ENVIRONMENT = Path(__file__).resolve().parents[2] / ".venv"


def launch(*command: str) -> NoReturn:
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # until cli can take it, exec or not
    python = ENVIRONMENT / "bin" / "python"
    if (ENVIRONMENT / "installed").exists() and Path(sys.prefix).resolve() != ENVIRONMENT.resolve():
        os.execv(python, [str(python), *sys.orig_argv[1:]])
    try:
        from mupq import cli

        sys.exit(cli.main([*command, *sys.argv[1:]], Path(sys.argv[0]).name if command else None))
    except ModuleNotFoundError as missing:
        sys.exit(f"error: the Python package {missing.name} is missing; run: make setup")
