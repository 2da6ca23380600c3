"""The tables of Hamburg's signed combs, as families/ec/ec_comb.h reads them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from asmgen.curves.groups import Point
from asmgen.text import c_array, c_file

P = TypeVar("P", bound=Point)


@dataclass(frozen=True)
class Shape:
    combs: int
    teeth: int
    spacing: int  # of the teeth, in bits

    @property
    def signs(self) -> int:
        return self.combs * self.teeth * self.spacing

    @property
    def entries(self) -> int:
        return 1 << self.teeth - 1


def multiples(base: P, shape: Shape) -> Iterator[list[P]]:
    """Entry e of a comb is the sum of its teeth: the top one, and each other with the sign that its
    bit of e gives."""
    for _ in range(shape.combs):
        teeth = []
        for _ in range(shape.teeth):
            teeth.append(base)
            base = 2**shape.spacing * base
        comb = [teeth.pop()]
        for tooth in teeth:
            comb = [entry - tooth for entry in comb] + [entry + tooth for entry in comb]
        yield comb


def header(generator: str, shape: Shape, combs: Iterable[Sequence[int]]) -> str:
    """ec_comb_tables.h, from each comb's words in the order in which they are read."""
    tables = list(combs)
    sizes = f"COMBS = {shape.combs}, TEETH = {shape.teeth}, SPACING = {shape.spacing}"
    declaration = """\
/* They start on a 16-byte line of flash, so that a look-up waits for fewer lines. */
static const PKM4_FLASH uint32_t CURVE(combs)[COMBS * COMB_WORDS] __attribute__((aligned(16)))"""
    return c_file(
        generator,
        '#include "ec_field.h"\n#include "pkm4_flash.h"',
        f"enum {{ {sizes}, COMB_WORDS = {len(tables[0])} }};",
        c_array(declaration, [word for table in tables for word in table]),
        guard="EC_COMB_TABLES_H",
    )
