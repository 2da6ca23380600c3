"""What tests of every kind share."""

import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import forked
import pytest
from toys import TOYS

from asmgen.folders import representatives
from mupq import catalog, store
from mupq.board import Library
from mupq.build import Builder, Config
from mupq.catalog import Folder, targets
from mupq.system import paths

ROOT = Path(__file__).resolve().parents[2]
REPRESENTATIVES = representatives(ROOT)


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


def _environment(changes):
    return {**os.environ, "PYTHONPATH": str(ROOT), **(changes or {})}


def pkm4(*arguments, cwd=ROOT, env=None):
    """Runs a command as a user would. `.stdout` and `.stderr` are apart, and `.text` is both."""
    words, environment = list(map(str, arguments)), _environment(env)
    if any(name.startswith(("PYTHON", "LC_", "LANG")) for name in env or ()):  # read at the start
        command = [sys.executable, "-m", "mupq", *words]
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    else:
        done = forked.run(words, cwd, environment)
    done.text = done.stdout + done.stderr
    assert "Traceback" not in done.text, done.text
    return done


def succeeds(*arguments, **options):
    done = pkm4(*arguments, **options)
    assert done.returncode == 0, done.text[-4000:]
    return done


def passes(*arguments, **options):
    """What a command prints in which a folder passes without a warning."""
    done = succeeds(*arguments, **options)
    assert "SUCCESSFUL" in done.stdout and "warning" not in done.stderr, done.text[-4000:]
    return done.stdout


def start(*arguments, cwd=ROOT, env=None, **options):
    """Like pkm4, but leaves it running."""
    return subprocess.Popen(
        [sys.executable, "-m", "mupq", *map(str, arguments)],
        cwd=cwd,
        env=_environment(env),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def empty_build(folder):
    """A build folder that has nothing but the simulators, which take seconds to compile."""
    (simulators := paths.build_root() / "sim").mkdir(parents=True, exist_ok=True)
    folder.mkdir()
    (folder / "sim").symlink_to(simulators)
    return str(folder)


def toy_copy(name, to):
    """A copy of one of the toys, such as sound/ref, that a test may change."""
    return Path(shutil.copytree(TOYS / name, to))


def stored(results):
    def complain(path, problem):
        raise AssertionError(f"{path}: {problem}")

    return list(store.load(results, complain))


def placeholder(top, *changes, primitive="crypto_kem", name="mine", head="", files=None):
    """What `pkm4 new` makes, with each (old, new) replaced once in its source, `head` put after the
    includes, and other `files` written by their path from the folder."""
    folder = top / primitive / name / "m4"
    shutil.copytree(ROOT / "mupq" / "templates" / primitive, folder)
    (source,) = folder.glob("*.c")
    text = source.read_text()
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new, 1)
    includes = '#include "randombytes.h"\n'
    more = "#include <stdlib.h>\n#include <string.h>\nvolatile uint32_t sink;\n"
    source.write_text(text.replace(includes, f"{includes}{more}{head}\n"))
    for path, content in (files or {}).items():
        (folder / path).write_text(content)
    return folder


def in_decaps(code):
    """A change for `placeholder` that runs the code at the end of decapsulation."""
    end = "sk, CRYPTO_SECRETKEYBYTES);\n    shared_secret(ss, ct, pk);\n"
    return end, f"{end}    {code} /* planted */\n"


def planted_line(folder):
    """Where that code is, as a backtrace gives it."""
    (source,) = folder.glob("*.c")
    before = source.read_text().partition("/* planted */")[0]
    return f"{source.name}:{before.count(chr(10)) + 1}"


def blocks(page, language="sh"):
    """The examples of a page of the manual."""
    (file,) = ROOT.glob(f"docs/*/{page}")
    return re.findall(rf"(?s)```{language}\n(.*?)```", file.read_text())


def follow(script, cwd, env=None):
    """Runs an example as its reader would. Gives what it prints."""
    python = shlex.quote(sys.executable)
    names = f'python3() {{ {python} "$@"; }}\npkm4() {{ {python} -m mupq "$@"; }}\n'
    done = subprocess.run(
        ["bash", "-ec", names + script],
        cwd=cwd,
        env=_environment(env),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "warning" not in done.stderr, done.stdout + done.stderr
    return done.stdout


def shipped():
    """The folders for the Cortex-M4, and the portable ones."""
    ours = None, targets.usual().processor
    return [folder for folder in catalog.under(ROOT) if folder.processor in ours]


def full_unless(is_usual, *values, is_slow=False):
    """A test's parameters, which run only with --full unless they are among the usual ones."""
    marks = [pytest.mark.full] * (not is_usual) + [pytest.mark.slow] * is_slow
    return pytest.param(*values, id="-".join(map(str, values)), marks=marks)


def slow_unless(is_quick, *values):
    return full_unless(True, *values, is_slow=not is_quick)


def is_typical(folder):
    """A family's parameter sets share their C, so one stands for the others in slow checks."""
    return str(folder) in REPRESENTATIVES
