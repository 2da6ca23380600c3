"""Messages into coefficients and out again. A turn takes one word of the message."""

from collections.abc import Callable

from asmgen.m4 import Function, Value
from asmgen.rlwe.loop import Loop, function
from asmgen.rlwe.parameters import Ring


def add_message(ring: Ring) -> Function:
    loop = Loop(ring.n // 32, {"r0": 64, "r1": 4})
    half, lowest = loop.pinned(ring.q // 2), loop.pinned(0x00010001)
    message = loop.word("r1", 0)
    odd = loop.shift("lsr", message, 1)
    loop.comment("each even bit in the bottom half, with the next one above it in the top half")
    spread = (
        loop.op("pkhbt {0}, {1}, {2}, lsl #16", message, odd),
        loop.op("pkhtb {0}, {1}, {2}, asr #16", odd, message),
    )
    for k in range(16):
        shift = f", lsr #{2 * (k % 8)}" if k % 8 else ""
        bits = loop.op(f"and.w {{0}}, {lowest}, {{1}}{shift}", spread[k // 8])
        addends = loop.op(f"mul {{0}}, {{1}}, {half}", bits)
        loop.set_word("r0", k, loop.op("sadd16 {0}, {1}, {2}", loop.word("r0", k), addends))
    contract = "void rlwe_add_message(rlwe_poly *x, const uint8_t *message)"
    return function("rlwe_add_message", contract, [loop])


def _reciprocal(ring: Ring, numerator: int, largest: int) -> int:
    """SMMULR by this rounds x * numerator / q, which is at least 1 / 2q from a tie, exactly."""
    assert largest * 2 * ring.q < 1 << 33
    return round((numerator << 32) / ring.q)


def _gather(loop: Loop, bit: Callable[[int], Value]) -> None:
    """Writes the lowest bits of 32 values to r0."""
    word = bit(0)
    for k in range(1, 32):
        word = loop.op(f"bfi {{0}}, {{2}}, #{k}, #1", word, bit(k), tied=1)
    loop.set_word("r0", 0, word)


def decode(ring: Ring) -> Function:
    loop = Loop(ring.n // 32, {"r0": 4, "r1": 64})
    twice = loop.pinned(_reciprocal(ring, 2, 1 << 15))
    _gather(loop, lambda k: loop.op(f"smmulr {{0}}, {{1}}, {twice}", loop.halfword("r1", k)))
    contract = """
void rlwe_decode(uint8_t *message, const rlwe_poly *x)
  a bit is the parity of round(2 x / q), for any halfword x"""
    return function("rlwe_decode", contract, [loop])


def decode_pairs(ring: Ring) -> Function:
    loop = Loop(ring.n // 64, {"r0": 4, "r1": 64})
    reciprocal = loop.pinned(_reciprocal(ring, 1, 1 << 16))

    def bit(k: int) -> Value:
        u, v = loop.halfword("r1", k), loop.halfword("r1", k + ring.n // 2)
        total, difference = loop.alu("add", u, v), loop.alu("sub", u, v)
        rounded = loop.op(f"smmulr {{0}}, {{1}}, {reciprocal}", total)
        return loop.op(f"smmlar {{0}}, {{1}}, {reciprocal}, {{2}}", difference, rounded)

    _gather(loop, bit)
    contract = """
void rlwe_decode_pairs(uint8_t *secret, const rlwe_poly *x)
  a bit is the parity of round((u + v) / q) + round((u - v) / q), for any halfwords u and v
  If they are centred, |u| + |v| is the larger of |u + v| and |u - v|, and at most one of those
  exceeds q / 2. Adding q to u or v changes both terms by one, so they need not be centred."""
    return function("rlwe_decode_pairs", contract, [loop])
