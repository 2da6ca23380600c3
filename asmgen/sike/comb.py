"""The tables of families/sike/sike_comb.h."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass

from asmgen.curves.comb import Shape, multiples
from asmgen.sike import sources
from asmgen.sike.curve import Fp2, Point
from asmgen.sike.parameters import Parameters
from asmgen.text import c_array, c_file, words

LOWEST_HEIGHT = 5  # a lower multiple of P would save too few triplings for its flash


@dataclass(frozen=True)
class Comb:
    tables: int
    teeth: int


def edwards(point: Point) -> tuple[Fp2, Fp2]:
    root = point.a.of(-8).sqrt()
    assert root
    return root * point.x / point.y, (point.x - 1) / (point.x + 1)


def _array(parameters: Parameters, name: str, points: Iterable[Point], real: bool) -> str:
    coordinates = list(itertools.chain.from_iterable(map(edwards, points)))
    assert not (real and any(c.im for c in coordinates))
    parts = (part for c in coordinates for part in ([c.re] if real else [c.re, c.im]))
    field = parameters.field
    table = [word for part in parts for word in words(field.montgomery(part), field.n)]
    return c_array(f"static const uint32_t {name}[]", table)


def _comb(parameters: Parameters, side: int, comb: Comb) -> list[str]:
    real = side == 3
    p, q = parameters.basis3 if real else parameters.basis2
    bits = parameters.scalar3_bits if real else parameters.ea
    columns = -(-(bits - 1) // (comb.tables * comb.teeth))
    entries = itertools.chain(*multiples(q, Shape(comb.tables, comb.teeth, columns)))
    offset = (Point(p.a) if real else p) + (2 ** (comb.tables * comb.teeth * columns) - 1) * q
    return [
        _array(parameters, f"entries{side}", entries, real),
        _array(parameters, f"offsets{side}", [offset, offset + q], real),
        f"const sike_comb sike_comb{side} = {{\n"
        f"    .real = {str(real).lower()}, .tables = {comb.tables}, .teeth = {comb.teeth}, "
        f".columns = {columns}, .scalar_bits = {bits},\n"
        f"    .entries = entries{side}, .offsets = offsets{side},\n}};",
    ]


def tables_file(parameters: Parameters, combs: tuple[Comb, Comb], heights3: list[int]) -> str:
    """`heights3` is the first descent of the chain of degree 3."""
    points = []
    for height in (height for height in heights3 if height >= LOWEST_HEIGHT):
        x, y = edwards(3 ** (parameters.eb - height) * parameters.basis3[0])
        assert not x.re and not y.im
        points.append(sources.braced(sources.fp(parameters, part) for part in (x.im, y.re)))
    return c_file(
        sources.GENERATOR,
        '#include "sike_comb.h"',
        *_comb(parameters, 2, combs[0]),
        *_comb(parameters, 3, combs[1]),
        f"const fp sike_p3_multiples[][2] = {sources.braced(points)};",
        f"const uint8_t sike_p3_multiple_count = {len(points)};",
    )
