"""The constant-time sampler's first two stages, on 32 samples at once.

Numbers are in planes: bit l of word b is bit b of lane l's number. The thresholds are written into
the code, so comparing with one takes an AND or an OR for each of its bits.
"""

from collections.abc import Sequence

from asmgen.m4 import Function, Shifted, Value
from asmgen.m4.loop import Loop, function
from asmgen.rlwe.gaussian import LANES, UNDECIDED, Stage

PLANES = UNDECIDED.bit_length() - 1  # of a magnitude
BLOCKS = 4  # that one call samples; their random bytes are on the stack
AT_ONCE = 7  # comparisons; more would not fit the registers, and fewer load each plane more often


def _reaches(loop: Loop, planes: Sequence[Value], thresholds: Sequence[int]) -> list[Value]:
    """For each threshold, the lanes whose number is at least as large. It goes from the lowest bit
    up, so thresholds that end alike share their first steps."""
    reached: dict[int, Value] = {}  # by the threshold's bits so far; all lanes reach zero
    for b, plane in enumerate(planes):
        below, reached = reached, {}
        for ending in dict.fromkeys(t % (2 << b) for t in thresholds):
            if lower := ending % (1 << b):
                reached[ending] = loop.alu("and" if ending >> b else "orr", below[lower], plane)
            elif ending:
                reached[ending] = plane
    return [reached[t] for t in thresholds]


def _magnitudes(loop: Loop, random: str, stage: Stage) -> tuple[dict[int, Value], Value]:
    """The planes that can be other than zero, and the lanes that defer, which are zero in them.
    Each threshold that a lane reaches flips the bits that the next magnitude differs in."""
    planes = [loop.word(random, b) for b in range(stage.bits)]
    count, magnitude = len(stage.thresholds), dict[int, Value]()
    for start in range(0, count, AT_ONCE):
        thresholds = stage.thresholds[start : start + AT_ONCE]
        loop.comment(f"thresholds {start} to {start + len(thresholds) - 1}")
        for k, lanes in enumerate(reached := _reaches(loop, planes, thresholds), start):
            for b in (b for b in range(PLANES) if (k ^ (k + 1) % count) >> b & 1):
                magnitude[b] = loop.alu("eor", magnitude[b], lanes) if b in magnitude else lanes
    return magnitude, reached[-1]


def _shifted(x: Value, by: int) -> Shifted:
    return Shifted(x, f"lsl #{by}" if by > 0 else f"lsr #{-by}")


def _routes(loop: Loop, lanes: Value) -> tuple[list[Value], Value]:
    """To spread a word's lowest bits over some lanes, each bit moves up by the number of gaps below
    its lane. Mask i marks where bits land when they move by 2^i, the longest moves coming first
    (Hacker's Delight, "expand"). The second result is the lanes, moved down to the bottom."""
    gaps, masks = loop.shift("lsl", loop.op("mvn", lanes), 1), []
    for i in range(5):
        odd = gaps  # becomes: whether an odd number of the remaining gaps lie below a lane
        for j in range(5):
            odd = loop.alu("eor", odd, _shifted(odd, 1 << j))
        masks.append(moving := loop.alu("and", odd, lanes))
        lanes = loop.alu("orr", loop.alu("eor", lanes, moving), _shifted(moving, -(1 << i)))
        gaps = loop.alu("bic", gaps, odd) if i < 4 else gaps
    return masks, lanes


def _draw(loop: Loop, random: str, reserve: str, stage: Stage, keep: bool) -> list[Value]:
    """A stage's magnitudes, with the reserve's next ones in the lanes that defer. `keep` writes the
    rest of the reserve back."""
    own, deferring = _magnitudes(loop, random, stage)
    loop.comment("routes from the reserve to the lanes that defer")
    masks, lowered = _routes(loop, deferring)
    taken = loop.alu("rsb", loop.op("clz", lowered), LANES) if keep else None
    planes = []
    for b in range(PLANES):
        loop.comment(f"plane {b} of the reserve")
        x = loop.word(reserve, b)
        if taken:
            loop.set_word(reserve, b, loop.alu("lsr", x, taken))
        for i, mask in reversed(list(enumerate(masks))):
            x = loop.alu("eor", x, loop.alu("and", loop.alu("eor", x, _shifted(x, 1 << i)), mask))
        x = loop.alu("and", x, deferring)
        planes.append(loop.alu("orr", x, own[b]) if b in own else x)
    return planes


def _signed(loop: Loop, magnitude: Sequence[Value], negative: Value) -> list[Value]:
    """Eight planes, in two's complement: negating flips every bit above the lowest one."""
    planes, flip = [magnitude[0]], loop.alu("and", magnitude[0], negative)
    for plane in magnitude[1:]:
        planes.append(loop.alu("eor", plane, flip))
        flip = loop.alu("orr", flip, loop.alu("and", plane, negative))
    return planes + [flip] * (8 - len(planes))


def _transposed(loop: Loop, planes: Sequence[Value]) -> list[Value]:
    """Byte i of word j becomes the number of lane 8 i + j."""
    words = list(planes)
    for by, mask in (1, 0x55555555), (2, 0x33333333), (4, 0x0F0F0F0F):
        for low in (k for k in range(8) if not k & by):
            x, y = words[low], words[low + by]
            differing = loop.alu("and", loop.alu("eor", y, _shifted(x, -by)), mask)
            words[low] = loop.alu("eor", x, _shifted(differing, by))
            words[low + by] = loop.alu("eor", y, differing)
    return words


def first_stage(stage: Stage) -> Function:
    loop = Loop(BLOCKS, {"r0": 2 * LANES, "r1": 4 * (stage.bits + 1), "r2": 0})
    magnitude = _draw(loop, "r1", "r2", stage, keep=True)
    loop.comment("signs")
    planes = _signed(loop, magnitude, loop.word("r1", stage.bits))
    loop.comment("from planes to halfwords")
    for j, word in enumerate(_transposed(loop, planes)):
        loop.set_word("r0", j, loop.op("sxtb16", word))
        loop.set_word("r0", j + 8, loop.op("sxtb16", Shifted(word, "ror #8")))
    contract = "void rlwe_first_stage(int16_t *out, const uint8_t *random, rlwe_reserve *reserve)"
    return function("rlwe_first_stage", contract, [loop])


def middle_stage(stage: Stage) -> Function:
    loop = Loop(1, {"r0": 0, "r1": 0})
    for b, plane in enumerate(_draw(loop, "r1", "r0", stage, keep=False)):
        loop.set_word("r0", b, plane)
    contract = "void rlwe_middle_stage(rlwe_reserve *reserve, const uint8_t *random)"
    return function("rlwe_middle_stage", contract, [loop])
