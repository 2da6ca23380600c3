"""A field in little flash: four routines on tight elements, and the functions through which C calls
them."""

from collections.abc import Callable, Mapping

from asmgen.curves import kernels, subroutines
from asmgen.curves.calls import Call
from asmgen.curves.kernels import F, Write
from asmgen.curves.subroutines import Routines
from asmgen.m4 import REGISTERS, Block, Code, Function, compile_block
from asmgen.m4.packing import packed

Body = tuple[list[str], int]  # a routine's lines, and the bytes of its caller's frame that it uses

FORMULAS = {
    "mul": "[r0] = [r1] [r2]",
    "sqr": "[r0] = [r1]^2",
    "scale_add": "[r0] = r3 [r1] + [r2], for r3 below 2^20",
    "sub": "[r0] = [r1] - [r2]",
}

ABOUT = """
The {prefix}_ routines are not for C. They take pointers in r0 and up, keep no register, and use the
lowest {scratch} bytes of the caller's frame. An output may be the same as an input.
"""


def body(field: Callable[[Block], F], write: Write[F]) -> Body:
    block, (c, *others) = subroutines.start()
    f = field(block)
    f.store(c, write(f, *others))
    code = compile_block(subroutines.end(block), dense=True)
    return packed([*code.lines, "bx lr"]), code.frame


def routines(prefix: str, size: int, bodies: Mapping[str, Body], *private: str) -> Routines:
    def label(call: Call) -> tuple[str, int | None]:
        if call.routine in FORMULAS:
            return f"{prefix}_{call.routine}", None
        return f"{prefix}_scale_add", call.factor or 1

    parts = [subroutines.text(f"{prefix}_{n}", FORMULAS[n], bodies[n][0]) for n in FORMULAS]
    scratch = max(frame for _, frame in bodies.values())
    return Routines("\n".join([*parts, *private]), scratch, size, label)


def for_c(field: str, prefix: str, scratch: int) -> list[Function]:
    def wrapper(operation: str, *lines: str, words: int = 0) -> Function:
        code = Code(lines or [f"bl {prefix}_{operation}"], scratch + 4 * words, 0)
        contract = kernels.contract(field, operation)
        return Function(f"{field}_{operation}", contract, code, clobbers=REGISTERS)

    c, times = (f"[sp, #{scratch + 4 * k}]" for k in range(2))
    loop = [f"str.n r0, {c}", "1:", f"str.n r2, {times}", f"bl {prefix}_sqr"]
    loop += [f"ldr.n r2, {times}", f"ldr.n r0, {c}", "mov.n r1, r0", "subs.n r2, #1", "bne.n 1b"]
    return [
        wrapper("mul"),
        wrapper("sqr_times", *loop, words=2),
        kernels.special_case(field, "sqr", "movs.n r2, #1", "sqr_times"),
        wrapper("scale_add"),
        kernels.special_case(field, "add", "movs.n r3, #1", "scale_add"),
        wrapper("sub"),
    ]
