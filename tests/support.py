"""What tests of every kind share."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mupq import store
from mupq.board import Library
from mupq.build import Builder, Config
from mupq.catalog import Folder

ROOT = Path(__file__).resolve().parent.parent
TOYS = ROOT / "tests" / "folders" / "crypto_kem"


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


def start(*arguments, cwd=ROOT, env=None, **options):
    """Like pkm4, but leaves it running."""
    return subprocess.Popen(
        [sys.executable, "-m", "mupq", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def toy_copy(name, to):
    """A copy of one of tests/folders, such as sound/ref, that a test may change."""
    return Path(shutil.copytree(TOYS / name, to))


def stored(results):
    def complain(path, problem):
        raise AssertionError(f"{path}: {problem}")

    return list(store.load(results, complain))
