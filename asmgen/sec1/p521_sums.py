"""Sums modulo p = 2^521 - 1, of numbers below 2^523 in 17 words.

Each starts with the top words. They tell what multiple of p will bring the result into range, and
that multiple is a small change to the top word and a small carry into the lowest. So one pass does.
"""

from asmgen.bignum.words import Words
from asmgen.m4 import Block, Carry, Shifted, Value
from asmgen.sec1.p521_products import TOP, TOP_BITS

TOP_LIMIT = (4 << TOP_BITS) - 1


def _store_top(block: Block, out: Value, *parts: Value) -> None:
    total, *others = parts
    for part in others:
        total = block.op("add", total, part)
    block.store(out, 4 * TOP, total)


def add(block: Block, out: Value, a: Words, b: Words) -> None:
    """The top word ends at most 2^9."""
    top, one = block.op("add", a(TOP), b(TOP)), block.constant(1)
    carry = block.op("lsr", top, TOP_BITS)
    top = block.op("ubfx", top, 0, TOP_BITS)
    for k in range(TOP):
        word, carry = block.long("umaal", a(k), carry, b(k), one)
        block.store(out, 4 * k, word)
    _store_top(block, out, top, carry)


def subtract(block: Block, out: Value, a: Words, b: Words) -> None:
    """a + j 2^521 - (b + j), for the largest j that keeps the top word below 2^11. It is then at
    least 3 2^9, and the words below it borrow at most 2."""
    top, zero = block.op("sub", a(TOP), b(TOP)), block.constant(0)
    carry = block.op("lsr", block.op("sub", block.constant(TOP_LIMIT), top), TOP_BITS)
    top = block.op("add", top, Shifted(carry, f"lsl #{TOP_BITS}"))
    borrow: Carry | None = None
    for k in range(TOP):
        minuend = a(k)
        word, carry = block.long("umaal", b(k), carry, zero, zero)
        word, borrow = block.subtract(minuend, word, borrow)
        block.store(out, 4 * k, word)
    block.store(out, 4 * TOP, block.subtract(top, carry, borrow)[0])


def combine(block: Block, out: Value, f: Value, a: Words, g: Value, b: Words) -> None:
    """f a - g b + p. On the low 16 words, -b is ~b + 1 - 2^512. What that and the top words leave
    for the bottom is signed, and its sign words take the place of zero addends."""
    top = block.op("mls", g, block.op("add", b(TOP), 1), block.op("mul", f, a(TOP)))
    bottom = block.op("add", block.op("sub", g, 1), Shifted(top, f"asr #{TOP_BITS}"))
    top = block.op("add", block.op("ubfx", top, 0, TOP_BITS), 1 << TOP_BITS)
    top = block.op("add", top, Shifted(bottom, "asr #31"))
    from_a, from_b = block.constant(0), block.constant(0)
    for k in range(TOP):
        x, y = a(k), b(k)
        word = block.op("asr", bottom, 31) if k else bottom
        word, from_a = block.long("umaal", word, from_a, x, f)
        word, from_b = block.long("umaal", word, from_b, block.op("mvn", y), g)
        block.store(out, 4 * k, word)
    _store_top(block, out, top, from_a, from_b)
