"""What tests of every kind share."""

import functools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from mupq.board import Library
from mupq.build import Builder, Config
from mupq.catalog import Folder

ROOT = Path(__file__).resolve().parent.parent


@functools.cache
def image(folder, kind, **config):
    """`folder` is a path, from the top of the project or absolute."""
    return Builder(Config(**config)).image(Folder(ROOT / folder), kind)


@functools.cache
def library(folder, clock_mhz=24, **config):
    """The folder's functions, and those of common/, on the virtual board."""
    return Library(image(folder, "library", **config), clock_mhz)


def vectors(name):
    """A public known-answer file that the project does not hold."""
    path = Path(os.environ.get("PKM4_VECTORS", "")) / name
    if not path.is_file():
        pytest.skip(f"PKM4_VECTORS does not name a folder with {name}")
    return path


def pkm4(*arguments, cwd=ROOT, env=None):
    """Runs a command as a user would. `.stdout` and `.stderr` are apart, and `.text` is both."""
    done = subprocess.run(
        [sys.executable, "-m", "mupq", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
        capture_output=True,
        text=True,
    )
    done.text = done.stdout + done.stderr
    assert "Traceback" not in done.text, done.text
    return done
