"""The functions of families/ec/ec_field.h that any unrolled field has."""

from collections.abc import Callable
from typing import TypeVar

from asmgen.curves.field import Element, Unrolled
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Block, Code, Function, Value, compile_block, kernel

F = TypeVar("F", bound=Unrolled)
Write = Callable[[F, Value, Value, Value], Element]  # the result, from the arguments that follow it

ONE, TWO = "const fe *a", "const fe *a, const fe *b"
FORMULAS = {
    "mul": (TWO, "a b"),
    "sqr": (ONE, "a^2"),
    "add": (TWO, "a + b"),
    "sub": (TWO, "a - b"),
    "scale_add": (f"{TWO}, uint32_t factor", "a factor + b, for a factor below 2^20"),
    "combine_packed": (f"{TWO}, uint32_t factors", "f a - g b, for factors = f + 256 g"),
    "sqr_times": (f"{ONE}, unsigned times", "a^(2^times), for times above 0"),
    "tighten": ("const fe_loose *a", "a"),
}
COPIED = [f"r{k}" for k in range(3, 13)]


def contract(prefix: str, operation: str) -> str:
    parameters, formula = FORMULAS[operation]
    return f"void {prefix}_{operation}(fe *c, {parameters})\n  c = {formula}"


def function(prefix: str, field: Callable[[Block], F], operation: str, write: Write[F]) -> Function:
    f = field(Block())
    c, *others = (f.block.argument(f"r{k}") for k in range(4))
    f.store(c, write(f, *others))
    return kernel(f"{prefix}_{operation}", contract(prefix, operation), [f.block], fpu=())


def combination(f: Unrolled, a: Value, b: Value, factors: Value) -> Element:
    first, second = f.block.op("ubfx", factors, 0, 8), f.block.op("ubfx", factors, 8, 8)
    return f.subtract(f.accumulate(f.at(a), first), f.accumulate(f.at(b), second))


BASIC: dict[str, Write[Unrolled]] = {
    "mul": lambda f, a, b, _: f.multiply_tight(f.at(a), f.at(b)),
    "sqr": lambda f, a, *_: f.square_tight(f.at(a)),
    "add": lambda f, a, b, _: f.add(f.at(a), f.at(b)),
    "sub": lambda f, a, b, _: f.subtract(f.at(a), f.at(b)),
    "combine_packed": combination,
}


def basic(prefix: str, field: Callable[[Block], Unrolled], *operations: str) -> list[Function]:
    return [function(prefix, field, operation, BASIC[operation]) for operation in operations]


def special_case(prefix: str, operation: str, setting: str, of: str) -> Function:
    body = Code([setting, f"b.w {prefix}_{of}"], 0, 0)
    return Function(f"{prefix}_{operation}", contract(prefix, operation), body)


def as_routines(prefix: str, words: int) -> Routines:
    """These functions keep more registers than a routine must."""
    return Routines("", 0, 4 * words, lambda call: (f"{prefix}_{call.routine}", call.factor))


def copy(to: str, source: str, count: int) -> list[str]:
    """So many words, through r3-r12. It advances both registers."""
    groups = (", ".join(COPIED[: count - at]) for at in range(0, count, len(COPIED)))
    return [x for g in groups for x in (f"ldm.w {source}!, {{{g}}}", f"stm.w {to}!, {{{g}}}")]


def sqr_times(prefix: str, field: Callable[[Block], Unrolled]) -> Function:
    """The element stays in the frame, so that the loop needs no pointer."""
    f = field(Block())
    f.store_in_frame(0, f.square_tight(f.in_frame(0)))
    result, times = (f"[sp, #{4 * (f.n + k)}]" for k in range(2))
    body = compile_block(f.block, fpu=range(16), floor=4 * (f.n + 2))
    start = [f"str.w r0, {result}", "mov.w r0, sp", *copy("r0", "r1", f.n)]
    loop = ["1:", f"str.w r2, {times}", *body.lines, f"ldr.w r2, {times}", "subs.w r2, r2, #1"]
    end = ["bne.w 1b", f"ldr.w r0, {result}", "mov.w r1, sp", *copy("r0", "r1", f.n)]
    code = Code([*start, *loop, *end], body.frame, body.cycles)
    return Function(f"{prefix}_sqr_times", contract(prefix, "sqr_times"), code)
