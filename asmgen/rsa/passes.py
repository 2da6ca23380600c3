"""Unrolled products, squares and reductions. All is in the frame, so they have 14 registers."""

import functools
from dataclasses import dataclass

from asmgen.bignum import rows
from asmgen.bignum.products import spans, split_evenly
from asmgen.m4 import Block, Place, compile_block, spare
from asmgen.rsa import strips
from asmgen.rsa.strips import Number

NARROW, WIDE = 5, 6  # words in a strip
UNROLLED_PRODUCT = 32  # the most words for which flash has room
VARIABLES = ("factor", "squarings", "result")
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
        return self.t.above(2 * self.words + 3)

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


def compiled(block: Block) -> list[str]:
    code = compile_block(block)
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


def _looped_product(frame: Frame) -> list[str]:
    """y lies where each strip's top words will go, with one zero to fill the last strip."""
    t, words = frame.t, frame.words + 1
    assert (words + 1) % NARROW == 0
    run = rows.Rows(frame.x.offset, words)
    return [
        *rows.clear(t.offset, words),
        f"ldr.w r1, [sp, #{frame.variable('factor').offset}]",
        f"str.w r4, [sp, #{t[2 * words].offset}]",
        *rows.copy(t[words], Place("r1", 0), words),
        f"addw {rows.CURSOR}, sp, #{t.offset}",
        "8:",
        *(*run.hold_top(), *run.start(0), *run.rows(1), *run.store_top()),
        *run.advance(t.above(words + 1).offset),
        "bne.w 8b",
    ]


def product(frame: Frame) -> list[str]:
    """t = x y, for the y that the variable `factor` points to."""
    if frame.words > UNROLLED_PRODUCT:
        return _looped_product(frame)
    total = strips.Sum(block := Block(), frame.t)
    for span in spans(_even_widths(frame.words + 1)):
        block.comment(f"words {span.start} to {span.stop - 1} of y")
        y = block.read(frame.variable("factor"))
        held = [block.load(y, 4 * k) for k in span]
        for j in range(frame.words + 1):
            total.row(span.start + j, held, block.read(frame.x[j]))
        total.end_strip()
    return compiled(block)


def reduction(frame: Frame) -> list[str]:
    """x = t / R mod m. Each strip leaves the sum in x, and its carry in the flag for the next.

    A wide strip stalls in each row that loads from both f and the sum, and then only the shortest
    numbers gain by them. Their first strip loads no sum: the later ones have room for its words."""
    block, carry, n = Block(), None, frame.words
    stalls = not frame.spare_words and n < 4 * NARROW
    for steps in spans(_even_widths(n + 2, WIDE if frame.spare_words or stalls else NARROW)):
        block.comment(f"steps {steps.start} to {steps.stop - 1} of the reduction")
        t, width = frame.t.above(steps.start), len(steps)
        total = strips.Sum(block, frame.x if steps.start else t, n + 1)
        if stalls and steps.start:
            total.add((block.read(t[k]) for k in range(1, min(width, n - steps.start) + 1)), 1)
        elif stalls:
            total.stored = width + 1
        addends = [block.read(t[n + 1 + k]) for k in range(width)]
        if steps.stop == n + 2:
            addends[-1] = block.constant(0)
        window = strips.reduction_strip(total, frame.x, frame.friendly, width)
        carry = strips.add_window(block, frame.x.above(n + 1 - width), window, addends, carry)
    return compiled(block)
