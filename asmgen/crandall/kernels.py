"""The functions of the field that C calls, and the comb's addition."""

from collections.abc import Callable

from asmgen.crandall.curves import Curve
from asmgen.crandall.field import Element, Field, Tiling
from asmgen.crandall.ladder import TILINGS
from asmgen.m4 import Block, Function, compile_block, kernel

X, Y, Z, T = range(4)
SUM, DIFFERENCE, PRODUCT = range(3)
FORMULAS: dict[str, tuple[str, Callable[[Field, Element, Element], Element]]] = {
    "mul": ("a b", Field.multiply),
    "add": ("a + b", Field.add),
    "sub": ("a - b", Field.subtract),
}


def basic(curve: Curve) -> list[Function]:
    functions = []
    for operation, (formula, write) in FORMULAS.items():
        block, name = Block(), f"{curve.name}_fe_{operation}"
        c, a, b = (block.argument(f"r{k}") for k in range(3))
        f = Field(block, curve, TILINGS[curve.words])
        f.store(c, write(f, f.at(a), f.at(b)))
        contract = f"void {name}(fe *c, const fe *a, const fe *b)\n  c = {formula}"
        functions.append(kernel(name, contract, [block]))
    return functions


def addition(curve: Curve, tiling: Tiling) -> Block:
    """Hisil, Wong, Carter and Dawson's formula for a = -1, with their names. The entry's negative
    has its first two elements exchanged, and exchanges F and G."""
    block = Block()
    point, entry, mask = (block.argument(f"r{k}") for k in range(3))
    f, (_, ge) = Field(block, curve, tiling), block.with_ge("uadd8", mask, mask)
    plus, minus = f.at(entry, SUM), f.at(entry, DIFFERENCE)
    a = f.multiply(f.select(ge, plus, minus), f.subtract(f.at(point, Y), f.at(point, X)))
    b = f.multiply(f.select(ge, minus, plus), f.add(f.at(point, Y), f.at(point, X)))
    e, h = f.subtract(b, a), f.add(b, a)
    c = f.multiply(f.at(entry, PRODUCT), f.at(point, T))
    less, more = f.subtract(f.at(point, Z), c), f.add(f.at(point, Z), c)
    f.store(point, f.multiply(less, more), Z)
    f.store(point, f.multiply(f.select(ge, more, less), e), X)
    f.store(point, f.multiply(f.select(ge, less, more), h), Y)
    f.store(point, f.multiply(e, h), T)
    return block


def add_entry(curve: Curve) -> Function:
    name = f"{curve.name}_add_entry"
    contract = f"""
void {name}(edwards_point *point, const comb_entry *entry, uint32_t subtract)
  point += entry if `subtract` is zero, and point -= entry if it is all ones
"""
    code = compile_block(addition(curve, TILINGS[curve.words]), fpu=range(16))
    return Function(name, contract, code)
