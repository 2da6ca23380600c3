"""A strip multiplies a few words, held in registers, by a long number, one row for each word.

A row of k products also fetches a word of the long number, and loads and stores a word of the sum.
Those take three cycles if both incoming words can be loaded before the store, which needs 2k + 3 of
the 14 registers, or if one of them comes from an FPU. Otherwise they take four. So a strip is five
words wide, or six where that pays.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from asmgen.m4 import Block, Carry, Place, Shifted, Value


@dataclass(frozen=True)
class Number:
    """Words in memory, lowest first, at an offset from a register that the block leaves alone."""

    register: str
    offset: int

    def __getitem__(self, word: int) -> Place:
        return Place(self.register, self.offset + 4 * word)

    def above(self, words: int) -> "Number":
        return Number(self.register, self.offset + 4 * words)


Window = list[Value | None]  # the unfinished words of a sum, lowest first; None is zero


def row(
    block: Block, window: Window, held: Sequence[Value], word: Value, carry: Value | None
) -> Window:
    """window + held * word + carry, which is a word longer than the window."""
    result: Window = []
    for addend, factor in zip(window, held, strict=True):
        low, carry = block.multiply_add(factor, word, [v for v in (addend, carry) if v])
        result.append(low)
    return [*result, carry]


def write(block: Block, to: Number, words: Window) -> None:
    for k, word in enumerate(words):
        block.write(to[k], word or block.constant(0))


def product_strip(
    block: Block, t: Number, held: Sequence[Value], x: Number, words: int, accumulates: bool
) -> None:
    """t = held * x, plus the first `words` words of t if it accumulates."""
    window: Window = [None] * len(held)
    for j in range(words):
        addend = block.read(t[j]) if accumulates else None
        low, *window = row(block, window, held, block.read(x[j]), addend)
        write(block, t.above(j), [low])
    write(block, t.above(words), window)


def square_strip(
    block: Block, t: Number, x: Number, words: int, held: range, doubling: Carry | None
) -> Carry | None:
    """Adds the terms of x^2 whose lower word is one of `held`, and returns the doubling's carry.

    x^2 is the sum of x[j] W^j (2 (x mod W^j) + x[j] W^j). The words of 2x stand in for those of
    2 (x mod W^j), but for its top bit, which is that of x[j - 1] and adds x[j] to column 2j."""
    window: Window = []
    doubled: list[Value] = []
    previous = block.read(x[held.start - 1]) if held.start else None
    for j in range(held.start, words):
        word, column = block.read(x[j]), t.above(held.start + j)
        addend = block.read(column[0]) if held.start else None
        if j in held:
            top = block.op("and", word, Shifted(previous, "asr #31")) if previous else None
            low, *window = row(block, [*window, top], [*doubled, word], word, addend)
            if j + 1 < words:
                twice, doubling = block.add(word, word, doubling)
                doubled.append(twice)
            previous = word
        else:
            low, *window = row(block, window, doubled, word, addend)
        write(block, column, [low])
    write(block, t.above(held.start + words), window)
    return doubling


def _quotient(
    block: Block, t: Number, f: Sequence[Value], width: int
) -> tuple[list[Value], Window]:
    """The strip's words of the quotient, which are the low columns of the sum as each is finished,
    and the carries that their triangle of products leaves in the next column."""
    columns = [block.read(t[k]) for k in range(width)]
    carries: Window = []
    for i in range(width - 1):
        carry = block.constant(0)
        for k in range(i + 1, width):
            columns[k], carry = block.long("umaal", columns[k], carry, columns[i], f[k - i - 1])
        carries.append(carry)
    return columns, carries


def reduction_strip(
    block: Block, to: Number, t: Number, friendly: Sequence[Place], width: int
) -> Window:
    """`width` steps of the reduction, on the lowest words of t. The low n - width + 1 words of the
    result go to `to`. The rest are returned, and t's own words have yet to be added to them."""
    f = [block.read(place) for place in friendly]
    quotient, carries = _quotient(block, t, f, width)
    window: Window = [None]
    for j, carry in enumerate(carries):  # the other half of the triangle's square
        window = row(block, window, quotient[-1 - j :], f[j], carry)
    for j in range(width - 1, len(f)):
        low, *window = row(block, window, quotient, f[j], block.read(t[j + 1]))
        write(block, to.above(j + 1 - width), [low])
    return window


def add_window(
    block: Block, to: Number, window: Window, addends: Sequence[Value], carry: Carry | None
) -> Carry:
    for k, (word, addend) in enumerate(zip(window, addends, strict=True)):
        total, carry = block.add(word or block.constant(0), addend, carry)
        block.write(to[k], total)
    assert carry
    return carry
