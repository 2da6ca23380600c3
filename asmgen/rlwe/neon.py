"""Ring-LWE's transforms on eight lanes of 16 bits, in two passes over eight registers.

The outer pass does three layers on vectors that lie far apart. The inner one takes 64 neighbours,
and transposes them for the three layers that would lie within a vector. A product by w is
x w - round(x w' / 2^15) q, with w' = round(w 2^15 / q). Its magnitude is q (1/2 + |x| / 2^16) at
most.
"""

from collections.abc import Callable, Sequence
from functools import partial

from asmgen.neon import text
from asmgen.rlwe import neon_pointwise
from asmgen.rlwe.ntt import forward_bound
from asmgen.rlwe.parameters import Ring

LIMIT, LANES = 2**15 - 1, 8
MODULUS, RECIPROCAL = "d0[0]", "d0[1]"
Twiddle = Callable[[], tuple[str, str]]  # emits any load, and gives the operands w and w'


class Pass:
    """One turn of a loop. Its table has, for each turn, 16 scalars and then any vectors."""

    def __init__(self, ring: Ring, turns: int, bound: int, is_inverse: bool) -> None:
        self.ring, self.is_inverse, self.lines = ring, is_inverse, ["vld1.16 {q0, q1}, [r1]!"]
        self.data, self.spare, self.bounds = [*range(8, 16)], [*range(4, 8)], [bound] * 8
        self._scalars = [[ring.q, self._scaled(1)] for _ in range(turns)]
        self._vectors: list[list[int]] = [[] for _ in range(turns)]

    def _scaled(self, w: int) -> int:
        return ((w << 15) + self.ring.q // 2) // self.ring.q

    def _zeta(self, node: int) -> int:
        return self.ring.centred(
            pow(self.ring.zeta(node), -1 if self.is_inverse else 1, self.ring.q)
        )

    def table(self) -> list[int]:
        rows = zip(self._scalars, self._vectors, strict=True)
        return [
            x for scalars, vectors in rows for x in (*scalars, *[0] * (16 - len(scalars)), *vectors)
        ]

    def scalar(self, node: Callable[[int], int]) -> Twiddle:
        at = len(self._scalars[0])
        for turn, row in enumerate(self._scalars):
            row += [w := self._zeta(node(turn)), self._scaled(w)]
        return lambda: (f"d{at // 4}[{at % 4}]", f"d{at // 4}[{at % 4 + 1}]")

    def vector(self, values: Callable[[int], Sequence[int]]) -> Twiddle:
        def load() -> tuple[str, str]:
            for turn, row in enumerate(self._vectors):
                row += [*values(turn), *map(self._scaled, values(turn))]
            self.lines.append("vld1.16 {q2, q3}, [r1]!")
            return "q2", "q3"

        return load

    def lanes(self, first_node: Callable[[int], int], step: int) -> Twiddle:
        return self.vector(lambda t: [self._zeta(first_node(t) + step * k) for k in range(LANES)])

    def multiply(self, groups: Sequence[tuple[Twiddle, Sequence[int]]]) -> None:
        """Up to four registers, in steps, so that no instruction waits for the one before it."""
        spare, ends = iter(self.spare), []
        for twiddle, places in groups:
            w, scaled = twiddle()
            for k in places:
                x, t = self.data[k], next(spare)
                self.lines += [f"vqrdmulh.s16 q{t}, q{x}, {scaled}", f"vmul.i16 q{x}, q{x}, {w}"]
                ends.append(f"vmls.i16 q{x}, q{t}, {MODULUS}")
                self.bounds[k] = self._product_bound(self.bounds[k])
        self.lines += ends

    def _product_bound(self, bound: int) -> int:
        return self.ring.q // 2 + (bound * self.ring.q >> 16) + 2

    def _reduce(self, places: Sequence[int]) -> None:
        pairs = [(self.data[k], t) for k, t in zip(places, self.spare, strict=False)]
        self.lines += [f"vqrdmulh.s16 q{t}, q{x}, {RECIPROCAL}" for x, t in pairs]
        self.lines += [f"vmls.i16 q{x}, q{t}, {MODULUS}" for x, t in pairs]
        for k in places:
            self.bounds[k] = self._product_bound(self.bounds[k])

    def _sums(self, pairs: Sequence[tuple[int, int]]) -> None:
        for _ in range(2):
            too_large = (p for p in pairs if self.bounds[p[0]] + self.bounds[p[1]] > LIMIT)
            self._reduce([max(pair, key=self.bounds.__getitem__) for pair in too_large])
        for k, (low, high) in enumerate(pairs):
            x, y, t = self.data[low], self.data[high], self.spare[k]
            self.lines += [f"vsub.i16 q{t}, q{x}, q{y}", f"vadd.i16 q{x}, q{x}, q{y}"]
            self.data[high], self.spare[k] = t, y
            self.bounds[low] = self.bounds[high] = self.bounds[low] + self.bounds[high]
            assert self.bounds[low] <= LIMIT

    def layer(self, half: int, twiddle: Callable[[int], Twiddle]) -> None:
        """Of registers that are `half` apart. `twiddle` takes the number of a block."""
        starts = range(0, 8, 2 * half)
        groups = [(twiddle(b), range(s + half, s + 2 * half)) for b, s in enumerate(starts)]
        pairs = [(k - half, k) for _, places in groups for k in places]
        if not self.is_inverse:
            self.multiply(groups)
        self._sums(pairs)
        if self.is_inverse:
            self.multiply(groups)

    def transpose(self) -> None:
        for name, apart in (("vtrn.16", 1), ("vtrn.32", 2)):
            lows = (k for k in range(8) if not k & apart)
            self.lines += [f"{name} q{self.data[k]}, q{self.data[k + apart]}" for k in lows]
        self.lines += [f"vswp d{2 * self.data[k] + 1}, d{2 * self.data[k + 4]}" for k in range(4)]
        self.bounds = [max(self.bounds)] * 8

    def move(self, name: str, pointer: str, step: str) -> None:
        self.lines += [f"{name}.16 {{q{x}}}, [{pointer}]{step}" for x in self.data]


def _outer(ring: Ring, bound: int, is_inverse: bool) -> Pass:
    p = Pass(ring, ring.n // 64, bound, is_inverse)
    p.lines.append("mov r2, r0")
    p.move("vld1", "r2", ", r3")
    for half in (1, 2, 4) if is_inverse else (4, 2, 1):
        p.layer(half, lambda block: p.scalar(lambda _: 4 // half + block))  # noqa: B023
    if is_inverse:
        scale = p.vector(lambda _: [ring.centred(pow(ring.n, -1, ring.q))] * LANES)()
        for first in (0, 4):
            p.multiply([(lambda: scale, range(first, first + 4))])
    p.lines.append("mov r2, r0")
    p.move("vst1", "r2", ", r3")
    p.lines.append("add r0, r0, #16")
    return p


def _inner(ring: Ring, bound: int, is_inverse: bool) -> Pass:
    p = Pass(ring, turns := ring.n // 64, bound, is_inverse)

    def across(half: int) -> None:
        blocks = 4 // half
        p.layer(half, lambda block: p.scalar(lambda turn: (turns + turn) * blocks + block))

    def within(half: int) -> None:
        blocks = 4 // half
        p.layer(half, lambda b: p.lanes(lambda turn: LANES * (turns + turn) * blocks + b, blocks))

    halves = [half for half in (4, 2, 1) if 2 * half <= turns]
    steps: list[Callable[[], None]] = [partial(across, half) for half in halves]
    steps += [p.transpose, *(partial(within, half) for half in (4, 2, 1)), p.transpose]
    p.lines.append("vldm r0, {d16-d31}")
    for step in reversed(steps) if is_inverse else steps:
        step()
    p.move("vst1", "r0", "!")
    return p


def _transform(name: str, ring: Ring, given: int, is_inverse: bool) -> str:
    bound, table = given, list[int]()
    lines = [*text.armv7_address("r1", f"{name}_table"), f"mov r3, #{ring.n // 4}"]
    for k, write in enumerate((_inner, _outer) if is_inverse else (_outer, _inner)):
        one = write(ring, bound, is_inverse)
        bound, table = max(one.bounds), table + one.table()
        lines += [f"mov r12, #{ring.n // 64}", "1:", *one.lines, "subs r12, r12, #1", "bne 1b"]
        if k == 0:
            lines.append(f"sub r0, r0, #{2 * ring.n if is_inverse else ring.n // 4}")
    contract = f"void {name}(rlwe_poly *x)\n  magnitudes: at most {given} in, and {bound} out"
    return text.armv7_function(name, contract, lines) + text.halfwords(f"{name}_table", table)


def assembly(generator: str, ring: Ring) -> str:
    forward = _transform("rlwe_ntt", ring, forward_bound(ring), False)
    inverse = _transform("rlwe_inverse_ntt", ring, ring.q - 1, True)
    return text.file(generator, text.ARMV7, forward, inverse, *neon_pointwise.functions(ring))
