"""The field's functions that C calls."""

from collections.abc import Callable

from asmgen.curve448.field import BYTES, Field
from asmgen.curve448.products import WORDS, Element, Tiling
from asmgen.m4 import Block, Code, Function, Value, compile_block, kernel

# Narrow tiles leave registers for the pointers, and so need no FPU.
BY_POINTER = Tiling((4, 3), (4, 3), (4, 4))
IN_FRAME = Tiling(square=(6, 3, 5))

TWO = "const fe448 *a, const fe448 *b"
SCALE_ADD = "scale_add", f"{TWO}, uint32_t factor", "a factor + b, for a factor below 2^24"
SQR_TIMES = "sqr_times", "const fe448 *a, unsigned times", "a^(2^times); times > 0"


def contract(name: str, parameters: str, formula: str) -> str:
    return f"void fe448_{name}(fe448 *c, {parameters})\n  c = {formula}"


def _kernel(
    name: str, parameters: str, formula: str, write: Callable[[Field, Value, Value, Value], Element]
) -> Function:
    block = Block()
    c, a, b, last = (block.argument(f"r{k}") for k in range(4))
    field = Field(block, BY_POINTER)
    field.store(c, write(field, a, b, last))
    return kernel(f"fe448_{name}", contract(name, parameters, formula), [block], fpu=())


def special_case(name: str, parameters: str, formula: str, setting: str, of: str) -> Function:
    body = Code([setting, f"b.w fe448_{of}"], 0, 0)
    return Function(f"fe448_{name}", contract(name, parameters, formula), body)


def _swap() -> Function:
    """In low registers, so that its loads and stores are short."""
    lines = ["rsb.w r2, r2, #0", "uadd8 r2, r2, r2"]  # sets all four GE flags, or none
    for offset in range(0, BYTES, 4):
        lines += [f"ldr.w r2, [r0, #{offset}]", f"ldr.w r3, [r1, #{offset}]"]
        lines += ["sel r4, r3, r2", "sel r3, r2, r3"]
        lines += [f"str.w r4, [r0, #{offset}]", f"str.w r3, [r1, #{offset}]"]
    about = "void fe448_swap(fe448 *a, fe448 *b, uint32_t bit)\n  (a, b) = (b, a) if bit is 1"
    return Function("fe448_swap", about, Code(lines, 0, 0))


def basic() -> list[Function]:
    return [
        _kernel("mul", TWO, "a b", lambda f, a, b, _: f.multiply_tight(f.at(a), f.at(b))),
        special_case("sqr", "const fe448 *a", "a^2", "mov.w r2, r1", "mul"),
        _kernel(*SCALE_ADD, lambda f, a, b, factor: f.scale_add(f.at(a), factor, f.at(b))),
        special_case("add", TWO, "a + b", "mov.w r3, #1", "scale_add"),
        _kernel("sub", TWO, "a - b", lambda f, a, b, _: f.subtract(f.at(a), f.at(b))),
        _swap(),
    ]


def tighten() -> Function:
    return _kernel("tighten", "const fe448_loose *a", "a", lambda f, a, *_: f.at(a, loose=True))


def copy(to: str, source: str, elements: int = 1) -> list[str]:
    """Advances both registers."""
    return [f"vldm {source}!, {{s0-s{WORDS - 1}}}", f"vstm {to}!, {{s0-s{WORDS - 1}}}"] * elements


def sqr_times() -> Function:
    """The element stays in the frame, so that the loop needs no pointer."""
    block = Block()
    field = Field(block, IN_FRAME)
    field.store_in_frame(0, field.square_tight(field.in_frame(0)))
    body = compile_block(block, fpu=range(14), floor=BYTES, dense=True)
    lines = [
        "vmov s14, r0",
        "mov.w r0, sp",
        *copy("r0", "r1"),
        "1:",
        "vmov s15, r2",
        *body.lines,
        "vmov r2, s15",
        "subs.w r2, r2, #1",
        "bne.w 1b",
        "vmov r0, s14",
        "mov.w r1, sp",
        *copy("r0", "r1"),
    ]
    return Function("fe448_sqr_times", contract(*SQR_TIMES), Code(lines, body.frame, body.cycles))
