"""The constants of K-571's regular tau-adic recoding, and the table of its generator.

tau is the Frobenius map, with tau^2 + tau + 2 = 0. A pair (a, b) stands for a + b tau."""

import functools
import itertools
import math
import re
from dataclasses import dataclass
from pathlib import Path

from asmgen.text import c_file, rows, words

M, POLYNOMIAL = 571, 1 << 571 | 0x425
PARAMETERS = Path(__file__).parents[2] / "families/sec1/k571_parameters.c"
PLACES, FRACTION_BITS, LIMBS = 576, 576, 5
Pair = tuple[int, int]  # also a point, with x and y


def times(x: Pair, y: Pair) -> Pair:
    return x[0] * y[0] - 2 * x[1] * y[1], x[0] * y[1] + x[1] * y[0] - x[1] * y[1]


def norm(x: Pair) -> int:
    return x[0] ** 2 - x[0] * x[1] + 2 * x[1] ** 2


def conjugate(x: Pair) -> Pair:
    return x[0] - x[1], -x[1]


POWERS = list(itertools.accumulate([(0, 1)] * M, times, initial=(1, 0)))
DELTA = sum(x[0] for x in POWERS[:M]), sum(x[1] for x in POWERS[:M])  # its norm is the order


@dataclass(frozen=True)
class Window:
    width: int

    @property
    def root(self) -> int:
        """tau modulo tau^width."""
        size = 1 << self.width
        return next(t for t in range(0, size, 2) if (t * t + t + 2) % size == 0)

    @functools.cached_property
    def digits(self) -> list[Pair]:
        """For each odd number below 2^(width - 1), the least element that is congruent to it."""
        near = sorted(itertools.product(range(-12, 13), range(-12, 13)), key=norm)
        odd = range(1, 1 << self.width - 1, 2)
        found = [
            next((a, b) for a, b in near if (a + b * self.root - u) % (1 << self.width) == 0)
            for u in odd
        ]
        # What is left after the last place is odd and has a norm below 7, so it is 1 or -1.
        shrinks = math.sqrt(2) ** (self.width - 1)
        start = 2.1 * math.sqrt(norm(DELTA) / 2**PLACES)
        assert start + math.sqrt(max(map(norm, found))) / (shrinks - 1) < math.sqrt(7)
        return found

    def definition(self, name: str) -> str:
        digits = rows((f"{{{a}, {b}}}" for a, b in self.digits), 8, " " * 8)
        head = "{}, {}, {{{}, {}}}".format(
            self.width, self.root, *conjugate(POWERS[self.width - 1])
        )
        return f"const k571_window {name} = {{\n    {head},\n    {{\n{digits}    }},\n}};"

    def recipes(self) -> str:
        """Each digit as +-tau^k of an earlier one, plus or minus another."""
        made, lines = [0], []
        while len(made) < len(self.digits):
            ways = itertools.product(range(1, 6), made, made, (0, 1), (0, 1))
            for k, i, j, minus_i, minus_j in ways:
                x, y = times(POWERS[k], self.digits[i]), self.digits[j]
                total = tuple(
                    (-1) ** minus_i * a + (-1) ** minus_j * b for a, b in zip(x, y, strict=True)
                )
                if total in self.digits and (target := self.digits.index(total)) not in made:
                    made.append(target)
                    lines.append(f"    {{{target}, {k}, {i}, {minus_i}, {j}, {minus_j}}},\n")
                    break
            else:
                raise ValueError("a digit takes more than one addition")
        return f"const k571_recipe k571_recipes[] = {{\n{''.join(lines)}}};"


def _multiply(a: int, b: int) -> int:
    product = 0
    for bit in f"{b:b}":
        product = product << 1 ^ (product >> M - 1) * POLYNOMIAL ^ a * int(bit)
    return product


def _divide(a: int, b: int) -> int:
    u, v, g, h = b, POLYNOMIAL, 1, 0
    while u != 1:
        if (shift := u.bit_length() - v.bit_length()) < 0:
            u, v, g, h, shift = v, u, h, g, -shift
        u, g = u ^ v << shift, g ^ h << shift
    return _multiply(a, g)


def _add(p: Pair, q: Pair) -> Pair:
    slope = p[0] ^ _divide(p[1], p[0]) if p == q else _divide(p[1] ^ q[1], p[0] ^ q[0])
    x = _multiply(slope, slope) ^ slope ^ p[0] ^ q[0]
    return x, _multiply(slope, p[0] ^ x) ^ x ^ p[1]


def _base_table(window: Window) -> str:
    listed = PARAMETERS.read_text().partition("k571_generator")[2]
    encoded = bytes(int(byte, 16) for byte in re.findall(r"0x(\w\w)", listed))
    base = int.from_bytes(encoded[1:73]), int.from_bytes(encoded[73:145])
    squared = _multiply(base[0], base[0]), _multiply(base[1], base[1])
    entries = []
    for digit in window.digits:
        signed = [
            ((x, y ^ x if n < 0 else y), abs(n))
            for n, (x, y) in zip(digit, (base, squared), strict=True)
        ]
        x, y = functools.reduce(_add, [point for point, count in signed for _ in range(count)])
        first, second = (
            rows((f"{w:#010x}" for w in words(c, 18)), 6, " " * 8) for c in (x, x ^ _divide(y, x))
        )
        entries.append(f"    {{{{{{\n{first}    }}}}, {{{{\n{second}    }}}}}},\n")
    return f"const k571_lambda k571_base_table[] = {{\n{''.join(entries)}}};"


def _limbs(x: int) -> str:
    return "{" + ", ".join(f"{x >> 64 * k & 2**64 - 1:#x}" for k in range(LIMBS)) + "}"


def _reduction() -> str:
    """k / delta is k conjugate(delta) / n. The signs of its two parts move into the multiples."""
    order, lines = norm(DELTA), []
    for part, unit in zip(conjugate(DELTA), POWERS, strict=False):
        taken = times(DELTA, unit)
        numbers = (
            (abs(part) << FRACTION_BITS) // order,
            *(x * (1 if part < 0 else -1) for x in taken),
        )
        lines.append("    {\n" + "".join(f"        {_limbs(x)},\n" for x in numbers) + "    },\n")
    delta = "".join(f"    {_limbs(x)},\n" for x in DELTA)
    return (
        f"const k571_limbs k571_quotients[2][3] = {{\n{''.join(lines)}}};\n\n"
        f"const k571_limbs k571_delta[2] = {{\n{delta}}};"
    )


def tables(generator: str) -> str:
    narrow, wide = Window(5), Window(7)
    windows = narrow.definition("k571_narrow"), wide.definition("k571_wide")
    return c_file(
        generator,
        '#include "k571_tau.h"',
        *windows,
        narrow.recipes(),
        _reduction(),
        _base_table(wide),
    )
