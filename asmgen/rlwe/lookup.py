"""The Knuth-Yao sampler's first table look-up, without a branch."""

from asmgen.m4 import Function, Shifted, Value
from asmgen.m4.loop import Loop, function

BATCH = 256  # walks that one call starts; their random bytes are on the stack
AT_ONCE = 8  # loads overlap only within one memory, so the bytes come first and then their entries


def _sixteen(loop: Loop, first: int) -> Value:
    """The walks' flags, in the top half. An entry has 15 clear bits below its flag, so its sample
    falls into the bottom half."""
    flags = None
    for start in range(0, 16, AT_ONCE):
        indices = [loop.load("r1", first + start + k, "ldrb") for k in range(AT_ONCE)]
        for k, entry in enumerate([loop.load("r3", Shifted(i, "lsl #2")) for i in indices], start):
            loop.set_halfword("r0", first + k, entry)
            flags = loop.alu("orr", flags, Shifted(entry, f"lsr #{k}")) if flags else entry
    assert flags
    return flags


def start_walks() -> Function:
    loop = Loop(BATCH // 32, {"r0": 64, "r1": 32, "r2": 4, "r3": 0})
    loop.point("r3", "rlwe_first_levels")
    first, second = _sixteen(loop, 0), _sixteen(loop, 16)
    loop.set_word("r2", 0, loop.op("pkhtb", first, Shifted(second, "asr #16")))
    contract = "void rlwe_start_walks(int16_t *out, const uint8_t *random, uint32_t *undecided)"
    return function("rlwe_start_walks", contract, [loop])
