"""The functions that C calls."""

from asmgen.bignum.rows import copy
from asmgen.m4 import REGISTERS, Code, Function, Place, spare
from asmgen.rsa import passes
from asmgen.rsa.passes import Frame


def step(name: str, words: int, code: Code) -> Function:
    contract = f"""
void {name}(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned squarings)
  x = x^2 / R that many times, and then x = x y / R; modulo m, with R = 2^{32 * words + 64}.
  x and y have {words + 1} words and may hold any number. f has {words}, and f 2^32 = 1 modulo m.
  f is at most (2^32 - 1) 2^{32 * words - 32}, or else a carry may be lost.
"""
    return Function(name, contract, code, clobbers=REGISTERS)


def _take_f(frame: Frame) -> list[str]:
    lines = copy(frame.f[0], Place("r2", 0), frame.plain_words) if frame.plain_words else []
    if frame.spare_words:
        lines += [
            f"addw r2, r2, #{4 * frame.plain_words}",
            spare.fill(range(frame.spare_words), "r2"),
        ]
    return lines


def unrolled(words: int) -> Code:
    """A step. Only its reduction gains by the FPU. Those rows would stall twice if their moves
    simply became loads, so it alone is written for each build."""
    plain, frame, x = Frame(words), Frame(words, min(words, spare.COUNT)), Place("r0", 0)
    result, factor, squarings = (
        f"[sp, #{frame.variable(name).offset}]" for name in ("result", "factor", "squarings")
    )
    lines = [
        *(f"str.w r0, {result}", f"str.w r1, {factor}", f"str.w r3, {squarings}"),
        *copy(frame.x[0], x, words + 1),
        *spare.either(_take_f(frame), _take_f(plain)),
        "cmp.w r3, #0",
        "1:",
        *("beq.w 2f", *passes.square(frame), "b.w 3f", "2:", *passes.product(frame), "3:"),
        *spare.either(passes.reduction(frame), passes.reduction(plain)),
        *(f"ldr.w r0, {squarings}", "subs.w r0, r0, #1", f"str.w r0, {squarings}", "bpl.w 1b"),
        f"ldr.w r0, {result}",
        *copy(x, frame.x[0], words + 1),
    ]
    return Code(lines, frame.size, 0)


def combine(name: str) -> Function:
    """Two chains of UMAAL, each with a carry of its own."""
    lines = ["ldrd r4, r5, [sp, #36]", "add.w r4, r0, r4, lsl #2", "mov.w r6, #0", "1:"]
    results = ("r9", "r10", "r11", "lr")
    for k, result in enumerate(results):
        lines += [f"ldr.w r7, [r0, #{4 * k}]", f"ldr.w r8, [r2, #{4 * k}]"]
        if k:
            lines.append(f"str.w {results[k - 1]}, [r0, #{4 * k - 4}]")
        lines += [
            f"mov.w {result}, #0",
            f"umaal {result}, r5, r7, r1",
            f"umaal {result}, r6, r8, r3",
        ]
    lines += ["str.w lr, [r0, #12]", "add.w r0, r0, #16", "add.w r2, r2, #16"]
    lines += ["cmp.w r0, r4", "bne.w 1b", "add.w r0, r5, r6"]
    contract = f"""
uint32_t {name}(uint32_t *r, uint32_t f, const uint32_t *b, uint32_t g, unsigned words, uint32_t c)
  r = f r + g b + c, for a multiple of four words; returns the next word
"""
    function = Function(name, contract, Code(lines, 0, 0))
    assert function.stack == 36  # where the last two arguments lie
    return function
