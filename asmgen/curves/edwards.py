"""Twisted Edwards curves with a = -1, on the points and addends of families/ec/ec_edwards.h.

These are the extended coordinates of Hisil, Wong, Carter and Dawson, with T = E H left as its two
factors, as Seo and Azarderakhsh have it: a doubling never pays for that product.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from asmgen.bignum.lookup import FRAME, LookUp
from asmgen.curves import comb, headers
from asmgen.curves.calls import Calls
from asmgen.curves.field import E, Field, Unrolled
from asmgen.curves.groups import Edwards
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Block, Function, compile_block
from asmgen.text import words

POINT, ADDEND = ("x", "y", "z", "e", "h"), ("sum", "difference", "product")

CONTRACTS = {
    "double": "void {}(edwards_point *p)\n  p = 2 p",
    "add": "void {}(edwards_point *p, const edwards_addend *q)\n  p = p + q",
    "subtract": "void {}(edwards_point *p, const edwards_addend *q)\n  p = p - q",
}


def _point(field: Field[E], e: E, f: E, g: E, h: E) -> dict[str, E]:
    """(e / g, h / f), for tight e and g."""
    x, y, z = field.multiply(f, e), field.multiply(h, g), field.multiply(f, g)
    return dict(zip(POINT, (x, y, z, e, h), strict=True))


def double(f: Field[E], p: Mapping[str, E]) -> dict[str, E]:
    """With the signs of E, F, G and H turned."""
    square = f.square(f.tighten(f.accumulate(p["x"], 1, p["y"])))
    xx, yy, zz = (f.square(f.tighten(p[name])) for name in "xyz")
    h, g = f.accumulate(xx, 1, yy), f.subtract(xx, yy)
    return _point(f, f.subtract(h, square), f.accumulate(zz, 2, g), g, h)


def add(f: Field[E], p: Mapping[str, E], is_negated: bool = False) -> dict[str, E]:
    """Negating the addend exchanges its sum with its difference, and F with G."""
    c = f.multiply(f.multiply(p["h"], p["e"]), p["product"])
    less, more = f.subtract(p["z"], c), f.add(p["z"], c)
    plus, minus = p["sum"], p["difference"]
    if is_negated:
        plus, minus, less, more = minus, plus, more, less
    a, b = f.subtract(p["y"], p["x"]), f.add(p["y"], p["x"])
    a, b = f.multiply(a, minus), f.multiply(b, plus)
    return _point(f, f.subtract(b, a), less, more, f.accumulate(b, 1, a))


def formula(operation: str, f: Field[E], p: Mapping[str, E]) -> dict[str, E]:
    return double(f, p) if operation == "double" else add(f, p, operation == "subtract")


def as_calls(calls: Calls, operation: str) -> Calls:
    given = {name: calls.argument(name, name in ("e", *ADDEND)) for name in (*POINT, *ADDEND)}
    return calls.finished(formula(operation, calls, given))


def small(name: str, operation: str, calls: Calls, routines: Routines, words: int) -> Function:
    """An addend's elements have so many words, and a point's are as the routines have them."""
    structures = [routines.row(POINT)]
    if operation != "double":
        structures.append({element: 4 * words * k for k, element in enumerate(ADDEND)})
    contract = CONTRACTS[operation].format(name)
    return routines.caller(name, contract, as_calls(calls, operation), *structures)


def fused(name: str, operation: str, field: Callable[[Block], Unrolled]) -> Function:
    """For a field whose elements are tight in memory."""
    f = field(Block())
    point, addend = f.block.argument("r0"), f.block.argument("r1")
    given = {element: f.at(point, k) for k, element in enumerate(POINT)}
    given |= {element: f.at(addend, k) for k, element in enumerate(ADDEND)}
    for k, element in enumerate(formula(operation, f, given).values()):
        f.store(point, element, k)
    code = compile_block(f.block, fpu=range(16))
    return Function(name, CONTRACTS[operation].format(name), code)


def addend(point: Edwards) -> list[int]:
    """The words of (y + x) / 2, (y - x) / 2 and d x y."""
    p, x, y, half = point.p, point.x, point.y, (point.p + 1) // 2
    parts = (y + x) * half, (y - x) * half, point.d * x * y
    return [word for part in parts for word in words(part % p, -(-p.bit_length() // 32))]


def odd_multiples(generator: str, base: Edwards, order: int, count: int) -> str:
    """ec_odd_multiples.h, for verification: of the base point, and of 2^HALF_BITS times it."""
    half_bits, table = (order.bit_length() + 1) // 2, list[int]()
    for point in base.twisted(), 2**half_bits * base.twisted():
        twice = point + point
        for _ in range(count):
            table += addend(point)
            point += twice
    declaration = "static const edwards_addend CURVE(odd_multiples)[2][BASE_MULTIPLES]"
    return headers.multiples(generator, "ec_edwards.h", count, declaration, table)


@dataclass(frozen=True)
class Negation:
    """-w is the complement of w, less `amount` in word `at`. In no table does that borrow."""

    at: int
    amount: int

    def macros(self) -> dict[str, int]:
        return {"NEGATION_WORD": self.at, "NEGATION_AMOUNT": self.amount}

    def check(self, element: Sequence[int]) -> None:
        assert element[self.at] + self.amount < 1 << 32


def combs(
    base: Edwards, order: int, shape: comb.Shape, negation: Negation
) -> list[list[list[int]]]:
    """The words of each entry of each comb. Where the twisted curve is an isogenous one, they are
    of a quarter of the base point, because the way back multiplies by four."""
    start = base if base.a == -1 else pow(4, -1, order) * base.twisted()
    tables = [list(map(addend, table)) for table in comb.multiples(start, shape)]
    for entry in (entry for table in tables for entry in table):
        negation.check(entry[2 * len(entry) // 3 :])
    return tables


@dataclass(frozen=True, kw_only=True)
class SignedLookUp(LookUp):
    """Reads an addend, two words of each part at a time, and negates it on its way out."""

    negation: Negation
    is_sliced: bool = True
    SIGN = f"[sp, #{FRAME}]"

    @property
    def slices(self) -> list[list[int]]:
        n = self.words // 3
        return [[part * n + at + k for k in (0, 1) for part in range(3)] for at in range(0, n, 2)]

    def contract(self, name: str) -> str:
        return f"""
