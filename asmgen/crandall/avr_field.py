"""The field's routines on the AVR. Each is one block, which reads Y and Z and then writes X."""

import functools
from collections.abc import Callable

from asmgen.avr import products, rows
from asmgen.avr.block import ZERO, Block, Byte, bytes_at, size_of
from asmgen.avr.rows import Number, Sum, joined
from asmgen.avr.text import Workspace
from asmgen.crandall.curves import Curve

LAST = 4  # the lowest bytes of a result, which may be ready only after the others


class Field:
    def __init__(self, curve: Curve, workspace: Workspace) -> None:
        self.size, self.wrap, self.workspace = 4 * curve.words, curve.wrap, workspace

    def _lines(self, compute: Callable[[Block, Number, Number], Number]) -> list[str]:
        """`compute` must use up its operands, since the result may lie over one of them."""
        block = Block()
        result = compute(block, bytes_at("Y", self.size), bytes_at("Z", self.size))
        block.repoint("Z", "pop r31", "pop r30")
        for k in (*range(LAST, self.size), *range(LAST)):
            block.store(f"Z+{k}", result[k])
        return ["push r26", "push r27", *self.workspace.lines(block), "ret"]

    def _wrapped(self, block: Block, x: Number, excess: Number, most: int, minus: bool) -> Number:
        """x plus or minus an excess of at most that. If it wraps round, it ends within `most` of
        where it wrapped, and so the correction touches only its lowest bytes."""
        total, touched = Sum(block, x, excess, minus=minus), size_of(most + self.wrap)
        again = functools.cache(
            lambda: Sum(block, total[:touched], self._if(block, total), minus=minus)
        )
        return joined(rows.Row(touched, lambda k: again()[k]), total[touched:])

    def _if(self, block: Block, total: Sum) -> list[Byte]:
        """What the sum's carry is worth."""
        mask = block.mask(total.carry)
        return [block.op("and", byte, mask) for byte in block.constants(self.wrap)]

    def _short(self, block: Block, x: Number, most: int) -> Number:
        """Of a number whose bytes beyond an element's hold at most that."""
        x = list(x)
        excess = products.by_columns(block, x[self.size :], block.constants(self.wrap))
        most *= self.wrap
        return self._wrapped(block, x[: self.size], excess[: size_of(most)], most, minus=False)

    def _long(self, block: Block, x: Number) -> Number:
        low, high = x[: self.size], x[self.size :]
        times_256, factor = divmod(self.wrap, 256)
        for _ in range(times_256):
            low = Sum(
                block, joined(low, [ZERO, ZERO][: self.size + 2 - len(low)]), joined([ZERO], high)
            )
        folded = rows.plus_multiple(block, low, high, block.constant(factor))
        return self._short(block, folded, self.wrap)

    def multiply(self) -> list[str]:
        return self._lines(lambda block, x, y: self._long(block, products.product(block, x, y)))

    def square(self) -> list[str]:
        return self._lines(lambda block, x, _: self._long(block, products.square(block, x)))

    def scale(self, factor: int) -> list[str]:
        def scaled(block: Block, x: Number, _: Number) -> Number:
            return self._short(
                block, products.by_columns(block, x, block.constants(factor)), factor
            )

        return self._lines(scaled)

    def add(self, minus: bool = False) -> list[str]:
        def total(block: Block, x: Number, y: Number) -> Number:
            plain = Sum(block, x, y, minus=minus)
            return self._wrapped(block, plain, self._if(block, plain), self.wrap, minus)

        return self._lines(total)

    def select(self, mask: str) -> list[str]:
        block, size = Block(), self.size
        chosen = rows.selected(block, Byte(mask), bytes_at("Z", size), bytes_at("Y", size))
        block.store_all("X+", chosen)
        return [*self.workspace.lines(block, range(3, 26)), "ret"]
