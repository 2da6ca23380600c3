"""Long numbers as rows of bytes, lowest first.

A row's bytes are computed when they are first asked for, a group at a time. So a sum of sums runs
through memory once, with each chain's carry saved between its groups."""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import overload

from asmgen.avr.block import ZERO, Block, Byte, Carry

GROUP = 4
Number = Sequence[Byte]


class Row(Sequence[Byte]):
    def __init__(self, size: int, byte: Callable[[int], Byte]) -> None:
        self._size, self._byte = size, functools.cache(byte)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Byte]:
        return map(self._byte, range(self._size))

    @overload
    def __getitem__(self, at: int) -> Byte: ...
    @overload
    def __getitem__(self, at: slice) -> "Row": ...
    def __getitem__(self, at: int | slice) -> "Byte | Row":
        if isinstance(at, int):
            return self._byte(range(self._size)[at])
        places = range(self._size)[at]
        return Row(len(places), lambda k: self._byte(places[k]))


def joined(low: Number, high: Number) -> Row:
    return Row(len(low) + len(high), lambda k: low[k] if k < len(low) else high[k - len(low)])


class Sum(Row):
    """x + y + carry, or x - y - carry, in as many bytes as the longer has."""

    def __init__(
        self, block: Block, x: Number, y: Number, carry: Carry | None = None, minus: bool = False
    ) -> None:
        super().__init__(max(len(x), len(y)), self._compute)
        self._block, self._operands, self._carry = block, (x, y), carry
        self._minus, self._step = minus, block.subtract if minus else block.add
        self._done: list[Byte] = []

    def _compute(self, at: int) -> Byte:
        while at >= len(self._done):
            group = range(len(self._done), min(len(self._done) + GROUP, len(self)))
            xs, ys = ([n[k] if k < len(n) else ZERO for k in group] for n in self._operands)
            for x, y in zip(xs, ys, strict=True):
                if not self._carry and (y is ZERO or (x is ZERO and not self._minus)):
                    self._done.append(x if y is ZERO else y)
                else:
                    self._done.append(self._step(x, y, self._carry))
                    self._carry = self._block.carry
        return self._done[at]

    @property
    def carry(self) -> Carry:
        self._compute(len(self) - 1)
        assert self._carry
        return self._carry


def each(block: Block, mnemonic: str, x: Number, mask: Byte) -> Row:
    return Row(len(x), lambda k: block.op(mnemonic, x[k], mask))


def distance(block: Block, x: Number, y: Number) -> tuple[Row, Byte]:
    """|x - y|, and a mask that is set if x < y."""
    difference = Sum(block, x, y, minus=True)
    sign = block.mask(difference.carry)
    return Sum(block, each(block, "eor", difference, sign), [sign] * len(x), minus=True), sign


def selected(block: Block, mask: Byte, x: Number, y: Number) -> Row:
    """x, or y if the mask is set."""
    return Row(
        len(x), lambda k: block.op("eor", x[k], block.op("and", block.op("eor", y[k], x[k]), mask))
    )


def plus_multiple(block: Block, x: Number, y: Number, factor: Byte) -> Row:
    """x + factor y, which must fit the longer of x and y with a byte more. The products of y's even
    bytes lie side by side, and so do those of its odd ones."""
    product = functools.cache(lambda k: block.multiply(y[k], factor))
    even = Row(len(y), lambda k: product(k & ~1)[k % 2])
    odd = Row(len(y), lambda k: product(k | 1)[k % 2])
    assert len(y) % 2 == 0
    return Sum(block, Sum(block, x, joined(even, [ZERO])), joined([ZERO], odd))
