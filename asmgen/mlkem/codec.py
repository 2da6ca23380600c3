"""Coefficients to bytes and back. Any halfword may be encoded: no reduction need come first."""

import functools

from asmgen.lattice import packing
from asmgen.m4 import Function, Shifted
from asmgen.m4.loop import function
from asmgen.mlkem.ring import N, Q

POLY, BYTES = "r0", "r1"
HALFWORDS = range(-(1 << 15), 1 << 15)

# The fraction of x / q is x RECIPROCAL mod 2^32, nearly. Half a step more keeps it from wrapping.
RECIPROCAL, HALF_STEP = round(2**32 / Q), 2**31 // Q
FRACTION_BITS = 26
FINE_RECIPROCAL = round(2 ** (FRACTION_BITS + 16) / Q)


def encode(name: str) -> Function:
    assert all((x * RECIPROCAL + HALF_STEP) % 2**32 * Q >> 32 == x % Q for x in HALFWORDS)
    loop, count = packing.loop_over(N, 2, 12)
    reciprocal, half_step, q = map(loop.pinned, (RECIPROCAL, HALF_STEP, Q))
    packer = packing.Packer(loop, BYTES, 12)
    for first in range(0, count, 4):
        for x in [loop.halfword(POLY, first + k) for k in range(4)]:
            packer.add(loop.high_word(loop.op("mla", x, reciprocal, half_step), q))
    return function(name, f"void {name}(const poly *f, uint8_t bytes[384])", [loop])


def decode(name: str) -> Function:
    loop, count = packing.loop_over(N, 2, 12)
    fields = packing.fields(loop, BYTES, 12, count)
    for k, low in enumerate(fields):
        loop.set_word(POLY, k, loop.op("orr", low, Shifted(next(fields), "lsl #16")))
    return function(name, f"void {name}(poly *f, const uint8_t bytes[384])\n  below 4096", [loop])


@functools.cache
def _rounding(bits: int) -> int:
    half = 1 << FRACTION_BITS - bits - 1
    for x in HALFWORDS:
        ours = (FINE_RECIPROCAL * x >> 16) + half >> FRACTION_BITS - bits
        assert ours % 2**bits == (((x % Q) << bits) + Q // 2) // Q % 2**bits
    return half


def compress(name: str, bits: int) -> Function:
    """Each word of the output is stored after those of f that it covers have been used."""
    loop, count = packing.loop_over(N, 2, bits)
    reciprocal, rounding = map(loop.pinned, (FINE_RECIPROCAL, _rounding(bits)))
    packer = packing.Packer(loop, BYTES, bits)
    for pair in (loop.word(POLY, k) for k in range(count // 2)):
        for half in "bt":
            fraction = loop.op(f"smlaw{half}", reciprocal, pair, rounding)
            packer.add(loop.op("ubfx", fraction, FRACTION_BITS - bits, bits))
    contract = f"void {name}(const poly *f, uint8_t bytes[{32 * bits}])\n  bytes may be f"
    return function(name, contract, [loop])


def decompress(name: str, bits: int, operator: str) -> Function:
    """`operator` is =, += or -=."""
    loop, count = packing.loop_over(N, 2, bits)
    scale, rounding = map(loop.pinned, (Q << 16 - bits, 1 << 15))
    tops = (loop.op("mla", y, scale, rounding) for y in packing.fields(loop, BYTES, bits, count))
    for k, low in enumerate(tops):
        pair = loop.op("pkhtb", next(tops), Shifted(low, "asr #16"))
        if operator != "=":
            pair = loop.op("sadd16" if operator == "+=" else "ssub16", loop.word(POLY, k), pair)
        loop.set_word(POLY, k, pair)
    contract = (
        f"void {name}(poly *f, const uint8_t bytes[{32 * bits}])\n  f {operator} them, each below q"
    )
    return function(name, contract, [loop])
