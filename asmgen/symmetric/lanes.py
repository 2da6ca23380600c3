"""Bytes into and out of bit-interleaved lanes.

Interleaving rotates the six bits of each bit's position. That is five exchanges of the bit which
picks the word with another, and each exchange moves bits between the two words.
"""

from asmgen.m4 import Code, Function

MASKS = {8: 0x00FF00FF, 4: 0x0F0F0F0F, 2: 0x33333333, 1: 0x55555555}


def exchange(by: int, high: str = "r12") -> list[str]:
    """Swaps the upper bits of each group in r3 with the lower ones in `high`."""
    return [
        f"eor.w r4, {high}, r3, lsr #{by}",
        f"and.w r4, r4, #{MASKS[by]:#010x}",
        f"eor.w {high}, {high}, r4",
        f"eor.w r3, r3, r4, lsl #{by}",
    ]


def _loop(name: str, parameters: str, body: list[str]) -> Function:
    contract = f"void {name}({parameters}, unsigned count)\n  count > 0; data may be unaligned"
    lines = ["1:", *body, "subs.n r2, #1", "bne.n 1b"]
    return Function(name, contract, Code(lines, 0, len(lines)))


def xor_lanes() -> Function:
    body = ["ldr.w r5, [r1, #4]", "ldr.w r4, [r1], #8", "ldr.w r6, [r0, #0]", "ldr.w lr, [r0, #4]"]
    body += ["pkhbt r3, r4, r5, lsl #16", "pkhtb r5, r5, r4, asr #16"]
    body += [line for by in MASKS for line in exchange(by, "r5")]
    body += ["eor.w r5, r5, lr", "eor.w r3, r3, r6", "str.w r5, [r0, #4]", "str.w r3, [r0], #8"]
    return _loop("keccak_xor_lanes", "uint64_t *lanes, const uint8_t *data", body)


def extract_lanes() -> Function:
    body = ["ldr.w r5, [r0, #4]", "ldr.w r3, [r0], #8"]
    body += [line for by in reversed(MASKS) for line in exchange(by, "r5")]
    body += ["pkhbt r4, r3, r5, lsl #16", "pkhtb r5, r5, r3, asr #16"]
    body += ["str.w r5, [r1, #4]", "str.w r4, [r1], #8"]
    return _loop("keccak_extract_lanes", "const uint64_t *lanes, uint8_t *data", body)
