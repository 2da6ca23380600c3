"""Lines for the user, and progress bars where there is a terminal to draw them on."""

import contextlib
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

_lock = threading.Lock()


def _write(stream: TextIO, text: str) -> None:
    """Names and serial text may hold anything, and must not steer the terminal."""
    lines = text.expandtabs().split("\n")
    shown = (line if line.isprintable() else repr(line)[1:-1] for line in lines)
    with _lock:
        print("\n".join(shown), file=stream, flush=True)


def say(text: str) -> None:
    _write(sys.stdout, text)


def note(text: str) -> None:
    _write(sys.stderr, text)


note_once = functools.cache(note)  # however many folders of a scheme or a checkout run


class Bars:
    """One bar for the whole run, and one for each folder that is under way."""

    def __init__(self, total: int) -> None:
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            TimeElapsedColumn(),
            TextColumn("{task.fields[doing]}", markup=False),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            redirect_stdout=sys.stdout.isatty(),
            disable=not sys.stderr.isatty(),
        )
        self._all = self._progress.add_task(f"{total} folders", total=total, doing="")

    def __enter__(self) -> "Bars":
        self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._progress.disable:
            self._progress.stop()

    @contextlib.contextmanager
    def bar(self, name: str) -> Iterator[Callable[[str], None]]:
        task = self._progress.add_task(name, total=None, doing="")
        try:
            yield lambda doing: self._progress.update(task, doing=doing)
        finally:
            self._progress.remove_task(task)
            self._progress.advance(self._all)
