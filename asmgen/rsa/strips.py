"""A strip multiplies a few words, held in registers, by a long number, one row for each word.

A row of k products also fetches a word of the long number, and loads and stores a word of the sum.
Those take three cycles if both incoming words can be loaded before the store, which needs 2k + 3 of
the 14 registers, or if one of them comes from an FPU. Otherwise they take four. So a strip is five
words wide, or six where that pays.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from asmgen.bignum.products import Columns
from asmgen.m4 import Block, Carry, Place, Value


@dataclass(frozen=True)
class Number:
    """Words in memory, lowest first, at an offset from a register that the block leaves alone."""

    register: str
    offset: int

    def __getitem__(self, word: int) -> Place:
        return Place(self.register, self.offset + 4 * word)

    def above(self, words: int) -> "Number":
        return Number(self.register, self.offset + 4 * words)


class Sum(Columns):
    """One that lies in memory between its strips. The first `stored` words are there already. A row
    reads its lowest column from there, and writes it to its `place`."""

    def __init__(self, block: Block, t: Number, stored: int = 0) -> None:
        super().__init__(block, 0)
        self.t, self.stored = t, stored
        self.place: Callable[[int], Place] = t.__getitem__

    def row(self, first: int, held: Sequence[Value], word: Value, fresh: int = -1) -> None:
        if first < self.stored:
            self.add([self.block.read(self.t[first])], first)
        super().row(first, held, word)
        self.block.write(self.place(first), self.take(first))

    def open_words(self) -> dict[int, Value]:
        """Takes what the last row left, by column."""
        return {column: self.take(column) for column, bag in sorted(self.bags.items()) if bag}

    def end_strip(self) -> None:
        for column, word in self.open_words().items():
            self.block.write(self.place(column), word)
            self.stored = column + 1


def reduction_strip(total: Sum, to: Number, friendly: Sequence[Place], width: int) -> list[Value]:
    """`width` steps of the reduction. The low n - width + 1 words of the result go to `to`. The
    rest are returned, and the sum's upper words have yet to be added to them.

    The strip's words of the quotient are the low columns of the sum, as a triangle of products
    finishes each. The other half of that triangle's square comes next, and then whole rows."""
    block, t = total.block, total.t
    f, quotient = [block.read(place) for place in friendly], []
    total.place = lambda column: to[column - width]
    total.add(block.read(t[k]) for k in range(width))
    for i in range(width):
        quotient.append(total.take(i))
        Columns.row(total, i + 1, f[: width - 1 - i], quotient[i])
    for j in range(width - 1):
        Columns.row(total, width, quotient[-1 - j :], f[j])
    for j in range(width - 1, len(f)):
        total.row(j + 1, quotient, f[j])
    return list(total.open_words().values())


def add_window(
    block: Block, to: Number, window: Sequence[Value], addends: Sequence[Value], carry: Carry | None
) -> Carry:
    for k, (word, addend) in enumerate(zip(window, addends, strict=True)):
        total, carry = block.add(word, addend, carry)
        block.write(to[k], total)
    assert carry
    return carry
