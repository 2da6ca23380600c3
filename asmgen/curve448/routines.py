"""The routines of the fast group law, on elements of 15 words, so that products need no tightening.

A product's top word is below 3 t + 8 if its first factor's is t, and every cycle of dependence in
the formulas passes through a tight result, so the top words of a point stay below 64.
"""

from collections.abc import Callable

from asmgen.curve448.field import BYTES, Field
from asmgen.curve448.products import Tiling
from asmgen.curves import subroutines
from asmgen.curves.calls import Call
from asmgen.curves.field import Element
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Value

TILING = Tiling((4, 3), (4, 3), (4, 4), (6, 3, 5))

ROUTINES: dict[str, tuple[str, Callable[[Field, Value, Value, Value], Element]]] = {
    "multiply": (
        "[r0] = [r1] [r2], where [r2] is tight and needs no top word",
        lambda f, a, b, _: f.multiply(f.loose_at(a), f.at(b)),
    ),
    "multiply_tight": (
        "[r0] = [r1] [r2], where both are tight",
        lambda f, a, b, _: f.multiply(f.at(a), f.at(b)),
    ),
    "square": ("[r0] = [r1]^2", lambda f, a, *_: f.square(f.tighten(f.loose_at(a)))),
    "add": ("[r0] = [r1] + [r2], tight", lambda f, a, b, _: f.add(f.loose_at(a), f.loose_at(b))),
    "subtract": (
        "[r0] = [r1] - [r2], tight",
        lambda f, a, b, _: f.subtract(f.loose_at(a), f.loose_at(b)),
    ),
    "accumulate": (
        "[r0] = r3 [r1] + [r2]",
        lambda f, a, b, factor: f.accumulate(f.loose_at(a), factor, f.loose_at(b)),
    ),
}


def _label(call: Call) -> tuple[str, int | None]:
    if call.operation == "multiply" and call.operands[0].is_tight:
        return "loose_multiply_tight", None
    return f"loose_{call.operation}", call.factor


def compiled() -> Routines:
    parts, scratch = [], 0
    for name, (formula, write) in ROUTINES.items():
        block, (c, *others) = subroutines.start()
        f = Field(block, TILING)
        f.store_loose(c, write(f, *others))
        code = subroutines.end(block)
        parts.append(subroutines.text(f"loose_{name}", formula, code.lines, is_global=False))
        scratch = max(scratch, code.frame)
    return Routines("\n".join(parts), scratch, BYTES + 4, _label)
