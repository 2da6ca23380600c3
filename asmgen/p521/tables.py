"""The combs of the generator, as p521_comb.h describes them."""

from collections.abc import Callable, Sequence

from asmgen.p521.products import WORDS
from asmgen.text import c_file, rows, words

GENERATOR = "asmgen/p521"
COMBS, TEETH, SPACING = 7, 5, 15

P = 2**521 - 1
BASE = (
    int(
        "00c6858e06b70404e9cd9e3ecb662395b4429c648139053fb521f828af606b4d3d"
        "baa14b5e77efe75928fe1dc127a2ffa8de3348b3c1856a429bf97e7e31c2e5bd66",
        16,
    ),
    int(
        "011839296a789a3bc0045c8a5fb42c7d1bd998f54449579b446817afbd17273e66"
        "2c97ee72995ef42640c550b9013fad0761353c7086a272c24088be94769fd16650",
        16,
    ),
)

Point = tuple[int, int]
Limbs = Callable[[int], Sequence[int]]  # how a processor holds an element


def _add(a: Point, b: Point) -> Point:
    rise, run = (3 * a[0] ** 2 - 3, 2 * a[1]) if a == b else (b[1] - a[1], b[0] - a[0])
    slope = rise * pow(run, -1, P)
    x = (slope**2 - a[0] - b[0]) % P
    return x, (slope * (a[0] - x) - a[1]) % P


def _teeth() -> list[Point]:
    doublings = [BASE]
    while len(doublings) < COMBS * TEETH * SPACING:
        doublings.append(_add(doublings[-1], doublings[-1]))
    return doublings[::SPACING]


def _comb(teeth: list[Point]) -> list[Point]:
    entries = teeth[-1:]
    for x, y in reversed(teeth[:-1]):
        entries = [_add(entry, tooth) for entry in entries for tooth in ((x, P - y), (x, y))]
    return entries


def _entry(point: Point, limbs: Limbs) -> str:
    x, y = (rows((f"{w:#010x}" for w in limbs(c)), 6, " " * 12) for c in point)
    return f"        {{{{{{\n{x}        }}}}, {{{{\n{y}        }}}}}},\n"


def comb_file(limbs: Limbs = lambda x: words(x, WORDS)) -> str:
    teeth = _teeth()
    combs = (_comb(teeth[at : at + TEETH]) for at in range(0, len(teeth), TEETH))
    body = "".join(
        "    {{\n" + "".join(_entry(point, limbs) for point in comb) + "    }},\n" for comb in combs
    )
    table = f"const p521_table p521_combs[{COMBS}] = {{\n{body}}};"
    return c_file(GENERATOR, '#include "p521_comb.h"', table)
