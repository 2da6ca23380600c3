"""The negacyclic transform and its inverse, in passes that each merge several layers.

A word holds two neighbouring coefficients, so every layer but the last works on whole words. The
last leaves the middle two of every four values swapped, which saves putting them back; `position`
says where each is.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise, product

from asmgen.m4 import Function, Place, Shifted, Value
from asmgen.m4.loop import Loop, function
from asmgen.rlwe import gaussian
from asmgen.rlwe.parameters import Ring
from asmgen.rlwe.plantard import HALFWORD, Arithmetic, Pair, factor
from asmgen.text import word_table

POLYNOMIAL, TABLE = "r0", "r1"
Node = tuple[int, int]  # in the part of the tree that a pass covers: the depth, and which one there
TOP: Node = (0, 0)


def position(index: int) -> int:
    return index ^ 3 if index % 4 in (1, 2) else index


def forward_bound(ring: Ring) -> int:
    """Noise, with a message on top."""
    return ring.q // 2 + gaussian.tail(ring)


def inverse_bound(ring: Ring) -> int:
    return ring.q * 17 // 32


def _children(node: Node) -> tuple[Node, Node]:
    depth, index = node
    return (depth + 1, 2 * index), (depth + 1, 2 * index + 1)


class _Pass:
    """A loop over groups: the words that these layers mix with one another.

    The groups of the pass with layer 0 all have the same twiddles, which stay in the FPU. Any other
    pass takes one node of its first layer a turn, with a row of twiddles from its table."""

    def __init__(self, ring: Ring, layers: range, bounds: Sequence[int]) -> None:
        self.ring, self.layers, self.bounds = ring, layers, list(bounds)
        self.is_outermost, self.is_innermost = layers.start == 0, layers.stop == ring.layers
        self.roots = range(1 << layers.start, 2 << layers.start)
        span = ring.n // 2 >> layers.start
        stride = span >> len(layers) - self.is_innermost
        if self.is_outermost:
            self.turns, self.groups = range(stride), [range(0, span, stride)]
        else:
            self.turns = range(0, ring.n // 2, span)
            self.groups = [range(column, span, stride) for column in range(stride)]
        pointers = {POLYNOMIAL: 4 * self.turns.step} | ({} if self.is_outermost else {TABLE: 0})
        self.loop = Loop(len(self.turns), pointers)
        self.arithmetic = Arithmetic(ring, self.loop)
        self._twiddles: dict[tuple[int, ...], Value] = {}

    def twiddle(self, by_root: Callable[[int], int]) -> Value:
        column = tuple(factor(self.ring, by_root(root)) for root in self.roots)
        if column not in self._twiddles:
            k = len(self._twiddles)
            place = Place(f"s{k + 1}") if self.is_outermost else Place(TABLE, 4 * k)
            self._twiddles[column] = self.loop.read(place)
        return self._twiddles[column]

    def zeta(self, node: Node, power: int = 1, scale: int = 1) -> Value:
        depth, index = node
        ring = self.ring
        return self.twiddle(lambda r: scale * pow(ring.zeta((r << depth) + index), power, ring.q))

    def reduce(self, x: Pair) -> Pair:
        self.loop.comment(f"reduce from {x.bound}")
        return self.arithmetic.times(x, self.twiddle(lambda _: 1))

    def load(self, word: int) -> Pair:
        bound = max(self.bounds[turn + word] for turn in self.turns)
        return Pair(self.loop.word(POLYNOMIAL, word), bound)

    def store(self, word: int, x: Pair) -> None:
        self.loop.set_word(POLYNOMIAL, word, x.value)
        for turn in self.turns:
            self.bounds[turn + word] = x.bound

    def finish(self, name: str) -> str:
        """Gives the loop its table, and returns the table's text."""
        about = f"layers {self.layers[0]} to {self.layers[-1]}"
        label = f"{name}_layers_{self.layers[0]}_to_{self.layers[-1]}"
        self.loop.before.insert(0, f"@ {about}, leaving magnitudes up to {max(self.bounds)}")
        if self.is_outermost:
            self.loop.preload(label, len(self._twiddles))
        else:
            self.loop.point(TABLE, label)
            self.loop.steps[TABLE] = 4 * len(self._twiddles)
        self.loop.rewind(POLYNOMIAL)
        rows = zip(*self._twiddles, strict=True)
        return word_table(label, [w for row in rows for w in row], f"The twiddles of {about}")


class _Forward(_Pass):
    """Cooley-Tukey butterflies. Each adds q / 2 to the bound of the word it does not multiply."""

    def __init__(self, ring: Ring, layers: range, bounds: Sequence[int]) -> None:
        super().__init__(ring, layers, bounds)
        for group in self.groups:
            self.split(TOP, group, [self.with_room(group, k) for k in range(len(group))])

    def with_room(self, group: range, k: int) -> Pair:
        """Reducing is cheapest here, before a word has spread to others."""
        additions = len(self.layers) - k.bit_length() - (self.is_innermost and k > 0)
        x = self.load(group[k])
        return self.reduce(x) if x.bound + additions * self.arithmetic.reduced > HALFWORD else x

    def split(self, node: Node, words: range, xs: Sequence[Pair]) -> None:
        if len(xs) == 1:
            self.store(words[0], xs[0])
            return
        half, zeta = len(xs) // 2, self.zeta(node)
        butterflies = [
            self.arithmetic.sum_and_difference(x, self.arithmetic.times(y, zeta))
            for x, y in zip(xs[:half], xs[half:], strict=True)
        ]
        if half == 1 and self.is_innermost:
            butterflies = [self.within_words(node, *butterflies[0])]
        for side, child in enumerate(_children(node)):
            self.split(child, words[side * half :][:half], [pair[side] for pair in butterflies])

    def within_words(self, node: Node, x: Pair, y: Pair) -> tuple[Pair, Pair]:
        left, right = map(self.zeta, _children(node))
        product = self.arithmetic.product
        tops = self.arithmetic.tops(product(left, x, "t"), product(right, y, "t"))
        bottoms = self.loop.op("pkhbt", x.value, Shifted(y.value, "lsl #16"))
        return self.arithmetic.sum_and_difference(Pair(bottoms, max(x.bound, y.bound)), tops)


