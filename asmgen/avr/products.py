"""Products and squares: by columns, and above that by subtractive, refined Karatsuba."""

import functools
from collections.abc import Callable, Sequence

from asmgen.avr.block import ZERO, Block, Byte, Carry, size_of
from asmgen.avr.rows import Number, Row, Sum, distance, each, joined

LONGEST_BY_ROWS = 8
LONGEST_BY_COLUMNS = 12  # bytes of a factor
LONGEST_SQUARE_BY_COLUMNS = 16


class Columns:
    """The running sum of product scanning. Its bound says how far a carry can go."""

    def __init__(self, block: Block) -> None:
        self._block, self._most = block, 0
        self.bytes: list[Byte] = []

    def add(self, term: Sequence[Byte], most: int) -> None:
        self._most += most
        carry, total = None, []
        for k in range(size_of(self._most)):
            x, y = (part[k] if k < len(part) else ZERO for part in (self.bytes, term))
            if carry or (x is not ZERO and y is not ZERO):
                total.append(self._block.add(x, y, carry))
                carry = self._block.carry
            else:
                total.append(y if x is ZERO else x)
        self.bytes = total

    def add_product(self, x: Byte, y: Byte) -> None:
        if ZERO not in (x, y):
            self.add(self._block.multiply(x, y), (x.constant or 255) * (y.constant or 255))

    def add_column(self, x: Number, y: Number, column: int) -> None:
        """Every other column goes the other way, to start with the bytes that were just used."""
        rows = [k for k in range(len(x)) if 0 <= column - k < len(y)]
        for k in rows[:: 1 if column % 2 else -1]:
            self.add_product(x[k], y[column - k])

    def take(self, left: int | None = None) -> Byte:
        """The lowest byte. The whole result may be known to end within `left` bytes after it."""
        lowest, *self.bytes = self.bytes or [ZERO]
        self._most >>= 8
        self.bytes = self.bytes[:left]
        return lowest


def by_columns(block: Block, x: Number, y: Number) -> list[Byte]:
    columns, size, x, y = Columns(block), len(x) + len(y), list(x), list(y)
    product = []
    for column in range(size):
        columns.add_column(x, y, column)
        product.append(columns.take(size - 1 - column))
    return product


def _plus_row(block: Block, total: list[Byte], factor: Byte, y: Number) -> list[Byte]:
    """total + factor y, for a y of even length and a total that is as long, or empty.

    The products of y's even bytes lie side by side, and so do those of its odd ones. So each half
    is added in one chain of carries. That takes fewer instructions than columns, but more
    registers."""
    for parity in (1, 0) if total else (0, 1):
        tiles = [byte for other in y[parity::2] for byte in block.multiply(factor, other)]
        total = list(Sum(block, total, [*[ZERO] * parity, *tiles])) if total else tiles
    return total


def by_rows(block: Block, x: Number, y: Number, addend: Number = ()) -> list[Byte]:
    y, total, done = list(y), list(addend), []
    for factor in x:
        lowest, *total = _plus_row(block, total, factor, y)
        done.append(lowest)
    return done + total


def _square_by_columns(block: Block, x: Number) -> list[Byte]:
    """Each pair of columns of the cross products is doubled as it ends, and gains its square."""
    cross, x, square, carried = Columns(block), list(x), list[Byte](), ZERO
    for k, byte in enumerate(x):
        pair = []
        for column in 2 * k, 2 * k + 1:
            rows = [i for i in range(len(x)) if i < column - i < len(x)]
            for i in rows[:: 1 if column % 2 else -1]:
                cross.add_product(x[i], x[column - i])
            pair.append(cross.take())
        if k < len(x) - 1:
            pair.append(ZERO)
        doubled = list(Sum(block, pair, pair))
        own = Sum(block, block.multiply(byte, byte), [carried])  # at most 0xFE01 + 2
        low, high, *rest = Sum(block, doubled, list(own))
        square += low, high
        carried = rest[0] if rest else ZERO
    return square


def _combined(block: Block, low: Number, upper: Number, middle: Number, sign: Byte | None) -> Row:
    """With B half the length: (1 + B) (low's lower half + B upper) + B middle. The middle term is
    subtracted if the sign's mask is set, or if there is no sign."""
    half = len(low) // 2
    both = Sum(block, joined(low[:half], upper[half:]), joined(upper[:half], upper[:half]))
    if sign:
        centre = Sum(block, both, each(block, "eor", middle, sign), Carry(None, sign))
    else:
        centre = Sum(block, both, middle, minus=True)

    def overflow() -> list[Byte]:
        """From -1 to 2, and its sign."""
        if not sign:
            lost = block.mask(centre.carry)
            return list(Sum(block, [lost, lost], [], both.carry))
        first, second = both.carry, centre.carry
        return list(Sum(block, list(Sum(block, [sign, sign], [], second)), [], first))

    extended = _on_demand(overflow, half)
    return joined(joined(low[:half], centre), Sum(block, upper[half:], extended))


def _on_demand(make: Callable[[], list[Byte]], size: int) -> Row:
    made = functools.cache(make)
    return Row(size, lambda k: made()[min(k, 1)])


def _outer_product(block: Block, x: Number, y: Number, addend: Number = ()) -> list[Byte]:
    if len(x) <= LONGEST_BY_ROWS:
        return by_rows(block, x, y, addend)
    return list(Sum(block, product(block, x, y), addend))


def product(block: Block, x: Number, y: Number) -> Number:
    """Of equal lengths. x and y are used up when it returns, though the last sums are not made."""
    if len(x) <= LONGEST_BY_COLUMNS:
        return by_columns(block, x, y)
    half = len(x) // 2
    low = _outer_product(block, x[:half], y[:half])
    upper = _outer_product(block, x[half:], y[half:], low[half:])
    dx, x_sign = distance(block, x[:half], x[half:])
    first = list(dx)
    dy, y_sign = distance(block, y[half:], y[:half])
    second = list(dy)
    sign = block.op("eor", x_sign, y_sign)
    return _combined(block, low, upper, product(block, first, second), sign)


def square(block: Block, x: Number) -> Number:
    if len(x) <= LONGEST_SQUARE_BY_COLUMNS:
        return _square_by_columns(block, x)
    half = len(x) // 2
    low = list(square(block, x[:half]))
    upper = list(Sum(block, square(block, x[half:]), low[half:]))
    difference = list(distance(block, x[:half], x[half:])[0])
    return _combined(block, low, upper, square(block, difference), None)


def montgomery(
    block: Block, t: Number, m: Number, inverse: Byte, places: Sequence[str]
) -> tuple[list[Byte], Number]:
    """The q for which R divides t + q m, and that quotient, which is at most m. All have the same
    length, and inverse m = -1 modulo 256. q is stored to `places`.

    Half of each level's work is a plain product, for which Karatsuba's method serves: this is the
    hybrid reduction of Seo et al."""
    half, quotient = len(t) // 2, list[Byte]()
    if len(t) <= LONGEST_BY_ROWS:
        total = list(t)
        for place in places:
            digit, _ = block.multiply(total[0], inverse)
            quotient.append(block.park(place, digit))
            _, *total = _plus_row(block, total, digit, m)
        return quotient, total
    total = list(t)
    for own in places[:half], places[half:]:
        q, high = montgomery(block, total[:half], m[:half], inverse, own)
        if half <= LONGEST_BY_ROWS:
            total = list(Sum(block, by_rows(block, q, m[half:], high), total[half:]))
        else:
            addend = list(Sum(block, [*high, ZERO], total[half:]))
            total = list(Sum(block, product(block, q, m[half:]), addend))
        quotient += q
    return quotient, total
