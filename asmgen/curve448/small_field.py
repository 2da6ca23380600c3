"""The routines of the small folders."""

from functools import partial

from asmgen.curve448 import products
from asmgen.curve448.field import BYTES, Field
from asmgen.curve448.products import Tiling, Wide
from asmgen.curves import kernels, small
from asmgen.curves.subroutines import Routines

PREFIX = "small448"
TILING = Tiling((4, 3), (3, 4), (5, 3), (5, 3, 6))
WIDE: dict[str, small.Wide[Field]] = {
    "mul": lambda f, a, b: products.multiply(f.block, f.at(a), f.at(b).word, TILING).words,
    "sqr": lambda f, a, _: [
        *products.square(f.block, f.at(a).word, TILING).words,
        f.block.constant(0),
    ],
}


def routines() -> Routines:
    field = partial(Field, tiling=TILING)
    bodies = {
        **small.products(PREFIX, field, WIDE, lambda f, words: f.fold_tight(Wide(words))),
        "scale_add": small.body(field, lambda f, a, b, by: f.scale_add(f.at(a), by, f.at(b))),
        "sub": small.body(field, kernels.BASIC["sub"]),
    }
    return small.routines(PREFIX, BYTES, bodies)