class _Inverse(_Pass):
    """Gentleman-Sande butterflies, whose sums double the bound. The pass leaves none above `most`.

    The outermost pass also divides by n. Each word's first twiddle there takes that factor, and
    only the sum of the whole group needs a product of its own."""

    def __init__(self, ring: Ring, layers: range, bounds: Sequence[int], most: int) -> None:
        super().__init__(ring, layers, bounds)
        self.scale = pow(ring.n, -1, ring.q) if self.is_outermost else 1
        for group in self.groups:
            for word, x in zip(group, self.merge(TOP, group), strict=True):
                if self.is_outermost and word == 0:
                    x = self.arithmetic.times(x, self.twiddle(lambda _: self.scale))
                self.store(word, self.reduce(x) if x.bound > most else x)

    def sum_and_difference(self, x: Pair, y: Pair) -> tuple[Pair, Pair]:
        while x.bound + y.bound > HALFWORD:
            x, y = (self.reduce(x), y) if x.bound >= y.bound else (x, self.reduce(y))
        return self.arithmetic.sum_and_difference(x, y)

    def merge(self, node: Node, words: range) -> list[Pair]:
        if len(words) == 1:
            return [self.load(words[0])]
        half, (left, right) = len(words) // 2, _children(node)
        xs, ys = self.merge(left, words[:half]), self.merge(right, words[half:])
        if half == 1 and self.is_innermost:
            xs, ys = ([x] for x in self.within_words(node, xs[0], ys[0]))
        sums, products = [], []
        for k, (x, y) in enumerate(zip(xs, ys, strict=True)):
            total, difference = self.sum_and_difference(x, y)
            zeta = self.zeta(node, -1, self.scale if k == 0 else 1)
            sums.append(total)
            products.append(self.arithmetic.times(difference, zeta))
        return sums + products

    def within_words(self, node: Node, x: Pair, y: Pair) -> Iterator[Pair]:
        sums, differences = self.sum_and_difference(x, y)
        for child, half in zip(_children(node), "bt", strict=True):
            k = self.arithmetic.product(self.zeta(child, -1), differences, half)
            if half == "b":
                yield Pair(self.loop.op("pkhbt", sums.value, k), sums.bound)
            else:
                yield Pair(self.loop.op("pkhtb", k, Shifted(sums.value, "asr #16")), sums.bound)


def _ranges(ring: Ring, plan: Sequence[int]) -> list[range]:
    assert sum(plan) == ring.layers
    return [range(*ends) for ends in pairwise([0, *accumulate(plan)])]


def _finished(name: str, contract: str, passes: Sequence[_Pass]) -> list[Function | str]:
    tables = [one.finish(name) for one in passes]
    passes[-1].loop.after.clear()
    return [function(name, contract, [one.loop for one in passes]), *tables]


def forward(ring: Ring, plan: Sequence[int]) -> list[Function | str]:
    """`plan` says how many layers each pass merges, from layer 0 on."""
    passes: list[_Pass] = []
    bounds = [forward_bound(ring)] * (ring.n // 2)
    for layers in _ranges(ring, plan):
        passes.append(_Forward(ring, layers, bounds))
        bounds = passes[-1].bounds
    contract = f"""
void rlwe_ntt(rlwe_poly *x)
  magnitudes: at most {forward_bound(ring)} in, and {max(bounds)} out"""
    return _finished("rlwe_ntt", contract, passes)


def inverse(ring: Ring, plan: Sequence[int]) -> list[Function | str]:
    """Tries every bound between the passes, and keeps those that take the fewest instructions."""

    def attempt(limits: Sequence[int]) -> list[_Pass]:
        passes: list[_Pass] = []
        bounds = [inverse_bound(ring)] * (ring.n // 2)
        for layers, most in zip(_ranges(ring, plan)[::-1], [*limits, HALFWORD], strict=True):
            passes.append(_Inverse(ring, layers, bounds, most))
            bounds = passes[-1].bounds
        return passes

    choices = [inverse_bound(ring) << doublings for doublings in range(4)]
    attempts = map(attempt, product(choices, repeat=len(plan) - 1))
    best = min(attempts, key=lambda passes: sum(p.loop.count * len(p.loop.ops) for p in passes))
    contract = f"""
void rlwe_inverse_ntt(rlwe_poly *x)
  magnitudes: at most {inverse_bound(ring)} in, and {max(best[-1].bounds)} out"""
    return _finished("rlwe_inverse_ntt", contract, best)
