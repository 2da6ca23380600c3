"""Constants, and multiples of the base point: as the addends of edwards.py, or small and plain."""

from collections.abc import Iterable, Iterator
from functools import reduce

from asmgen.curve448 import curve
from asmgen.curve448.curve import BASE, ED448, TWISTED, TWISTED_D, Curve, L, P, Point
from asmgen.curve448.products import HALF, WORDS
from asmgen.text import c_file, rows, words

GENERATOR = "asmgen/curve448"

# These must agree with the C headers; the generated files check that they do.
COMBS, TEETH, SPACING = 6, 5, 15
ENTRIES = 1 << TEETH - 1
SMALL_SHAPE = 3, 4, 38  # combs, teeth and spacing again
ODD_MULTIPLES, HALF_BITS = 32, 223

SLICE = 2  # words of each part of an addend that the look-up holds at once


def addend(point: Point) -> list[int]:
    """(y + x) / 2, (y - x) / 2 and d x y"""
    x, y = point
    return [curve.divide(y + x, 2), curve.divide(y - x, 2), TWISTED_D * x * y % P]


def _combs(on: Curve, base: Point, combs: int, teeth: int, spacing: int) -> Iterator[list[Point]]:
    """Entry e of a comb is the sum of its teeth: the top one, and each other with the sign that its
    bit of e gives."""
    tooth = base
    for _ in range(combs):
        points = []
        for _ in range(teeth):
            points.append(tooth)
            tooth = on.times(1 << spacing, tooth)
        *lower, top = points
        yield [
            reduce(on.add, (t if e >> k & 1 else curve.negate(t) for k, t in enumerate(lower)), top)
            for e in range(1 << teeth - 1)
        ]


def _same_shape(combs: int, teeth: int, spacing: int) -> str:
    shape = f"CURVE448_COMBS == {combs} && CURVE448_TEETH == {teeth}"
    return f'_Static_assert({shape} && CURVE448_SPACING == {spacing}, "stale");'


def _hexadecimal(numbers: Iterable[int], per_line: int, indent: int) -> str:
    return rows((f"{n:#010x}" for n in numbers), per_line, " " * indent)


def comb_file() -> str:
    """Its base is a quarter of Ed448's, because the way back multiplies by four."""
    text, base = "", TWISTED.times(pow(4, -1, L), curve.to_twisted(BASE))
    for comb in _combs(TWISTED, base, COMBS, TEETH, SPACING):
        entries = [[words(part, WORDS) for part in addend(point)] for point in comb]
        # The look-up negates d x y by complementing it and taking 1 from this word alone.
        assert all(entry[2][HALF] != 0xFFFFFFFF for entry in entries)
        data = (
            part[first + k]
            for first in range(0, WORDS, SLICE)
            for entry in entries
            for k in range(SLICE)
            for part in entry
        )
        text += f"    {{{{\n{_hexadecimal(data, 3 * SLICE, 8)}    }}}},\n"
    return c_file(
        GENERATOR,
        '#include "curve448_comb.h"',
        _same_shape(COMBS, TEETH, SPACING),
        f"const curve448_comb curve448_combs[CURVE448_COMBS] = {{\n{text}}};",
    )


def _elements(numbers: Iterable[int]) -> str:
    parts = (f"{{{{\n{_hexadecimal(words(n, WORDS), HALF, 8)}    }}}}" for n in numbers)
    return f"    {{{', '.join(parts)}}},\n"


def small_comb_file() -> str:
    text = ""
    for comb in _combs(ED448, BASE, *SMALL_SHAPE):
        # A negation complements x and takes 1 from this word alone.
        assert all(words(x, WORDS)[HALF] != 0xFFFFFFFF for x, _ in comb)
        text += f"  {{\n{''.join(map(_elements, comb))}  }},\n"
    return c_file(
        GENERATOR,
        '#include "ed448_small.h"',
        _same_shape(*SMALL_SHAPE),
        f"const ed448_comb ed448_combs[CURVE448_COMBS] = {{\n{text}}};",
    )


def odd_multiples_file() -> str:
    text = ""
    for shift in (0, HALF_BITS):
        point = TWISTED.times(1 << shift, curve.to_twisted(BASE))
        step = TWISTED.add(point, point)
        text += "  {\n"
        for _ in range(ODD_MULTIPLES):
            text += _elements(addend(point))
            point = TWISTED.add(point, step)
        text += "  },\n"
    shape = f"ED448_BASE_MULTIPLES == {ODD_MULTIPLES} && ED448_HALF_BITS == {HALF_BITS}"
    return c_file(
        GENERATOR,
        '#include "ed448_verify_tables.h"',
        f'_Static_assert({shape}, "stale");',
        f"const curve448_addend ed448_base_multiples[2][ED448_BASE_MULTIPLES] = {{\n{text}}};",
    )


def constants_file() -> str:
    def array(comment: str, declaration: str, number: int, count: int, depth: int) -> str:
        data = _hexadecimal(words(number, count), HALF, 4)
        return f"/* {comment} */\nstatic const {declaration} = {'{' * depth}\n{data}{'}' * depth};"

    return c_file(
        GENERATOR,
        '#include "curve448_field.h"',
        array("2^448 - 2^224 - 1", "fe448 curve448_p", P, WORDS, 2),
        array("L, the base point's order", f"uint32_t curve448_order[{WORDS}]", L, WORDS, 1),
        array("2^446 - L", f"uint32_t curve448_order_complement[{HALF}]", 2**446 - L, HALF, 1),
        array("x of Ed448's base point B", "fe448 curve448_base_x", BASE[0], WORDS, 2),
        array("y of B", "fe448 curve448_base_y", BASE[1], WORDS, 2),
        guard="CURVE448_CONSTANTS_H",
    )
