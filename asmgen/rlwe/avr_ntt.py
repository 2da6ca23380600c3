"""The transforms on the AVR, two layers to a pass.

Both moduli are 1 modulo 256, so a Montgomery step takes one multiplication, by q's high byte. A
twiddle w is kept as 2^8 w and 2^16 w, one for each byte of the coefficient, so one step is enough.

Coefficients are unsigned. Each carries an interval, and a search finds where to reduce, and where
to add multiples of q, so that every interval fits 16 bits."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asmgen.avr import text
from asmgen.rlwe import gaussian
from asmgen.rlwe.parameters import Ring

TWIDDLES, HIGH_OF_Q, ZERO, COEFFICIENTS, PRODUCT, LOW, COUNTER = 2, 14, 15, 16, 24, 26, 27
ANY = 0, 0xFFFF
TABLE = "rlwe_twiddles"


def twiddle_bytes(ring: Ring, w: int) -> bytes:
    return b"".join(((w << shift) % ring.q).to_bytes(2, "little") for shift in (8, 16))


class _Overflow(Exception):
    pass


@dataclass
class _Value:
    register: int
    least: int
    most: int


class _Butterflies:
    def __init__(self, q: int) -> None:
        self.q, self.lines = q, list[str]()

    def _pair(self, low: str, high: str, x: int, y: int | str) -> None:
        operands = (f"r{y}", f"r{y + 1}") if isinstance(y, int) else (f"lo8({y})", f"hi8({y})")
        self.lines += f"{low} r{x}, {operands[0]}", f"{high} r{x + 1}, {operands[1]}"

    def lift(self, x: _Value, multiples: int) -> None:
        if multiples:
            self._pair("subi", "sbci", x.register, str(-multiples * self.q))
            x.least, x.most = x.least + multiples * self.q, x.most + multiples * self.q

    def settle(self, x: _Value) -> None:
        """Makes its bytes mean its value."""
        if x.least < 0 or x.most > 0xFFFF:
            self.lift(x, -(x.least // self.q))
        if x.most > 0xFFFF:
            raise _Overflow

    def reduce(self, x: _Value) -> None:
        self.settle(x)
        q, r, factor = self.q, x.register, 0x10000 // self.q
        self.lines += f"ldi r{LOW}, {factor}", f"mul r{r + 1}, r{LOW}", f"sub r{r}, r1"
        self.lines += f"sbc r{r + 1}, r{ZERO}", f"mul r1, r{HIGH_OF_Q}", f"sub r{r + 1}, r0"
        x.least, x.most = (
            0,
            max(256 * h + 255 - (h * factor >> 8) * q for h in range(x.most // 256 + 1)),
        )

    def _multiply(self, x: _Value, twiddle: int, into: int) -> _Value:
        self.settle(x)
        r, w = x.register, TWIDDLES + 4 * twiddle
        self.lines += f"mul r{r}, r{w + 1}", f"movw r{into}, r0", f"mul r{r + 1}, r{w + 3}"
        self._pair("add", "adc", into, 0)
        self.lines += f"mul r{r}, r{w}", f"mov r{LOW}, r0", f"add r{into}, r1"
        self.lines += f"adc r{into + 1}, r{ZERO}", f"mul r{r + 1}, r{w + 2}", f"add r{LOW}, r0"
        self.lines += f"adc r{into}, r1", f"adc r{into + 1}, r{ZERO}", f"mul r{LOW}, r{HIGH_OF_Q}"
        self._pair("sub", "sbc", into, 0)
        return _Value(into, -255 * (self.q >> 8), (255 + (x.most >> 8)) * (self.q - 1) >> 8)

    def forward(self, a: _Value, b: _Value, twiddle: int) -> None:
        """a + w b, and a - w b."""
        p = self._multiply(b, twiddle, PRODUCT)
        self.lines.append(f"movw r{b.register}, r{a.register}")
        self._pair("add", "adc", a.register, PRODUCT)
        self._pair("sub", "sbc", b.register, PRODUCT)
        b.least, b.most = a.least - p.most, a.most - p.least
        a.least, a.most = a.least + p.least, a.most + p.most

    def inverse(self, a: _Value, b: _Value, twiddle: int) -> None:
        """a + b, and w (b - a)."""
        self.lines.append(f"movw r{PRODUCT}, r{b.register}")
        self._pair("sub", "sbc", PRODUCT, a.register)
        self._pair("add", "adc", a.register, b.register)
        difference = _Value(PRODUCT, b.least - a.most, b.most - a.least)
        a.least, a.most = a.least + b.least, a.most + b.most
        p = self._multiply(difference, twiddle, b.register)
        b.least, b.most = p.least, p.most


Step = tuple[
    int, int, int
]  # two coefficients and a twiddle: the node's, or its first or second child's
FORWARD: dict[int, list[Step]] = {1: [(0, 1, 0)], 2: [(0, 2, 0), (1, 3, 0), (0, 1, 1), (2, 3, 2)]}
# The inverse of a node's twiddle is minus that of its mirror image in the layer.
INVERSE: dict[int, list[Step]] = {1: [(0, 1, 0)], 2: [(0, 1, 2), (2, 3, 1), (0, 2, 0), (1, 3, 0)]}


def _groups(
    ring: Ring, layers: int, is_inverse: bool, given: tuple[int, int]
) -> Iterator[list[str]]:
    """Every way that fits. An input of a butterfly may be reduced, or lifted for both outputs."""
    steps = (INVERSE if is_inverse else FORWARD)[layers]
    options = (
        itertools.product((False, True), repeat=2)
        if is_inverse
        else itertools.product((False, True), range(4))
    )
    for plan in itertools.product(list(options), repeat=len(steps)):
        code = _Butterflies(ring.q)
        x = [_Value(COEFFICIENTS + 2 * k, *given) for k in range(1 << layers)]
        try:
            for (a, b, twiddle), (reduces, other) in zip(steps, plan, strict=True):
                if reduces:
                    code.reduce(x[a])
                if is_inverse and other:
                    code.reduce(x[b])
                code.lift(x[a], 0 if is_inverse else other)
                (code.inverse if is_inverse else code.forward)(x[a], x[b], twiddle)
            for value in x:
                code.settle(value)
        except _Overflow:
            continue
        yield code.lines


@functools.cache
def _group(ring: Ring, layers: int, is_inverse: bool, given: tuple[int, int]) -> list[str]:
    def cycles(lines: Sequence[str]) -> int:
        return sum(1 + line.startswith("mul") for line in lines)

    return min(_groups(ring, layers, is_inverse, given), key=cycles)


def _pass(
    ring: Ring, depth: int, layers: int, is_inverse: bool, given: tuple[int, int]
) -> list[str]:
    """Y starts and ends at the polynomial."""
    size, count = 1 << layers, ring.n >> depth + layers
    stride, twiddle_size = 2 * count, 4 * (size - 1)
    start = window = max((size - 1) * stride - 62, 0)  # where Y is, from the group's first byte

    def accesses(order: Sequence[int], line: str) -> Iterator[str]:
        nonlocal window
        for k in order:
            if not 0 <= (offset := k * stride) - window <= 62:
                moved = max(offset - 62, 0) if offset < window else min(offset, start)
                yield from text.advance(28, moved - window)
                window = moved
            for byte in 0, 1:
                yield line.format(r=COEFFICIENTS + 2 * k + byte, at=offset - window + byte)

    body = [
        *accesses(range(size)[::-1], "ldd r{r}, Y+{at}"),
        *_group(ring, layers, is_inverse, given),
        *accesses(range(size), "std Y+{at}, r{r}"),
    ]
    to_next_group, to_next_block = start + 2 - window, (size - 1) * stride
    if count > 1:
        group = text.repeat([*body, *text.advance(28, to_next_group)], COUNTER, 2)
        body = [f"ldi r{COUNTER}, {count % 256}", *group, *text.advance(28, to_next_block)]
    else:
        body += text.advance(28, to_next_group + to_next_block)
    first, after = 4 * ((1 << depth) - 1), 4 * ((1 << depth + layers) - 1)  # bytes of the table
    begin, end = (after - twiddle_size, first - twiddle_size) if is_inverse else (first, after)
    block = [
        *(f"ELPM r{TWIDDLES + k}, Z+" for k in range(twiddle_size)),
        *(text.back_in_table(2 * twiddle_size, LOW) if is_inverse else ()),
        *body,
    ]
    blocks = text.loop([*block, f"cpi r30, lo8({TABLE}+{end})"])
    if math.lcm(twiddle_size, 256) < after - first:  # that byte comes round before the end
        blocks = text.loop([*blocks, f"cpi r31, hi8({TABLE}+{end})"], 3)
    return [
        f"; {'layer' if layers == 1 else 'two layers from layer'} {depth}",
        *(*text.advance(28, start), *text.at_table(TABLE, begin)),
        *(*blocks, *text.advance(28, -start - 2 * ring.n)),
    ]


def _passes(ring: Ring) -> list[tuple[int, int]]:
    """Each one's first layer, and how many it has."""
    odd = ring.layers % 2
    pairs = [(depth, 2) for depth in range(odd, ring.layers, 2)]
    return [(0, 1), *pairs] if odd else pairs


def table(ring: Ring) -> str:
    nodes = (
        node
        for depth, layers in _passes(ring)
        for k in range(1 << depth, 2 << depth)
        for node in (k, 2 * k, 2 * k + 1)[: 2 * layers - 1]
    )
    content = b"".join(twiddle_bytes(ring, ring.zeta(node)) for node in nodes)
    return text.flash_table(TABLE, "In the order of the forward transform.", content)


def transform(ring: Ring, is_inverse: bool) -> str:
    label, tail = "rlwe_inverse_ntt" if is_inverse else "rlwe_ntt", gaussian.tail(ring)
    lines = ["movw r28, r24", f"ldi r24, {ring.q >> 8}", f"mov r{HIGH_OF_Q}, r24"]
    given = ANY if is_inverse else (-tail, ring.q // 2 + tail)
    for depth, layers in _passes(ring)[:: -1 if is_inverse else 1]:
        lines += _pass(ring, depth, layers, is_inverse, given)
        given = ANY
    return text.function(label, f"void {label}(rlwe_poly *x)", lines, zero=ZERO)
