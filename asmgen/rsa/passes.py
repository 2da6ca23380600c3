"""Products, squares and reductions of the numbers in one stack frame.

An unrolled pass reaches everything from SP, and so has all 14 registers. A looped pass is a fifth
of the size or less, and gives up one register for a pointer that moves along the sum.
"""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from asmgen.bignum.products import spans, split_evenly
from asmgen.m4 import REGISTERS, Block, Carry, Place, compile_block, spare
from asmgen.rsa import strips
from asmgen.rsa.strips import Number

NARROW, WIDE = 5, 6  # words in a strip
CURSOR = "r11"  # SP, plus the bytes that a looped pass has moved on
VARIABLES = ("factor", "squarings", "result", "cursor", "carry", "y")
SPILL_BYTES = 16


@dataclass(frozen=True)
class Frame:
    """From SP up: spills, the variables, x, the sum t, and f. The top of f may be spare words
    instead, whose slots are just where it would lie."""

    words: int  # of the modulus
    spare_words: int = 0

    def variable(self, name: str) -> Place:
        return Place("sp", SPILL_BYTES + 4 * VARIABLES.index(name))

    @property
    def x(self) -> Number:
        return Number("sp", SPILL_BYTES + 4 * len(VARIABLES))

    @property
    def t(self) -> Number:
        return self.x.above(self.words + 1)

    @property
    def f(self) -> Number:
        return self.t.above(2 * self.words + 2)

    @property
    def plain_words(self) -> int:
        """Of f."""
        return self.words - self.spare_words

    @property
    def friendly(self) -> list[Place]:
        plain = [self.f[k] for k in range(self.plain_words)]
        return plain + [spare.word(k) for k in range(self.spare_words)]

    @property
    def size(self) -> int:
        return self.f.above(self.plain_words).offset


def compiled(block: Block, registers: Sequence[str] = REGISTERS) -> list[str]:
    code = compile_block(block, registers)
    assert code.frame <= SPILL_BYTES
    return list(code.lines)


def _even_widths(words: int, widest: int = WIDE) -> list[int]:
    return split_evenly(words, widest)[::-1]


@functools.cache
def _square_widths(words: int, is_first: bool = True) -> tuple[int, tuple[int, ...]]:
    """The fewest cycles of loads and stores in a square, and the widths that take them. Each strip
    has as many rows as there are words left, and the first has no sum to load."""
    if words <= WIDE:
        return 3 * words, (words,)
    choices = []
    for width in NARROW, WIDE:
        rest, widths = _square_widths(words - width, False)
        stalls = words - width if width == WIDE and not is_first else 0
        choices.append((3 * words + stalls + rest, (width, *widths)))
    return min(choices)


def square(frame: Frame) -> list[str]:
    """t = x^2."""
    total = strips.Sum(block := Block(), frame.t)
    widths = _square_widths(frame.words + 1)[1]
    total.square(lambda k: block.read(frame.x[k]), widths, after_tile=total.end_strip)
    return compiled(block)


def _product_strip(block: Block, frame: Frame, held: range, accumulates: bool) -> None:
    block.comment(f"words {held.start} to {held.stop - 1} of y")
    y = block.read(frame.variable("factor"))
    words = [block.load(y, 4 * k) for k in held]
    t = frame.t.above(held.start)
    strips.product_strip(block, t, words, frame.x, frame.words + 1, accumulates)


def product(frame: Frame) -> list[str]:
    """t = x y, for the y that the variable `factor` points to."""
    block = Block()
    for held in spans(_even_widths(frame.words + 1)):
        _product_strip(block, frame, held, accumulates=held.start > 0)
    return compiled(block)


def _reduction_strip(block: Block, frame: Frame, steps: range, carry: Carry | None) -> Carry:
    block.comment(f"steps {steps.start} to {steps.stop - 1} of the reduction")
    n, width, t = frame.words, len(steps), frame.t.above(steps.start)
    addends = [block.read(t[n + 1 + k]) for k in range(width)]
    to = t.above(width)
    if steps.stop == n + 2:
        addends[-1], to = block.constant(0), frame.x
    window = strips.reduction_strip(block, to, t, frame.friendly, width)
    return strips.add_window(block, to.above(n + 1 - width), window, addends, carry)


def reduction(frame: Frame) -> list[str]:
    """x = t / R mod m. Each strip's carry waits in the flag for the end of the next. A wide strip
    stalls in each row if f comes from memory, and then only the shortest numbers gain by them."""
    block, carry = Block(), None
    widest = WIDE if frame.spare_words or frame.words < 4 * NARROW else NARROW
    for steps in spans(_even_widths(frame.words + 2, widest)):
        carry = _reduction_strip(block, frame, steps, carry)
    return compiled(block)


def _loop(strip: Block, turns: int) -> list[str]:
    return [
        f"mov.w {CURSOR}, sp",
        "8:",
        *compiled(strip, [register for register in REGISTERS if register != CURSOR]),
        f"add.w {CURSOR}, {CURSOR}, #{4 * NARROW}",
        f"addw r0, sp, #{4 * NARROW * turns}",
        f"cmp.w {CURSOR}, r0",
        "bne.w 8b",
    ]


def looped_product(frame: Frame) -> list[str]:
    """As `product`. The words that do not fill a strip come first, and start the sum."""
    turns, first = divmod(frame.words, NARROW)
    first += 1
    start, cursor = Block(), frame.variable("cursor")
    start.write(cursor, start.op("add", start.read(frame.variable("factor")), 4 * first))
    _product_strip(start, frame, range(first), accumulates=False)

    strip = Block()
    y = strip.read(cursor)
    held = [strip.load(y, 4 * k) for k in range(NARROW)]
    strip.write(cursor, strip.op("add", y, 4 * NARROW))
    t = Number(CURSOR, frame.t.offset).above(first)
    strips.product_strip(strip, t, held, frame.x, frame.words + 1, accumulates=True)
    return compiled(start) + _loop(strip, turns)


def looped_reduction(frame: Frame) -> list[str]:
    """As `reduction`, with the carry in a variable. The last strip is apart, as it writes x."""
    n, saved = frame.words, frame.variable("carry")
    turns = (n + 1) // NARROW

    def restored(block: Block) -> Carry:
        return block.subtract(block.read(saved), 1)[1]

    start = Block()
    start.write(saved, start.constant(0))

    strip, t = Block(), Number(CURSOR, frame.t.offset)
    window = strips.reduction_strip(strip, t.above(NARROW), t, frame.friendly, NARROW)
    addends = [strip.read(t[n + 1 + k]) for k in range(NARROW)]
    carry = strips.add_window(strip, t.above(n + 1), window, addends, restored(strip))
    strip.write(saved, strip.with_carry("adc", strip.constant(0), 0, carry=carry)[0])

    last = Block()
    _reduction_strip(last, frame, range(NARROW * turns, n + 2), restored(last))
    return compiled(start) + _loop(strip, turns) + compiled(last)
