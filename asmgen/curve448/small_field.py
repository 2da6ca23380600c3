"""The field of the small folders: subroutines on tight elements, which use no FPU register.

A routine takes its arguments in r0 and up, and keeps no register. It has no frame: its return
address and its spills go to the bottom of its caller's. A multiplication and a squaring end in the
same code, which reduces their product.
"""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from asmgen.curve448 import products
from asmgen.curve448.field import Field
from asmgen.curve448.packing import packed
from asmgen.curve448.products import Element, Tiling, Wide
from asmgen.m4 import Block, Code, Place, Value, compile_block
from asmgen.m4.function import section

TILING = Tiling((4, 3), (3, 4), (5, 3), (5, 3, 6))

# Of a product's 29 words, the upper ones reach the reduction in registers.
UPPER = ("r6", "r7", "r8", "r9", "r10", "r11", "r12", "lr")
LOWER_WORDS = 29 - len(UPPER)
RETURN, RESULT, LOWER = Place("sp", 0), Place("sp", 4), 8
RETURN_IS_SAVED = f".cfi_offset lr, {RETURN.offset}"  # for a debugger

PREFIX = "small448_"
REDUCE = f"{PREFIX}reduce"
FORMULAS = {
    "mul": "[r0] = [r1] [r2]",
    "sqr": "[r0] = [r1]^2",
    "scale_add": "[r0] = r3 [r1] + [r2], for r3 below 2^24",
    "sub": "[r0] = [r1] - [r2]",
}


@dataclass(frozen=True)
class Routines:
    text: str
    scratch: int  # the bytes that they use of the caller's frame


def _product(wide: Callable[[Field, Value, Value], Sequence[Value]]) -> Block:
    field = Field(block := Block(), TILING)
    c, a, b, back = map(block.argument, ("r0", "r1", "r2", "lr"))
    block.write(RETURN, back)
    block.write(RESULT, c)
    words = wide(field, a, b)
    field.store_in_frame(LOWER, Element(words.__getitem__), LOWER_WORDS)
    block.results = dict(zip(UPPER, words[LOWER_WORDS:], strict=True))
    return block


def _multiplication(f: Field, a: Value, b: Value) -> Sequence[Value]:
    return products.multiply(f.block, f.at(a), f.at(b).word, TILING).words


def _squaring(f: Field, a: Value, _: Value) -> Sequence[Value]:
    return [*products.square(f.block, f.at(a).word, TILING).words, f.block.constant(0)]


def _reduction() -> Block:
    field = Field(block := Block(), TILING)
    lower = [block.read(Place("sp", LOWER + 4 * k)) for k in range(LOWER_WORDS)]
    upper = [block.argument(register) for register in UPPER]
    field.store(block.read(RESULT), field.fold_tight(Wide(lower + upper)))
    block.results = {"lr": block.read(RETURN)}
    return block


def _sum(write: Callable[[Field, Element, Element, Value], Element]) -> Block:
    field = Field(block := Block(), TILING)
    c, a, b, factor, back = map(block.argument, ("r0", "r1", "r2", "r3", "lr"))
    block.write(RETURN, back)
    field.store(c, write(field, field.at(a), field.at(b), factor))
    block.results = {"lr": block.read(RETURN)}
    return block


@functools.cache
def routines() -> Routines:
    blocks = (
        _product(_multiplication),
        _product(_squaring),
        _reduction(),
        _sum(lambda f, a, b, factor: f.scale_add(a, factor, b)),
        _sum(lambda f, a, b, _: f.subtract(a, b)),
    )
    mul, sqr, reduce, scale_add, sub = codes = [compile_block(b, dense=True) for b in blocks]

    def returning(code: Code) -> list[str]:
        return packed([*code.lines, "bx lr"])

    bodies = {
        "mul": [*packed(mul.lines, UPPER), f"b.w {REDUCE}"],
        "sqr": [*packed(sqr.lines, UPPER), f"b.w {REDUCE}"],
        "scale_add": returning(scale_add),
        "sub": returning(sub),
    }
    parts = []
    for name, body in bodies.items():
        saved = body.index(f"str.w lr, [sp, #{RETURN.offset}]") + 1
        body.insert(saved, RETURN_IS_SAVED)
        parts.append(section(f"{PREFIX}{name}", [FORMULAS[name]], body, is_global=True))
    about = f"The end of a product: {LOWER_WORDS} words in the frame, the rest in {UPPER[0]} and up"
    parts.append(section(REDUCE, [about], [RETURN_IS_SAVED, *returning(reduce)], is_global=False))
    return Routines("\n".join(parts), max(code.frame for code in codes))
