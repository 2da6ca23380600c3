"""Remembers proofs under build/, so that only what has changed is proved again.

A proof depends on the prover, on what the claim states, and on what it reads of the image. The
first two and the function's own bytes name a directory. A file there lists all else that one proof
read, and is named by a digest of that."""

import contextlib
import functools
import hashlib
import json
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from mupq.build.image import Image
from proofs.code import Code
from proofs.errors import Unproved


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@functools.cache
def prover() -> str:
    """claims/ is no part of it: what a claim states is taken from the claim itself."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return _digest(sources, sys.version, *map(metadata.version, ("capstone", "z3-solver")))


class Record:
    """Of one statement about one function."""

    def __init__(self, top: Path, image: Image, function: str, statement: object) -> None:
        self._code, self._function = Code(image), function
        self._own = own = self._code.extent(function)
        key = _digest(prover(), statement, own.start % 4, self._code.peek(own.start, len(own)))
        self._home = top / key[:2] / key[2:]

    def _name(self, names: Iterable[str], spans: Iterable[list[int]]) -> str:
        """A function that reads only itself may have moved. Any other must be where it was."""
        read = [(name, self._code.address(name)) for name in names]
        outside = [(address, self._code.peek(address, size)) for address, size in spans]
        return _digest(read, outside, self._own.start if read or outside else None)

    def is_proved(self) -> bool:
        for file in self._home.glob("*"):
            with contextlib.suppress(OSError, ValueError, TypeError, Unproved):  # damaged, or stale
                if file.name == self._name(*json.loads(file.read_bytes())):
                    return True
        return False

    def keep(self, code: Code) -> None:
        spans: list[list[int]] = []
        for address, size in sorted(code.spans):
            if address in self._own and address + size - 1 in self._own:
                continue
            if spans and sum(spans[-1]) == address:
                spans[-1][1] += size
            else:
                spans.append([address, size])
        names = sorted(code.names - {self._function})
        with contextlib.suppress(OSError):  # it is then proved again next time
            self._home.mkdir(parents=True, exist_ok=True)
            (self._home / self._name(names, spans)).write_text(json.dumps([names, spans]))
