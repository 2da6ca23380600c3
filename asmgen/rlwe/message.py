"""Messages into coefficients and out again. A turn takes one word of the message."""

from collections.abc import Callable

from asmgen.m4 import Function, Shifted, Value
from asmgen.m4.loop import Loop, function
from asmgen.rlwe.parameters import Ring


def add_message(ring: Ring) -> Function:
    loop = Loop(ring.n // 32, {"r0": 64, "r1": 4})
    half, lowest = loop.pinned(ring.q // 2), loop.pinned(0x00010001)
    message = loop.word("r1", 0)
    odd = loop.shift("lsr", message, 1)
    loop.comment("each even bit in the bottom half, with the next one above it in the top half")
    spread = (
        loop.op("pkhbt", message, Shifted(odd, "lsl #16")),
        loop.op("pkhtb", odd, Shifted(message, "asr #16")),
    )
    for k in range(16):
        word, by = spread[k // 8], 2 * (k % 8)
        bits = loop.op("and", lowest, Shifted(word, f"lsr #{by}") if by else word)
        addends = loop.op("mul", bits, half)
        loop.set_word("r0", k, loop.op("sadd16", loop.word("r0", k), addends))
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
        word = loop.op("bfi", word, bit(k), k, 1)
    loop.set_word("r0", 0, word)


def decode(ring: Ring) -> Function:
    loop = Loop(ring.n // 32, {"r0": 4, "r1": 64})
    twice = loop.pinned(_reciprocal(ring, 2, 1 << 15))
    _gather(loop, lambda k: loop.op("smmulr", loop.halfword("r1", k), twice))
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
        rounded = loop.op("smmulr", total, reciprocal)
        return loop.op("smmlar", difference, reciprocal, rounded)

    _gather(loop, bit)
    contract = """
void rlwe_decode_pairs(uint8_t *secret, const rlwe_poly *x)
  a bit is the parity of round((u + v) / q) + round((u - v) / q), for any halfwords u and v
  If they are centred, |u| + |v| is the larger of |u + v| and |u - v|, and at most one of those
  exceeds q / 2. Adding q to u or v changes both terms by one, so they need not be centred."""
    return function("rlwe_decode_pairs", contract, [loop])
