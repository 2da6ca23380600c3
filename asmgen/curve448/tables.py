"""Multiples of the base point, on the twisted curve, as the addends of edwards.py."""

from collections.abc import Iterable, Iterator
from functools import reduce

from asmgen.curve448 import curve
from asmgen.curve448.curve import BASE, TWISTED_D, L, P, Point
from asmgen.curve448.products import HALF, WORDS
from asmgen.text import c_file, rows, words

GENERATOR = "asmgen/curve448"

# These must agree with curve448_comb.h and ed448_verify_tables.h; the files check that they do.
COMBS, TEETH, SPACING = 6, 5, 15
ENTRIES = 1 << TEETH - 1
ODD_MULTIPLES, HALF_BITS = 32, 223

SLICE = 2  # words of each part of an addend that the look-up holds at once


def addend(point: Point) -> list[list[int]]:
    """(y + x) / 2, (y - x) / 2 and d x y"""
    x, y = point
    parts = curve.divide(y + x, 2), curve.divide(y - x, 2), TWISTED_D * x * y % P
    return [words(part, WORDS) for part in parts]


def _combs() -> Iterator[list[Point]]:
    """Entry e of a comb is the sum of its teeth: the top one, and each other with the sign that its
    bit of e gives. The base is a quarter of Ed448's, because the way back multiplies by four."""
    tooth = curve.times(pow(4, -1, L), curve.to_twisted(BASE))
    for _ in range(COMBS):
        teeth = []
        for _ in range(TEETH):
            teeth.append(tooth)
            tooth = curve.times(1 << SPACING, tooth)
        *lower, top = teeth
        yield [
            reduce(
                curve.add, (t if e >> k & 1 else curve.negate(t) for k, t in enumerate(lower)), top
            )
            for e in range(ENTRIES)
        ]


def _hexadecimal(numbers: Iterable[int], per_line: int, indent: int) -> str:
    return rows((f"{n:#010x}" for n in numbers), per_line, " " * indent)


def comb_file() -> str:
    text = ""
    for comb in _combs():
        entries = [addend(point) for point in comb]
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
    shape = f"CURVE448_COMBS == {COMBS} && CURVE448_TEETH == {TEETH}"
    return c_file(
        GENERATOR,
        '#include "curve448_comb.h"',
        f'_Static_assert({shape} && CURVE448_SPACING == {SPACING}, "stale");',
        f"const curve448_comb curve448_combs[CURVE448_COMBS] = {{\n{text}}};",
    )


def odd_multiples_file() -> str:
    text = ""
    for shift in (0, HALF_BITS):
        point = curve.times(1 << shift, curve.to_twisted(BASE))
        step = curve.add(point, point)
        text += "  {\n"
        for _ in range(ODD_MULTIPLES):
            parts = (f"{{{{\n{_hexadecimal(part, HALF, 8)}    }}}}" for part in addend(point))
            text += f"    {{{', '.join(parts)}}},\n"
            point = curve.add(point, step)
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
