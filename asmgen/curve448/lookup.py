"""Reads one entry of a comb by reading them all."""

from asmgen.curve448.field import BYTES
from asmgen.curve448.products import HALF, WORDS
from asmgen.curve448.tables import ENTRIES, SLICE
from asmgen.m4 import Code, Function

KEPT = [f"r{k}" for k in range(2, 2 + 3 * SLICE)]
READ = ["r8", "r9", "r10", "r11", "r12", "lr"]
OUT, END, MARK, SIGN = "s0", "s1", "s2", "s3"

CONTRACT = f"""
void curve448_look_up(curve448_addend *q, const curve448_comb *comb, uint32_t index,
                      uint32_t negate)
  q = entry `index` of the comb, negated if `negate` is all ones, and not if it is zero
  index is below {ENTRIES}. No address depends on it or on negate.
"""


def _scan() -> list[str]:
    """Doubling the mark in both halves of r0 sets the GE flags once: when it falls out."""
    lines = [f"vmov r0, {MARK}", f"ldm.w r1!, {{{KEPT[0]}-{KEPT[-1]}}}"]
    for _ in range(1, ENTRIES):
        lines += ["uadd16 r0, r0, r0", f"ldm.w r1!, {{{', '.join(READ)}}}"]
        lines += [f"sel {kept}, {read}, {kept}" for kept, read in zip(KEPT, READ, strict=True)]
    return lines


def _store(sign: str, word: str) -> list[str]:
    lines = [f"vmov r0, {OUT}", f"vmov {sign}, {SIGN}", f"uadd8 {word}, {sign}, {sign}"]
    for k in range(SLICE):
        total, difference, product = KEPT[3 * k : 3 * k + 3]
        parts = (
            f"sel {word}, {difference}, {total}",
            f"sel {word}, {total}, {difference}",
            f"eor.w {word}, {product}, {sign}",
        )
        for part, line in enumerate(parts):
            lines += [line, f"str.w {word}, [r0, #{BYTES * part + 4 * k}]"]
    return lines


def function() -> Function:
    assert ENTRIES <= 16 and WORDS % SLICE == 0
    sign, word = READ[:2]
    middle = f"[r0, #{BYTES + 4 * HALF}]"
    lines = [
        f"vmov {OUT}, r0",
        f"add.w r0, r0, #{BYTES}",
        f"vmov {END}, r0",
        f"vmov {SIGN}, r3",
        "@ The mark is bit 16 - index of each half, and none for the first entry",
        "mov.w r0, #0x10000",
        "lsr.w r0, r0, r2",
        "pkhbt r0, r0, r0, lsl #16",
        f"vmov {MARK}, r0",
        "1:",
        f"@ {SLICE} words of each of the three parts, from every entry",
        *_scan(),
        "@ A negation exchanges the sum and the difference, and complements the product",
        *_store(sign, word),
        f"add.w r0, r0, #{4 * SLICE}",
        f"vmov {OUT}, r0",
        f"vmov {word}, {END}",
        f"cmp.w r0, {word}",
        "bne.w 1b",
        "@ -w = ~w - 2^224, and in no entry does that borrow",
        f"ldr.w {word}, {middle}",
        f"add.w {word}, {word}, {sign}",
        f"str.w {word}, {middle}",
    ]
    return Function("curve448_look_up", CONTRACT, Code(lines, 0, 0))
