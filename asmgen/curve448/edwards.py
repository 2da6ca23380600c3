"""The functions of curve448_edwards.h: the group law of the twisted curve.

These are the extended coordinates of Hisil, Wong, Carter and Dawson for a = -1, with T = E H left
as its two factors, as Seo and Azarderakhsh have it: a doubling never pays for that product.
A product's top word is below 3 t + 8 if its first factor's is t, and every cycle of dependence
passes through a tight result, so the top words of a point stay below 64.
"""

from asmgen.curve448 import routines
from asmgen.curve448.field import BYTES
from asmgen.curve448.routines import LOOSE_BYTES, Call
from asmgen.m4 import Function

POINT = {name: LOOSE_BYTES * k for k, name in enumerate("XYZEH")}
ADDEND = {name: BYTES * k for k, name in enumerate(("sum", "difference", "product"))}

DOUBLE: list[Call] = [
    ("accumulate", "E", "X", "Y", 1),
    ("square", "E", "E"),
    ("square", "X", "X"),
    ("square", "Y", "Y"),
    ("square", "Z", "Z"),
    ("accumulate", "H", "X", "Y", 1),
    ("subtract", "G", "X", "Y"),
    ("subtract", "E", "H", "E"),
    ("accumulate", "F", "Z", "G", 2),
    ("multiply", "X", "F", "E"),
    ("multiply", "Y", "H", "G"),
    ("multiply", "Z", "F", "G"),
]


def _addition(negated: bool) -> list[Call]:
    """Negating the addend exchanges its sum and difference, and so do F and G."""
    plus, minus, f, g = ("difference", "sum", "G", "F") if negated else ("sum", "difference", *"FG")
    return [
        ("multiply", "H", "H", "E"),
        ("multiply", "H", "H", "product"),
        ("subtract", f, "Z", "H"),
        ("add", g, "Z", "H"),
        ("subtract", "E", "Y", "X"),
        ("add", "H", "Y", "X"),
        ("multiply_tight", "X", "E", minus),
        ("multiply_tight", "Y", "H", plus),
        ("subtract", "E", "Y", "X"),
        ("accumulate", "H", "Y", "X", 1),
        ("multiply_tight", "X", "F", "E"),
        ("multiply", "Y", "H", "G"),
        ("multiply_tight", "Z", "F", "G"),
    ]


def parts() -> list[Function | str]:
    compiled = routines.compiled()
    addend = ", const curve448_addend *q"
    programs: list[tuple[str, str, str, list[dict[str, int]], list[Call]]] = [
        ("double", "", "p = 2 p", [], DOUBLE),
        ("add", addend, "p = p + q", [ADDEND], _addition(False)),
        ("subtract", addend, "p = p - q", [ADDEND], _addition(True)),
        ("scale_z", ", const fe448 *z", "Z = Z z", [{"z": 0}], [("multiply", "Z", "Z", "z")]),
    ]
    functions = [
        routines.program(
            f"curve448_{name}",
            f"void curve448_{name}(curve448_point *p{parameters})\n  {formula}",
            [POINT, *structures],
            calls,
            compiled,
        )
        for name, parameters, formula, structures, calls in programs
    ]
    return [*functions, *(routine.text() for routine in compiled.values())]
