"""The centred binomial distribution."""

from collections.abc import Callable

from asmgen.m4 import Function, Shifted, Value
from asmgen.m4.loop import Loop, function
from asmgen.mlkem.ring import N

POLY, SOURCE = "r0", "r1"


def from_lanes(name: str, adds: bool) -> Function:
    """eta = 2. Of a coefficient's four bits, an interleaved lane has the first and third in one
    word and the others in the same places of the other. So nothing needs putting in order."""
    loop = Loop(N // 16, {POLY: 32, SOURCE: 8})
    fields, twos = loop.pinned(0x00070007), loop.pinned(0x00020002)
    words = [loop.word(SOURCE, k) for k in range(2)]
    every_other = loop.pinned(0x55555555)
    plus = loop.op("add", *(loop.op("and", word, every_other) for word in words))
    minus = loop.op("add", *(loop.op("and", every_other, Shifted(w, "lsr #1")) for w in words))

    def spread(sums: Value, half: int) -> Value:
        """Eight sums of two bits: the even ones to the low half's nibbles, the odd to the high."""
        if half:
            both = loop.op("pkhtb", loop.op("lsr", sums, 2), Shifted(sums, "asr #16"))
        else:
            both = loop.op("pkhbt", sums, Shifted(sums, "lsl #14"))
        return loop.op("and", both, 0x33333333)

    for half in range(2):
        biased = loop.op("sub", loop.op("add", spread(plus, half), 0x22222222), spread(minus, half))
        for k in range(4):
            pair = loop.op("and", fields, Shifted(biased, f"lsr #{4 * k}") if k else biased)
            pair = loop.op("ssub16", pair, twos)
            at = 4 * half + k
            loop.set_word(POLY, at, loop.op("sadd16", pair, loop.word(POLY, at)) if adds else pair)
    contract = f"void {name}(poly *f, const uint64_t lanes[16])\n  f {'+=' if adds else '='} noise"
    return function(name, contract, [loop])


def from_bytes(name: str) -> Function:
    """eta = 3. Three bytes are eight sums of three bits, and give four coefficients."""
    loop = Loop(N // 16, {POLY: 32, SOURCE: 12})
    thirds, sixths, threes = map(loop.pinned, (0x249249, 0x1C71C7, 0x00030003))
    bias = loop.pinned(3 * 0x041041)
    a, b, c = (loop.load(SOURCE, 4 * k) for k in range(3))
    groups: tuple[Callable[[], Value], ...] = (
        lambda: a,
        lambda: loop.op("orr", loop.op("lsr", a, 24), Shifted(b, "lsl #8")),
        lambda: loop.op("orr", loop.op("lsr", b, 16), Shifted(c, "lsl #16")),
        lambda: loop.op("lsr", c, 8),
    )
    for k, group in enumerate(groups):
        bits = group()
        sums = loop.op("and", thirds, bits)
        for by in (1, 2):
            sums = loop.op("add", sums, loop.op("and", thirds, Shifted(bits, f"lsr #{by}")))
        biased = loop.op("add", loop.op("and", sums, sixths), bias)
        biased = loop.op("sub", biased, loop.op("and", sixths, Shifted(sums, "lsr #3")))
        for half in range(2):
            low, high = (loop.op("ubfx", biased, 12 * half + at, 3) for at in (0, 6))
            pair = loop.op("orr", low, Shifted(high, "lsl #16"))
            loop.set_word(POLY, 2 * k + half, loop.op("ssub16", pair, threes))
    contract = (
        f"void {name}(poly *f, const uint8_t bytes[192])\n  f = noise; the bytes may be f's last"
    )
    return function(name, contract, [loop])
