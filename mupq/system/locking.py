"""A lock on a folder, between threads and between processes."""

import contextlib
import fcntl
import time
from collections.abc import Iterator
from pathlib import Path

from mupq.system.process import check_cancelled


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as file:
        while True:
            check_cancelled()
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                time.sleep(0.02)
        yield
