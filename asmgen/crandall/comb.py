"""The tables of crandall_comb.h.

They lie on a curve with a = -1, where additions are cheapest. For a curve with a = 1 that is the
one with d - 1, to which an isogeny of degree 4 leads."""

from asmgen.avr import lookup
from asmgen.crandall.curves import TEETH, Curve, Point
from asmgen.text import rows, words


class _Twisted:
    def __init__(self, curve: Curve) -> None:
        p = self.p = curve.p
        self.order, self.base = curve.order, curve.base
        self.d = curve.d[0] * pow(curve.d[1], -1, p) % p
        if curve.a == 1:
            x, y = curve.base
            image = (
                2 * x * y * pow(y * y - x * x, -1, p),
                (y * y + x * x) * pow(2 - y * y - x * x, -1, p),
            )
            self.d -= 1
            self.base = self.times(pow(4, -1, curve.order), image)  # the way back multiplies by 4
        x, y = self.base
        assert (y * y - x * x - 1 - self.d * (x * y) ** 2) % p == 0

    def add(self, one: Point, other: Point) -> Point:
        (x, y), (u, v), p = one, other, self.p
        t = self.d * x * y * u * v % p
        inverse = pow(1 - t * t, -1, p)
        return (x * v + y * u) * (1 - t) * inverse % p, (y * v + x * u) * (1 + t) * inverse % p

    def times(self, k: int, point: Point) -> Point:
        total = 0, 1
        for bit in bin(k % self.order)[2:]:
            total = self.add(total, total)
            total = self.add(total, point) if bit == "1" else total
        return total


def _elements(curve: Curve, *numbers: int, indent: str) -> str:
    def element(number: int) -> str:
        cells = (f"{word:#010x}" for word in words(number, curve.words))
        lines = rows(cells, curve.words // 2, indent + "    ")
        return f"{indent}{{{{\n{lines}{indent}}}}},\n"

    return "".join(map(element, numbers))


def _interleaved(curve: Curve, entries: list[list[int]]) -> list[list[int]]:
    size = 4 * curve.words
    content = lookup.interleaved(
        [b"".join(number.to_bytes(size, "little") for number in entry) for entry in entries]
    )
    numbers = [
        int.from_bytes(content[k : k + size], "little") for k in range(0, len(content), size)
    ]
    return [numbers[k : k + 3] for k in range(0, len(numbers), 3)]


def tables(curve: Curve, for_avr: bool = False) -> str:
    """A bit b is the sign 2 b - 1 on half its weight, and the halves that remain make the start."""
    group, signs = _Twisted(curve), curve.combs * TEETH * curve.spacing
    assert curve.cleared + signs >= curve.bits
    powers = [group.times(1 << curve.cleared - 1, group.base)]
    while len(powers) < signs:
        powers.append(group.add(powers[-1], powers[-1]))
    doublings = pow(2, 1 - curve.spacing, curve.order)
    x, y = group.times(((1 << signs) - 1) * doublings, powers[0])
    start = _elements(curve, x % curve.p, y % curve.p, 1, x * y % curve.p, indent="    ")
    text = f"const PKM4_FLASH edwards_point CURVE(comb_start) = {{\n{start}}};\n\n"
    text += "const PKM4_FLASH comb_table CURVE(combs)[COMBS] = {\n"
    half, teeth = pow(2, -1, curve.p), powers[:: curve.spacing]
    for at in range(0, len(teeth), TEETH):
        *lower, top = teeth[at : at + TEETH]
        entries = [top]
        for x, y in reversed(lower):
            entries = [group.add(entry, tooth) for entry in entries for tooth in ((-x, y), (x, y))]
        parts = (((y + x) * half, (y - x) * half, group.d * x * y) for x, y in entries)
        stored = [[number % curve.p for number in part] for part in parts]
        if for_avr:
            stored = _interleaved(curve, stored)
        inside = "".join(
            f"        {{\n{_elements(curve, *p, indent=' ' * 12)}        }},\n" for p in stored
        )
        text += f"    {{{{\n{inside}    }}}},\n"
    return text + "};"
