"""Runs a user's own Python, and names the line of any mistake in it."""

import contextlib
import sys
import threading
import traceback
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mupq.catalog import printable
from mupq.errors import Cancelled, Failure, UsageError
from mupq.system import paths

LONGEST_SCRIPT = 16 << 20

_lock = threading.RLock()


def _place(error: BaseException) -> str:
    """The last line that ran of the first file that is not ours."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = str(paths.PACKAGE), contextlib.__file__, "<"
    first = next((f.filename for f in frames if not f.filename.startswith(ours)), None)
    lines = [frame.lineno for frame in frames if frame.filename == first]
    return f"{first}, line {lines[-1]}: " if lines else ""


@contextlib.contextmanager
def users_code() -> Iterator[None]:
    """One thread at a time runs it, so it may keep state or use a board of its own. What it prints
    goes to standard error, and so cannot spoil a JSON result."""
    try:
        with _lock, contextlib.redirect_stdout(sys.stderr):
            yield
    except Cancelled:
        raise
    except (Exception, SystemExit) as error:
        raise Failure(f"{_place(error)}{type(error).__name__}: {error}") from None


def run(file: Path) -> dict[str, Any]:
    """Gives the names that it defines. It may import the modules beside it."""
    if not file.is_file():
        raise UsageError(f"there is no file {printable(str(file))}")
    if file.stat().st_size > LONGEST_SCRIPT:
        raise UsageError(f"{file} is longer than the limit of {LONGEST_SCRIPT} bytes")
    module = sys.modules["pkm4_script"] = types.ModuleType("pkm4_script")
    module.__file__ = str(file)
    sys.path.append(str(file.parent))
    with users_code():
        exec(compile(paths.text_of(file.read_bytes()), file, "exec"), vars(module))
    return vars(module)
