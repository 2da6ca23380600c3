"""The values that an experiment passes, and how the host draws and shares them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from mupq.board.campaigns import Bytes
from mupq.board.library import LONGEST_BUFFER
from mupq.errors import Failure
from mupq.system import process
from mupq.workbench import scripts

RANDOM_FIXED_VALUES = 3  # one of them hides a leak of one word about once in seven times
MOST_SHARES, MOST_FIXED_VALUES = 64, 100


def check_number(name: str, number: object, least: int, most: int) -> None:
    if not isinstance(number, int) or not least <= number <= most:
        raise ValueError(f"{name} must be a number from {least:,} to {most:,}, not {number!r:.60}")


def repeated(content: bytes | bytearray, count: int) -> Bytes:
    return np.tile(np.frombuffer(content, np.uint8), (count, 1))


def _stacked(rows: Sequence[object], size: int | None, origin: str) -> Bytes:
    """What a user's function returned for each trace."""
    checked = list[bytes | bytearray]()
    for row in rows:
        if not isinstance(row, bytes | bytearray):
            raise Failure(f"{origin} must return bytes, not {type(row).__name__}")
        if len(row) != (size := len(row) if size is None else size):
            raise Failure(f"{origin} must always return {size} bytes, not {len(row)}")
        checked.append(row)
    return np.frombuffer(b"".join(checked), np.uint8).reshape(len(rows), size or 0)


def _python_generator(rng: Generator) -> random.Random:
    return random.Random(rng.bytes(16))


class _NoMasks(random.Random):
    """What a sharing function gets in the control. Every method gives its least value."""

    def getrandbits(self, k: int) -> int:
        process.check_cancelled()  # a loop that waits for another value never ends
        return 0

    def random(self) -> float:
        return float(self.getrandbits(1))


@dataclass(frozen=True, eq=False)
class Output:
    """`size` bytes for the function to write. They start as zeros."""

    size: int

    def __post_init__(self) -> None:
        check_number("a size", self.size, 0, LONGEST_BUFFER)


@dataclass(frozen=True, eq=False)
class Random:
    """`size` bytes that are fresh for each trace. With a modulus, they are little-endian numbers
    below it, of `width` bytes each: by default the fewest of 1, 2, 4 and 8 that hold one."""

    size: int
    _: KW_ONLY
    modulus: int | None = None
    width: int | None = None

    def __post_init__(self) -> None:
        check_number("a size", self.size, 0, LONGEST_BUFFER)
        if self.modulus is None:
            if self.width is not None:
                raise ValueError("a width needs a modulus")
            return
        check_number("a modulus", self.modulus, 2, 1 << 64)
        widths = [width for width in (1, 2, 4, 8) if self.modulus <= 256**width]
        if self.width is None:
            object.__setattr__(self, "width", widths[0])
        if self.width not in widths:
            raise ValueError(f"the width for this modulus must be one of {widths}")
        if self.size % self.width:
            raise ValueError(
                f"a size of {self.size} bytes is no multiple of the width, {self.width}"
            )

    def _numbers(self, rows: Bytes) -> NDArray[np.uint64]:
        return rows.view(f"<u{self.width}").astype(np.uint64)

    def _bytes(self, numbers: NDArray[np.uint64]) -> Bytes:
        return numbers.astype(f"<u{self.width}").view(np.uint8)

    def uniform(self, count: int, rng: Generator) -> Bytes:
        if self.modulus and self.width:
            return self._bytes(
                rng.integers(0, self.modulus, (count, self.size // self.width), np.uint64)
            )
        return np.frombuffer(rng.bytes(count * self.size), np.uint8).reshape(count, self.size)


@dataclass(frozen=True, eq=False)
class Secret(Random):
    """`size` bytes that are fixed in one class of traces and random in the other. The function gets
    their shares, one after the other, whose XOR or whose sum by the modulus is the secret."""

    shares: int = 2
    _: KW_ONLY
    sharing: Callable[[bytes, random.Random], bytes] | None = None  # in place of those two
    draw: Callable[[random.Random], bytes] | None = None  # a random secret, if not all are valid
    fixed: Sequence[bytes] = ()  # in place of the usual fixed values
    varies: bool = True  # if not, it has its first fixed value in both classes

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number("a secret's size", self.size, 1, LONGEST_BUFFER)
        check_number("the number of shares", self.shares, 1, MOST_SHARES)
        if not self.sharing:
            check_number("the size of all shares", self.size * self.shares, 1, LONGEST_BUFFER)
        if not all(callable(function) for function in (self.sharing, self.draw) if function):
            raise TypeError("sharing and draw are functions")
        fixed = [self.fixed] if isinstance(self.fixed, bytes | bytearray) else list(self.fixed)
        object.__setattr__(self, "fixed", fixed)
        check_number("the number of fixed values", len(fixed), 0, MOST_FIXED_VALUES)
        for value in fixed:
            if not isinstance(value, bytes | bytearray) or len(value) != self.size:
                raise ValueError(f"each fixed value must be {self.size} bytes")
            if self.modulus and int(self._numbers(repeated(value, 1)).max()) >= self.modulus:
                raise ValueError("a fixed value has a number that is not below the modulus")

    def random_values(self, count: int, rng: Generator) -> Bytes:
        if not self.draw:
            return self.uniform(count, rng)
        generator = _python_generator(rng)
        with scripts.users_code():
            rows = [self.draw(generator) for _ in range(count)]
        return _stacked(rows, self.size, "a secret's draw")

    def fixed_values(self, rng: Generator) -> list[bytes]:
        """The least and the greatest, unless they may be invalid, and some random ones."""
        if self.fixed:
            return list(self.fixed)
        some = [row.tobytes() for row in self.random_values(RANDOM_FIXED_VALUES, rng)]
        if self.draw or not self.varies:
            return some
        greatest = ((self.modulus or 256) - 1).to_bytes(width := self.width or 1, "little")
        return [bytes(self.size), greatest * (self.size // width), *some]

    def shared(self, values: Bytes, rng: Generator | None, size: int | None = None) -> Bytes:
        """Without a generator, every mask is zero. `size` is that of the shares, if it is known."""
        if self.sharing:
            generator = _python_generator(rng) if rng else _NoMasks()
            with scripts.users_code():
                rows = [self.sharing(value.tobytes(), generator) for value in values]
            return _stacked(rows, size, "a secret's sharing")
        count = len(values)
        masks = [
            self.uniform(count, rng) if rng else np.zeros_like(values)
            for _ in range(self.shares - 1)
        ]
        for mask in masks:
            values = self._difference(values, mask)
        return np.hstack([values, *masks])

    def _difference(self, left: Bytes, right: Bytes) -> Bytes:
        if not self.modulus:
            return left ^ right
        a, b = self._numbers(left), self._numbers(right)
        return self._bytes(a - b + (a < b) * np.uint64(self.modulus % 2**64))
