"""The functions that C calls."""

from asmgen.m4 import REGISTERS, Code, Function, spare
from asmgen.rsa import passes
from asmgen.rsa.passes import Frame
from asmgen.rsa.strips import Number

UNROLLED_PRODUCT = 32  # the most words for which flash has room


def _copy(to: Number, source: Number, words: int) -> list[str]:
    lines = []
    if words:
        lines += [f"addw r12, {source.register}, #{source.offset}"]
        lines += [f"addw lr, {to.register}, #{to.offset}"]
    lines += ["ldm.w r12!, {r4-r11}", "stm.w lr!, {r4-r11}"] * (words // 8)
    return lines + ["ldr.w r4, [r12], #4", "str.w r4, [lr], #4"] * (words % 8)


def _take_f(frame: Frame) -> list[str]:
    lines = _copy(frame.f, Number("r2", 0), frame.plain_words)
    if frame.spare_words:
        lines += [
            f"addw r2, r2, #{4 * frame.plain_words}",
            spare.fill(range(frame.spare_words), "r2"),
        ]
    return lines


def _variable(instruction: str, register: str, frame: Frame, name: str) -> str:
    return f"{instruction}.w {register}, [sp, #{frame.variable(name).offset}]"


def power_step(name: str, words: int, is_quick: bool) -> Function:
    """A quick one has unrolled squares and reductions. The other is a few loops.

    Only the quick reduction gains by the FPU. Its rows would stall twice if their moves simply
    became loads, so it alone is written for each build."""
    plain, x = Frame(words), Number("r0", 0)
    frame = Frame(words, min(words, spare.COUNT)) if is_quick else plain

    def load(register: str, name: str) -> str:
        return _variable("ldr", register, frame, name)

    def store(register: str, name: str) -> str:
        return _variable("str", register, frame, name)

    if is_quick:
        is_short = words <= UNROLLED_PRODUCT
        product = passes.product(frame) if is_short else passes.looped_product(frame)
        choice = ["beq.w 2f", *passes.square(frame), "b.w 3f", "2:", *product, "3:"]
        arithmetic = [*choice, *spare.either(passes.reduction(frame), passes.reduction(plain))]
    else:
        choice = [f"addw r0, sp, #{frame.x.offset}", "bne.w 2f", load("r0", "y"), "2:"]
        arithmetic = [*choice, store("r0", "factor"), *passes.looped_product(frame)]
        arithmetic += passes.looped_reduction(frame)
    lines = [
        store("r0", "result"),
        store("r1", "factor" if is_quick else "y"),
        store("r3", "squarings"),
        *_copy(frame.x, x, words + 1),
        *spare.either(_take_f(frame), _take_f(plain)),
        "cmp.w r3, #0",
        "1:",
        *arithmetic,
        load("r0", "squarings"),
        "subs.w r0, r0, #1",
        store("r0", "squarings"),
        "bpl.w 1b",
        load("r0", "result"),
        *_copy(x, frame.x, words + 1),
    ]
    contract = f"""
void {name}(uint32_t *x, const uint32_t *y, const uint32_t *f, unsigned squarings)
  x = x^2 / R that many times, and then x = x y / R; modulo m, with R = 2^{32 * words + 64}.
  x and y have {words + 1} words and may hold any number. f has {words}, and f 2^32 = 1 modulo m.
"""
    return Function(name, contract, Code(lines, frame.size, 0), clobbers=REGISTERS)


def combine(name: str) -> Function:
    """Two chains of UMAAL, each with a carry of its own."""
    lines = ["ldrd r4, r5, [sp, #36]", "add.w r4, r0, r4, lsl #2", "mov.w r6, #0", "1:"]
    for k in range(0, 16, 8):
        lines += [f"ldr.w {r}, [{p}, #{k + at}]" for r, p, at in (("r7", "r0", 0), ("r8", "r0", 4))]
        lines += [f"ldr.w {r}, [r2, #{k + at}]" for r, at in (("r9", 0), ("r10", 4))]
        for word, other, result, at in (("r7", "r9", "r11", 0), ("r8", "r10", "lr", 4)):
            lines += [f"mov.w {result}, #0", f"umaal {result}, r5, {word}, r1"]
            lines += [f"umaal {result}, r6, {other}, r3", f"str.w {result}, [r0, #{k + at}]"]
        lines += ["add.w r12, r0, #16"] if k == 0 else []
    lines += ["mov.w r0, r12", "add.w r2, r2, #16", "cmp.w r0, r4", "bne.w 1b", "add.w r0, r5, r6"]
    contract = f"""
uint32_t {name}(uint32_t *r, uint32_t f, const uint32_t *b, uint32_t g, unsigned words, uint32_t c)
  r = f r + g b + c, for a multiple of four words; returns the next word
"""
    function = Function(name, contract, Code(lines, 0, 0))
    assert function.stack == 36  # where the last two arguments lie
    return function
