"""A field in little flash: a few routines on tight elements, and their wrappers for C."""

from collections.abc import Callable, Mapping, Sequence

from asmgen.curves import kernels, subroutines
from asmgen.curves.calls import Call
from asmgen.curves.field import Element, write_at_once
from asmgen.curves.kernels import F, Write
from asmgen.curves.subroutines import Routines
from asmgen.m4 import REGISTERS, Block, Code, Function, Place, Value, compile_block
from asmgen.m4.short import shortened

Wide = Callable[[F, Value, Value], Sequence[Value]]  # from the factors' addresses to their product

FORMULAS = {
    "mul": "[r0] = [r1] [r2]",
    "sqr": "[r0] = [r1]^2",
    "add": "[r0] = [r1] + [r2]",
    "sub": "[r0] = [r1] - [r2]",
    "scale_add": "[r0] = r3 [r1] + [r2], for r3 below 2^20",
    "combine_packed": "[r0] = f [r1] - g [r2], for r3 = f + 256 g",
    "reduce": "The end of a product, whose upper words are in r6 and up, and the rest in the frame",
}
UPPER = ("r6", "r7", "r8", "r9", "r10", "r11", "r12", "lr")
RESULT, LOWER = Place("sp", 4), 8

ABOUT = """
The {prefix}_ routines are not for C. They take pointers in r0 and up, keep no register, and use the
lowest {scratch} bytes of the caller's frame. An output may be the same as an input.
"""


def body(field: Callable[[Block], F], write: Write[F]) -> Code:
    def store(block: Block, c: Value, *others: Value) -> None:
        f = field(block)
        f.store(c, write(f, *others))

    return subroutines.routine(store)


def products(
    prefix: str,
    field: Callable[[Block], F],
    wide: Mapping[str, Wide[F]],
    reduce: Callable[[F, list[Value]], Element],
) -> dict[str, Code]:
    """A product and a square that end in the same reduction."""
    bodies = {}
    for name, write in wide.items():
        block, (c, a, b, _) = subroutines.start()
        block.write(RESULT, c)
        words = write(field(block), a, b)
        places = [Place("sp", LOWER + 4 * k) for k in range(len(words) - len(UPPER))]
        for place, word in zip(places, words, strict=False):
            write_at_once(block, place, word)
        block.results = dict(zip(UPPER, words[len(places) :], strict=True))
        code = compile_block(block)
        lines = [*shortened(code.lines), f"b.w {prefix}_reduce"]
        bodies[name] = Code(lines, max(code.frame, LOWER + 4 * len(places)), code.cycles)
    f = field(block := Block())
    f.store(block.read(RESULT), reduce(f, [*map(block.read, places), *map(block.argument, UPPER)]))
    return bodies | {"reduce": subroutines.end(block)}


def routines(prefix: str, size: int, bodies: Mapping[str, Code]) -> Routines:
    def label(call: Call) -> tuple[str, int | None]:
        if call.routine in bodies:
            return f"{prefix}_{call.routine}", call.factor
        return f"{prefix}_scale_add", call.factor or 1

    parts = (
        subroutines.text(f"{prefix}_{name}", FORMULAS[name], code.lines, name != "reduce")
        for name, code in bodies.items()
    )
    return Routines("\n".join(parts), max(code.frame for code in bodies.values()), size, label)


def for_c(field: str, prefix: str, scratch: int, operations: Sequence[str]) -> list[Function]:
    """Those routines, the square, and the sum if there is no routine for it."""

    def wrapper(operation: str, *lines: str, words: int = 0) -> Function:
        code = Code(lines or [f"bl {prefix}_{operation}"], scratch + 4 * words, 0)
        contract = kernels.contract(field, operation)
        return Function(f"{field}_{operation}", contract, code, REGISTERS, is_aligned=False)

    functions = list(map(wrapper, operations))
    if "add" not in operations:
        functions.append(kernels.special_case(field, "add", "movs.n r3, #1", "scale_add"))
    if "sqr" not in operations:
        c, times = (f"[sp, #{scratch + 4 * k}]" for k in range(2))
        loop = [
            f"str.n r0, {c}",
            "1:",
            f"str.n r2, {times}",
            f"bl {prefix}_sqr",
            f"ldr.n r2, {times}",
        ]
        loop += [f"ldr.n r0, {c}", "mov.n r1, r0", "subs.n r2, #1", "bne.n 1b"]
        functions.append(wrapper("sqr_times", *loop, words=2))
        functions.append(kernels.special_case(field, "sqr", "movs.n r2, #1", "sqr_times"))
    return functions


def assembly(
    field: str, prefix: str, own: Routines, *operations: str
) -> tuple[str, list[Function | str]]:
    """What a file of the field says about them, and its parts."""
    about = ABOUT.format(prefix=prefix, scratch=own.scratch)
    return about, [*for_c(field, prefix, own.scratch, operations), own.text]
