"""Lines for the user, and progress bars where there is a terminal to draw them on."""

import contextlib
import functools
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import TextIO

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

SECONDS_BETWEEN_LINES = 5  # of progress, where there is no terminal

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


@contextlib.contextmanager
def counter(name: str, total: int, unit: str) -> Iterator[Callable[[int], None]]:
    """The progress of one long job: a bar on a terminal, and else a line now and then."""
    text = TextColumn(
        "{task.description}: {task.completed:,} of {task.total:,} " + unit, markup=False
    )
    bar = Progress(
        text,
        BarColumn(bar_width=20),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
    )
    task, last_line = bar.add_task(repr(name)[1:-1], total=total), time.monotonic()

    def advance(count: int) -> None:
        nonlocal last_line
        bar.advance(task, count)
        if not sys.stderr.isatty() and time.monotonic() > last_line + SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            note(text.render(bar.tasks[0]).plain)

    with bar if sys.stderr.isatty() else contextlib.nullcontext():
        yield advance
