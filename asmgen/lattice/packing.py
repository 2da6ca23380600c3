"""Fields of a few bits, packed into bytes from the lowest bit up. The bytes may be unaligned."""

import math
from collections.abc import Iterable, Iterator

from asmgen.m4 import Loop, Shifted, Value

LEAST_TURN = 16  # fields, over which the loop's own cost is spread


def turn(*widths: int) -> int:
    """How many fields fill whole words at each of the widths."""
    return math.lcm(LEAST_TURN, *(32 // math.gcd(32, bits) for bits in widths))


def loop_over(n: int, size: int, bits: int) -> tuple[Loop, int]:
    """For n words of `size` bytes at r0 and their fields at r1; and how many a turn takes."""
    count = turn(bits)
    return Loop(n // count, {"r0": size * count, "r1": count * bits // 8}), count


def fields(loop: Loop, pointer: str, bits: int, count: int) -> Iterator[Value]:
    words = [loop.word(pointer, k) for k in range(count * bits // 32)]
    for k in range(count):
        index, at = divmod(k * bits, 32)
        if at + bits <= 32:
            yield loop.op("ubfx", words[index], at, bits)
        else:
            low = loop.op("lsr", words[index], at)
            yield loop.op("bfi", low, words[index + 1], 32 - at, at + bits - 32)


class Packer:
    """Stores each word as soon as it is full."""

    def __init__(self, loop: Loop, pointer: str, bits: int) -> None:
        self.loop, self.pointer, self.bits, self.count = loop, pointer, bits, 0

    def add(self, field: Value) -> None:
        """The field's other bits must be zero."""
        loop, (index, at) = self.loop, divmod(self.count * self.bits, 32)
        self.word: Value = loop.op("orr", self.word, Shifted(field, f"lsl #{at}")) if at else field
        self.count += 1
        if at + self.bits >= 32:
            loop.set_word(self.pointer, index, self.word)
        if at + self.bits > 32:
            self.word = loop.op("lsr", field, 32 - at)

    def add_all(self, fields: Iterable[Value]) -> None:
        for field in fields:
            self.add(field)
