"""The AES S-box as a table, and as a circuit that inverts through GF(16) and GF(4)."""

import functools
import itertools
import operator
from collections import Counter
from collections.abc import Callable, Iterable

from asmgen.text import IN_FLASH, c_array, c_file

GENERATOR = "asmgen/symmetric"
AFFINE_CONSTANT = 0x63

Form = int  # a sum of signals, one bit for each: the eight inputs, then the AND gates
Element = tuple[Form, ...]  # of GF(256), in AES's own basis


def xor(terms: Iterable[int]) -> int:
    return functools.reduce(operator.xor, terms, 0)


@functools.cache
def times(a: int, b: int) -> int:
    product = xor(a << k for k in range(8) if b >> k & 1)
    for k in reversed(range(7)):
        product ^= (product >> 8 + k & 1) * 0x11B << k
    return product


def power(a: int, exponent: int) -> int:
    return functools.reduce(times, [a] * exponent, 1)


def conjugate(a: int, bits: int) -> int:
    """In the field of 2^bits elements, over the one of half as many bits."""
    return power(a, 1 << bits // 2)


def affine_part(a: int) -> int:
    return xor((a << k | a >> 8 - k) & 0xFF for k in range(5))


def table_header() -> str:
    sbox = [affine_part(power(a, 254)) ^ AFFINE_CONSTANT for a in range(256)]
    column = [times(s, 2) | s << 8 | s << 16 | times(s, 3) << 24 for s in sbox]
    table = c_array("static const IN_FLASH uint32_t aes_column[256]", column)
    return c_file(GENERATOR, "#include <stdint.h>", IN_FLASH, table)


def mapped(linear: Callable[[int], int], a: Element) -> Element:
    return tuple(xor(a[j] for j in range(8) if linear(1 << j) >> k & 1) for k in range(8))


def combination(*terms: tuple[int, Element]) -> Element:
    scaled = [mapped(functools.partial(times, factor), a) for factor, a in terms]
    return tuple(map(xor, zip(*scaled, strict=True)))


def square(a: Element) -> Element:
    return mapped(lambda x: times(x, x), a)


class Tower:
    """The field of 2^bits elements is pairs a0 + a1 g over the one below. g = roots[bits], and
    its conjugate is g + 1."""

    def __init__(self, roots: dict[int, int]) -> None:
        self.roots = roots
        self.gates: list[tuple[Form, Form]] = []

    def halves(self, a: Element, bits: int) -> tuple[Element, Element]:
        high = mapped(lambda x: x ^ conjugate(x, bits), a)
        return combination((1, a), (self.roots[bits], high)), high

    def multiply(self, a: Element, b: Element, bits: int) -> Element:
        """By Karatsuba's three products."""
        if bits == 1:
            self.gates.append((a[0], b[0]))
            return (1 << 7 + len(self.gates), *[0] * 7)
        (a0, a1), (b0, b1), g = self.halves(a, bits), self.halves(b, bits), self.roots[bits]
        pairs = (a0, b0), (a1, b1), (combination((1, a0), (1, a1)), combination((1, b0), (1, b1)))
        low, high, both = (self.multiply(x, y, bits // 2) for x, y in pairs)
        return combination((1 ^ g, low), (times(g, g) ^ g, high), (g, both))

    def invert(self, a: Element, bits: int) -> Element:
        """The conjugate over the norm."""
        if bits == 2:
            return square(a)
        (a0, a1), g, half = self.halves(a, bits), self.roots[bits], bits // 2
        cross = self.multiply(a0, a1, half)
        norm = combination((1, square(a0)), (1, cross), (times(g, g ^ 1), square(a1)))
        inverse = self.invert(norm, half)
        low, high = self.multiply(a0, inverse, half), self.multiply(a1, inverse, half)
        return combination((1, low), (g ^ 1, high))


def circuit(roots: dict[int, int]) -> list[str]:
    tower = Tower(roots)
    outputs = mapped(affine_part, tower.invert(tuple(1 << k for k in range(8)), 8))
    gates = {8 + k: ("&", *operands) for k, operands in enumerate(tower.gates)}
    forms = sorted({*outputs, *itertools.chain(*tower.gates)})
    sums = {form: {k for k in range(form.bit_length()) if form >> k & 1} for form in forms}
    # Paar's method: make the pair that most sums still hold, until each sum is one signal.
    while pairs := Counter(p for s in sums.values() for p in itertools.combinations(sorted(s), 2)):
        pair, signal = pairs.most_common(1)[0][0], 8 + len(gates)
        gates[signal] = ("^", *pair)
        sums = {form: s - {*pair} | {signal} if s >= {*pair} else s for form, s in sums.items()}

    lines: list[str] = []

    @functools.cache
    def name(signal: int) -> str:
        if signal < 8:
            return f"x{signal}"
        kind, *operands = gates[signal]
        left, right = (name(min(sums[x]) if kind == "&" else x) for x in operands)
        lines.append(f"const uint32_t t{len(lines)} = {left} {kind} {right};")
        return f"t{len(lines) - 1}"

    results = [
        f"q[{k}] = {'~' * (AFFINE_CONSTANT >> k & 1)}{name(min(sums[form]))};"
        for k, form in enumerate(outputs)
    ]
    return [*(f"const uint32_t x{k} = q[{k}];" for k in range(8)), *lines, *results]


def circuit_header() -> str:
    roots = ([g for g in range(256) if conjugate(g, bits) == g ^ 1] for bits in (2, 4, 8))
    best = min((circuit({2: w, 4: z, 8: y}) for w, z, y in itertools.product(*roots)), key=len)
    body = "".join(f"    {line}\n" for line in best)
    comment = "/* The S-box of 32 bytes at once: q[k] holds bit k of each. */"
    function = f"{comment}\nstatic void aes_sbox(uint32_t q[8]) {{\n{body}}}"
    return c_file(GENERATOR, "#include <stdint.h>", function)
