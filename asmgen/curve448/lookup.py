"""Reads one entry of a comb by reading them all."""

from asmgen.curve448.field import BYTES
from asmgen.curve448.products import HALF, WORDS
from asmgen.curve448.tables import ENTRIES, SLICE, SMALL_SHAPE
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


SMALL_CONTRACT = """
void ed448_look_up(fe448 entry[2], const ed448_comb comb, uint32_t index)
  entry = comb[index], for an index below {entries} on which no address depends
"""


def small_function() -> Function:
    """For the small folder's plain table, in four passes of half an element. Doubling the mark in
    each byte of r2 sets the GE flags once: when it falls out."""
    entries, size, half = 1 << SMALL_SHAPE[1] - 1, 2 * BYTES, 4 * HALF
    assert entries <= 8
    kept, read = [f"r{k}" for k in range(3, 10)], ["r10", "r11", "r12", "lr"]
    mark, end, out = (f"[sp, #{4 * k}]" for k in range(3))
    scan = []
    for group in kept[: len(read)], kept[len(read) :]:
        scan.append(f"ldm.w r1!, {{{', '.join(read[: len(group)])}}}")
        scan += [f"sel {old}, {new}, {old}" for old, new in zip(group, read, strict=False)]
    lines = [
        "mov.w r3, #0x80808080",
        "lsrs.n r3, r2",
        f"str.n r3, {mark}",
        f"add.w r3, r0, #{size}",
        f"str.n r3, {end}",
        "1:",
        f"ldr.n r2, {mark}",
        f"str.n r0, {out}",
        f"movs.n r0, #{entries}",
        "2:",
        "uadd8 r2, r2, r2",
        *scan,
        f"adds.w r1, r1, #{size - half}",
        "subs.n r0, #1",
        "bne.n 2b",
        f"ldr.n r0, {out}",
        f"ldr.n r2, {end}",
        f"subw r1, r1, #{entries * size - half}",
        f"stm.w r0!, {{{kept[0]}-{kept[-1]}}}",
        "cmp.n r0, r2",
        "bne.n 1b",
    ]
    return Function("ed448_look_up", SMALL_CONTRACT.format(entries=entries), Code(lines, 12, 0))
