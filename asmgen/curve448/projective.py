"""The group law of ed448/m4small. It stays on Ed448 itself, whose points take less flash."""

from asmgen.curve448.curve import D
from asmgen.curves.calls import Calls
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Function


def doubling(routines: Routines) -> Function:
    """RFC 8032, section 5.2.4, with the signs of all three results turned."""
    f = Calls()
    x, y, z = map(f.argument, "xyz")
    b, c, d, h = f.square(f.add(x, y)), f.square(x), f.square(y), f.square(z)
    e, difference = f.add(c, d), f.subtract(d, c)
    b, j = f.subtract(b, e), f.subtract(f.add(h, h), e)
    f.finished({"x": f.multiply(b, j), "y": f.multiply(difference, e), "z": f.multiply(j, e)})
    contract = "void ed448_double(projective_point *p)\n  p = 2 p"
    return routines.caller("ed448_double", contract, f, routines.row("xyz"))


def addition(routines: Routines) -> Function:
    """The same section's, in which the two z appear only as their product."""
    f = Calls()
    x, y, z, x2, y2 = map(f.argument, ("x", "y", "z", "x2", "y2"))
    c, d, h = f.multiply(x, x2), f.multiply(y, y2), f.multiply(f.add(x, y), f.add(x2, y2))
    x, y = f.subtract(f.subtract(h, c), d), f.subtract(d, c)
    e, b = f.multiply(c, d), f.square(z)
    less = f.accumulate(e, -D, b)
    more = f.subtract(f.add(b, b), less)
    x, y = f.multiply(f.multiply(x, z), less), f.multiply(f.multiply(y, z), more)
    f.finished({"x": x, "y": y, "z": f.multiply(less, more)})
    contract = "void ed448_add(projective_point *p, const fe *x, const fe *y)\n  p = p + (x, y)"
    return routines.caller("ed448_add", contract, f, routines.row("xyz"), {"x2": 0}, {"y2": 0})
