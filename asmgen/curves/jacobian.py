"""The group law of y^2 = x^3 - 3 x + b, on the points of families/ec/ec_weierstrass.h."""

from collections.abc import Callable, Mapping

from asmgen.curves.calls import Calls, Name
from asmgen.curves.field import E, Element, Field, Unrolled
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Block, Function, compile_block

ARGUMENTS = {"double": ["xyz"], "add": ["xyz", "uv", "h"]}  # the elements that each points to
CONTRACTS = {
    "double": "void {}(jacobian_point *p)\n  p = 2 p",
    "add": """
void {}(jacobian_point *p, const affine_point *q, fe *ratio)
  p = p + q, unless they are equal or opposite; p's z is multiplied by *ratio
""",
}


def double(f: Field[E], p: Mapping[str, E], give: Callable[[str, E], None]) -> None:
    """With m = (x - z^2) (x + z^2) and s = x y^2, the double is
    x' = 9 m^2 - 8 s,  y' = m (12 s - 3 x') - 8 y^4,  z' = 2 y z."""
    x, y, z = p["x"], p["y"], p["z"]
    zz = f.square(z)
    m = f.multiply(f.subtract(x, zz), f.add(x, zz))
    m = f.tighten(m if f.combines else f.accumulate(m, 3))
    z = f.multiply(y, z)
    give("z", f.add(z, z))
    yy = f.square_tight(y)
    s = f.multiply(x, yy)
    if f.combines:
        give("x", x := f.combine(9, f.square(m), 8, s))
        difference = f.combine(12, s, 3, x)
    else:  # with 3 m and 4 s, the rest needs no factors
        s = f.accumulate(s, 4)
        give("x", x := f.tighten(f.subtract(f.subtract(f.square(m), s), s)))
        difference = f.subtract(s, x)
    give("y", f.combine(1, f.multiply(difference, m), 8, f.square(yy)))


def add(f: Field[E], p: Mapping[str, E], give: Callable[[str, E], None]) -> None:
    """With (x + h, y + r) the other point at the same z, and v = x h^2, the sum is
    x' = r^2 - h^3 - 2 v,  y' = r (v - x') - y h^3,  z' = z h."""
    x, y, z = p["x"], p["y"], p["z"]
    zz = f.square_tight(z)
    give("h", h := f.tighten(f.subtract(f.multiply(p["u"], zz), x)))
    r = f.tighten(f.subtract(f.multiply(f.multiply(z, zz), p["v"]), y))
    give("z", f.multiply(z, h))
    hh = f.square_tight(h)
    cube, v = f.tighten(f.multiply(h, hh)), f.multiply(x, hh)
    give("x", x := f.subtract(f.subtract(f.subtract(f.square(r), cube), v), v))
    give("y", f.subtract(f.multiply(f.subtract(v, x), r), f.multiply(y, cube)))


def small(name: str, operation: str, calls: Calls, routines: Routines) -> Function:
    rows, results = ARGUMENTS[operation], dict[str, Name]()
    given = {letter: calls.argument(letter) for row in rows for letter in row}
    (double if operation == "double" else add)(calls, given, results.__setitem__)
    contract = CONTRACTS[operation].format(name)
    return routines.caller(name, contract, calls.finished(results), *map(routines.row, rows))


def fused(name: str, operation: str, field: Callable[[Block], Unrolled]) -> Function:
    f = field(Block())
    pointers = {row: f.block.argument(f"r{k}") for k, row in enumerate(ARGUMENTS[operation])}
    places = {x: (pointer, k) for row, pointer in pointers.items() for k, x in enumerate(row)}

    def give(letter: str, element: Element) -> None:
        f.store(places[letter][0], element, places[letter][1])

    given = {letter: f.at(*place) for letter, place in places.items()}
    (double if operation == "double" else add)(f, given, give)
    code = compile_block(f.block, fpu=range(16))
    return Function(name, CONTRACTS[operation].format(name), code)
