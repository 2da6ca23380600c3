"""The four rounds of SIDH: a ladder, a chain of isogenies, and a key or an invariant in bytes."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

from asmgen.sike import strategy
from asmgen.sike_hardware import conversion
from asmgen.sike_hardware import formulas as f
from asmgen.sike_hardware.formulas import Fp2, Pair
from asmgen.sike_hardware.machine import SIKE, Area, Op, word
from asmgen.sike_hardware.program import Program
from asmgen.sike_hardware.routine import Routine

BASIS = 3  # points, which lie at the bottom of the stack while a key is made
PARTS = ("re", "im")


@dataclass(frozen=True)
class Side:
    prime: int
    bits: int  # of its scalar
    steps: int
    multiply: Callable[[Pair, Pair], Pair]
    new_curve: Callable[[Pair], Pair]
    new_map: Callable[[Pair], Callable[[Pair], Pair]]


TWO = Side(2, SIKE.ea, SIKE.ea // 2, f.quadruple, f.curve_of_degree_4, f.map_of_degree_4)
THREE = Side(3, SIKE.scalar3_bits, SIKE.eb, f.triple, f.curve_of_degree_3, f.map_of_degree_3)


def _basis(r: Routine, prime: int) -> list[Pair]:
    p, q = SIKE.basis2 if prime == 2 else SIKE.basis3
    return [(f.constant(r, one.x.re, one.x.im), f.constant(r, 1)) for one in (p, q, p - q)]


def _start_ladder(r: Routine, curve: Pair, points: list[Pair]) -> None:
    f.write_pair(r, "curve", curve)
    for name, point in zip(("other", "doubled", "summed"), points, strict=True):
        f.write_pair(r, name, point)


def _start_from_bases(r: Routine, side: Side) -> None:
    _start_ladder(r, (f.constant(r, 6 + 2), f.constant(r, 4)), _basis(r, side.prime))
    for k, point in enumerate(_basis(r, 5 - side.prime)):
        f.write_pair(r, f"stack{k}", point)


def _start_from_key(r: Routine) -> None:
    (u, v, w), one = (f.read(r, f"key{k}") for k in range(BASIS)), f.constant(r, 1)
    _start_ladder(r, f.curve_through(u, v, w, one), [(x, one) for x in (u, v, w)])


def _ladder_step(r: Routine) -> None:
    """`summed` is P where the bit is 1, and P - Q where it is 0."""
    both = f.read_pair(r, "summed"), f.read_pair(r, "other")
    summed, other, q = (
        f.chosen(r, *both),
        f.chosen(r, *both[::-1]),
        f.spread(f.read_pair(r, "doubled")),
    )
    f.write_pair(r, "other", other)
    f.write_pair(r, "summed", f.add(summed, q, other))
    f.write_pair(r, "doubled", f.double(f.read_pair(r, "curve"), *q))


def _end_ladder(r: Routine, side: Side) -> None:
    f.write_pair(r, "kernel", f.chosen(r, f.read_pair(r, "other"), f.read_pair(r, "summed")))
    if side is THREE:
        plus, c4 = f.read_pair(r, "curve")
        f.write(r, "curve.1", plus - c4)


def _ladder(p: Program, side: Side, scalar: Area) -> None:
    p.emit(Op.SEEK, scalar.address)
    for start in range(0, side.bits, 8):
        p.emit(Op.KEY, (1 << (bits := min(8, side.bits - start))) - 1)
        p.call(_ladder_step, times=bits, first=[word(Op.NEXT_BIT)])
    p.emit(Op.NEXT_BIT)  # a zero, which leaves P as `other`
    p.call(_end_ladder, side)


def _set_aside(r: Routine, level: int) -> None:
    f.write_pair(r, f"stack{level}", f.read_pair(r, "kernel"))


def _multiply(r: Routine, side: Side) -> None:
    f.write_pair(r, "kernel", side.multiply(f.read_pair(r, "curve"), f.read_pair(r, "kernel")))


def _isogeny(r: Routine, side: Side, points: int) -> None:
    """The top point of the stack becomes the next to be multiplied."""
    kernel = f.read_pair(r, "kernel")
    if points:
        image = side.new_map(kernel)
    f.write_pair(r, "curve", side.new_curve(kernel))
    for level in reversed(range(points)):
        name = f"stack{level}"
        f.write_pair(r, "kernel" if level == points - 1 else name, image(f.read_pair(r, name)))


@functools.cache
def _next_heights(side: Side) -> list[int]:
    """An optimal strategy, weighed with the scheduled routines."""
    p = Program()
    push = (p.routine(_isogeny, side, 8)[1] - p.routine(_isogeny, side, 4)[1]) // 4
    multiply = p.routine(_multiply, side)[1]
    return strategy.next_heights(side.steps, strategy.Costs(push, multiply, multiply, 0))


def _chain(p: Program, side: Side, kept: int) -> None:
    """With `kept` points, the last of them ends as the kernel."""
    heights = [side.steps]
    while heights:
        while heights[-1] > 1:
            p.call(_set_aside, kept + len(heights) - 1)
            heights.append(_next_heights(side)[heights[-1]])
            p.call(_multiply, side, times=heights[-2] - heights[-1])
        heights = [height - 1 for height in heights[:-1]]
        p.call(_isogeny, side, kept + len(heights))


def _take_norm(r: Routine, z: Fp2) -> None:
    f.write(r, "denominator", z)
    r.write("inverse", z.re * z.re + z.im * z.im)


def _reciprocal(r: Routine) -> Fp2:
    z, inverse = f.read(r, "denominator"), r.read("inverse")
    return Fp2(z.re * inverse, (r.constant(0) - z.im) * inverse)


def _images(r: Routine) -> list[Pair]:
    return [f.read_pair(r, name) for name in ("stack0", "stack1", "kernel")]


def _before_key(r: Routine) -> None:
    (_, a), (_, b), (_, c) = _images(r)
    _take_norm(r, a * b * c)


def _after_key(r: Routine) -> None:
    points, inverse = _images(r), _reciprocal(r)
    for k, (x, _) in enumerate(points):
        f.write(r, f"key{k}", x * inverse * (points[k - 1][1] * points[k - 2][1]))


def _before_invariant(r: Routine, side: Side) -> None:
    first, second = f.read_pair(r, "curve")
    if side is TWO:
        numerator, denominator = f.j_invariant(r, (first.doubled() - second).doubled(), second)
    else:
        numerator, denominator = f.j_invariant(r, (first + second).doubled(), first - second)
    f.write(r, "key0", numerator)
    _take_norm(r, denominator)


def _after_invariant(r: Routine) -> None:
    f.write(r, "key0", f.read(r, "key0") * _reciprocal(r))


def _places(area: Area) -> list[tuple[int, str]]:
    addresses = range(area.address, area.address + area.size, SIKE.fp_bytes)
    return [(address, f"key{k // 2}.{PARTS[k % 2]}") for k, address in enumerate(addresses)]


def make_key(p: Program, side: Side, scalar: Area, key: Area) -> None:
    p.call(_start_from_bases, side)
    _ladder(p, side, scalar)
    _chain(p, side, BASIS)
    p.call(_before_key)
    conversion.invert(p)
    p.call(_after_key)
    for place in _places(key):
        conversion.store(p, *place)


def agree(p: Program, side: Side, scalar: Area, key: Area, invariant: Area) -> None:
    for address, name in _places(key):
        conversion.load(p, name, address)
    p.call(_start_from_key)
    _ladder(p, side, scalar)
    _chain(p, side, 0)
    p.call(_before_invariant, side)
    conversion.invert(p)
    p.call(_after_invariant)
    for place in _places(invariant):
        conversion.store(p, *place)