void {name}(edwards_addend *q, const uint32_t *comb, uint32_t index, uint32_t negate)
  q = entry `index` of {self.entries}, negated if `negate` is all ones, and not if it is zero
  No address depends on index or negate.
"""

    def around(self, loop: list[str]) -> tuple[list[str], int]:
        """The loop leaves r0 at the second part, and the sign in r12."""
        word = f"[r0, #{4 * (self.words // 3 + self.negation.at)}]"
        less = [f"movw r3, #{self.negation.amount}", "mla r2, r12, r3, r2"]
        start = [f"str.w r3, {self.SIGN}"]
        return [*start, *loop, f"ldr.w r2, {word}", *less, f"str.w r2, {word}"], FRAME + 4

    def store(self, kept: Sequence[str]) -> list[str]:
        lines, part = [f"ldr.w r12, {self.SIGN}", "uadd8 lr, r12, r12"], 4 * self.words // 3
        for k in (0, 1):
            total, difference, product = kept[3 * k : 3 * k + 3]
            lines += [f"sel lr, {difference}, {total}", f"str.w lr, [r0, #{4 * k}]"]
            lines += [f"sel lr, {total}, {difference}", f"str.w lr, [r0, #{part + 4 * k}]"]
            lines += [f"eor.w lr, {product}, r12", f"str.w lr, [r0, #{2 * part + 4 * k}]"]
        return [*lines, "add.w r0, r0, #8"]
