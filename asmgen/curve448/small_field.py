"""The routines of the small folders. A product and a square end in the same reduction."""

import functools
from collections.abc import Callable, Sequence

from asmgen.curve448 import products
from asmgen.curve448.field import BYTES, Field
from asmgen.curve448.products import Tiling, Wide
from asmgen.curves import small, subroutines
from asmgen.curves.field import write_at_once
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Block, Place, Value, compile_block
from asmgen.m4.packing import packed

TILING = Tiling((4, 3), (3, 4), (5, 3), (5, 3, 6))

# Of a product's 29 words, the upper ones reach the reduction in registers.
UPPER = ("r6", "r7", "r8", "r9", "r10", "r11", "r12", "lr")
LOWER_WORDS = 29 - len(UPPER)
RESULT, LOWER = Place("sp", 4), 8
PREFIX = "small448"


def _product(wide: Callable[[Field, Value, Value], Sequence[Value]]) -> Block:
    block, (c, a, b, _) = subroutines.start()
    block.write(RESULT, c)
    words = wide(Field(block, TILING), a, b)
    for k in range(LOWER_WORDS):
        write_at_once(block, Place("sp", LOWER + 4 * k), words[k])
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
    return subroutines.end(block)


@functools.cache
def routines() -> Routines:
    def field(block: Block) -> Field:
        return Field(block, TILING)

    ending = f"b.w {PREFIX}_reduce"
    blocks = _product(_multiplication), _product(_squaring), _reduction()
    mul, sqr, reduce = codes = [compile_block(block, dense=True) for block in blocks]
    about = f"The end of a product: {LOWER_WORDS} words in the frame, the rest in {UPPER[0]} and up"
    bodies = {
        "mul": ([*packed(mul.lines, UPPER), ending], max(code.frame for code in codes)),
        "sqr": ([*packed(sqr.lines, UPPER), ending], 0),
        "scale_add": small.body(field, lambda f, a, b, by: f.scale_add(f.at(a), by, f.at(b))),
        "sub": small.body(field, lambda f, a, b, _: f.subtract(f.at(a), f.at(b))),
    }
    end = subroutines.text(f"{PREFIX}_reduce", about, packed([*reduce.lines, "bx lr"]), False)
    return small.routines(PREFIX, BYTES, bodies, end)
