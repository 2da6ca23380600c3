"""The negacyclic transform and its inverse, in passes that each merge several layers.

Where a word holds two neighbouring coefficients, every layer but that of distance 1 works on whole
words. That layer, if the ring has it, leaves the middle two of every four values swapped.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product

from asmgen.lattice import plantard
from asmgen.lattice.ring import Arithmetic, Bounded, Ring
from asmgen.m4 import Function, Place, Shifted, Value, spare
from asmgen.m4.loop import Loop, function
from asmgen.text import word_table

POLYNOMIAL, TABLE = "r0", "r1"
Node = tuple[int, int]  # in the part of the tree that a pass covers: the depth, and which one there
TOP: Node = (0, 0)


@dataclass(frozen=True)
class Transform:
    name: str
    parameter: str  # in C
    ring: Ring
    arithmetic: type[Arithmetic]
    plan: Sequence[int]  # how many layers each pass merges, from layer 0 on
    bound: int  # of the input
    has_spare_twiddles: bool = False  # in the outermost pass; that pays only with an FPU

    @property
    def words(self) -> int:
        return self.ring.n // self.arithmetic.per_word

    @property
    def ranges(self) -> list[range]:
        assert sum(self.plan) == self.ring.layers
        return [range(*ends) for ends in pairwise([0, *accumulate(self.plan)])]


@dataclass(frozen=True)
class Written:
    parts: list[Function | str]
    bound: int  # of the output


def _children(node: Node) -> tuple[Node, Node]:
    depth, index = node
    return (depth + 1, 2 * index), (depth + 1, 2 * index + 1)


class Twiddles:
    """A pass's constants: a row of its table for each turn, or one row for them all. That may be
    `preloaded` into spare words, and else the loop must have TABLE among its pointers."""

    def __init__(self, arithmetic: Arithmetic, rows: Sequence[int], preloaded: bool) -> None:
        self.arithmetic, self.rows, self.preloaded = arithmetic, rows, preloaded
        self._columns: dict[tuple[int, ...], Value] = {}

    def __call__(self, by_row: Callable[[int], int]) -> list[Value]:
        columns = list(zip(*(self.arithmetic.constants(by_row(r)) for r in self.rows), strict=True))
        for column in (column for column in columns if column not in self._columns):
            k = len(self._columns)
            place = spare.word(k + 1) if self.preloaded else Place(TABLE, 4 * k)
            self._columns[column] = self.arithmetic.loop.read(place)
        return [self._columns[column] for column in columns]

    def table(self, label: str, about: str) -> str:
        """Gives the loop its table, and returns the table's text."""
        loop = self.arithmetic.loop
        if self.preloaded:
            loop.preload(label, len(self._columns))
        else:
            loop.point(TABLE, label)
            loop.steps[TABLE] = 4 * len(self._columns) if len(self.rows) > 1 else 0
        rows = zip(*self._columns, strict=True)
        return word_table(label, [word for row in rows for word in row], about)


class _Pass:
    """A loop over groups: the words that these layers mix with one another.

    The groups of the pass with layer 0 all have the same twiddles. Any other pass takes one
    node of its first layer a turn, with a row of twiddles from its table."""

    def __init__(self, of: Transform, layers: range, bounds: Sequence[int]) -> None:
        self.ring, self.layers, self.bounds = of.ring, layers, list(bounds)
        self.is_outermost, self.is_innermost = layers.start == 0, 1 << layers.stop > of.words
        self.roots = range(1 << layers.start, 2 << layers.start)
        span = of.words >> layers.start
        stride = span >> len(layers) - self.is_innermost
        if self.is_outermost:
            self.turns, self.groups = range(stride), [range(0, span, stride)]
        else:
            self.turns = range(0, of.words, span)
            self.groups = [range(column, span, stride) for column in range(stride)]
        preloads = self.is_outermost and of.has_spare_twiddles
        pointers = {POLYNOMIAL: 4 * self.turns.step} | ({} if preloads else {TABLE: 0})
        self.loop = Loop(len(self.turns), pointers)
        self.arithmetic = of.arithmetic(of.ring, self.loop)
        self.twiddle = Twiddles(self.arithmetic, self.roots, preloads)

    def zeta(self, node: Node, power: int = 1, scale: int = 1) -> list[Value]:
        depth, index = node
        ring = self.ring
        return self.twiddle(lambda r: scale * pow(ring.zeta((r << depth) + index), power, ring.q))

    def reduce(self, x: Bounded) -> Bounded:
        self.loop.comment(f"reduce from {x.bound}")
        return self.arithmetic.times(x, *self.twiddle(lambda _: 1))

    def load(self, word: int) -> Bounded:
        bound = max(self.bounds[turn + word] for turn in self.turns)
        return Bounded(self.loop.word(POLYNOMIAL, word), bound)

    def store(self, word: int, x: Bounded) -> None:
        self.loop.set_word(POLYNOMIAL, word, x.value)
        for turn in self.turns:
            self.bounds[turn + word] = x.bound

    def finish(self, name: str) -> str:
        about = f"layers {self.layers[0]} to {self.layers[-1]}"
        label = f"{name}_layers_{self.layers[0]}_to_{self.layers[-1]}"
        self.loop.before.insert(0, f"@ {about}, leaving magnitudes up to {max(self.bounds)}")
        self.loop.rewind(POLYNOMIAL)
        return self.twiddle.table(label, f"The twiddles of {about}")


class _Forward(_Pass):
    """Cooley-Tukey butterflies. Each adds q / 2 to the bound of the word it does not multiply."""

    def __init__(self, of: Transform, layers: range, bounds: Sequence[int]) -> None:
        super().__init__(of, layers, bounds)
        for group in self.groups:
            self.split(TOP, group, [self.with_room(group, k) for k in range(len(group))])

    def with_room(self, group: range, k: int) -> Bounded:
        """Reducing is cheapest here, before a word has spread to others."""
        additions = len(self.layers) - k.bit_length() - (self.is_innermost and k > 0)
        x = self.load(group[k])
        return (
            self.reduce(x)
            if x.bound + additions * self.arithmetic.reduced > self.arithmetic.limit
            else x
        )

    def split(self, node: Node, words: range, xs: Sequence[Bounded]) -> None:
        if len(xs) == 1:
            self.store(words[0], xs[0])
            return
        half, zeta = len(xs) // 2, self.zeta(node)
        butterflies = [
            self.arithmetic.butterfly(x, y, *zeta)
            for x, y in zip(xs[:half], xs[half:], strict=True)
        ]
        if half == 1 and self.is_innermost:
            butterflies = [self.within_words(node, *butterflies[0])]
        for side, child in enumerate(_children(node)):
            self.split(child, words[side * half :][:half], [pair[side] for pair in butterflies])

    def within_words(self, node: Node, x: Bounded, y: Bounded) -> tuple[Bounded, Bounded]:
        assert isinstance(self.arithmetic, plantard.Arithmetic)
        (left,), (right,) = map(self.zeta, _children(node))
        product = self.arithmetic.product
        tops = self.arithmetic.tops(product(left, x, "t"), product(right, y, "t"))
        bottoms = self.loop.op("pkhbt", x.value, Shifted(y.value, "lsl #16"))
        return self.arithmetic.sum_and_difference(Bounded(bottoms, max(x.bound, y.bound)), tops)


class _Inverse(_Pass):
    """Gentleman-Sande butterflies, whose sums double the bound. The pass leaves none above `most`.

    The outermost pass also scales. Each word's first twiddle there takes that factor, and
    only the sum of the whole group needs a product of its own."""

    def __init__(self, of: Transform, layers: range, bounds: Sequence[int], most: int) -> None:
        super().__init__(of, layers, bounds)
        self.scale = pow(2, -of.ring.layers, of.ring.q) if self.is_outermost else 1
        for group in self.groups:
            for word, x in zip(group, self.merge(TOP, group), strict=True):
                if self.is_outermost and word == 0:
                    x = self.arithmetic.times(x, *self.twiddle(lambda _: self.scale))
                self.store(word, self.reduce(x) if x.bound > most else x)

    def sum_and_difference(self, x: Bounded, y: Bounded) -> tuple[Bounded, Bounded]:
        while x.bound + y.bound > self.arithmetic.limit:
            x, y = (self.reduce(x), y) if x.bound >= y.bound else (x, self.reduce(y))
        return self.arithmetic.sum_and_difference(x, y)

    def merge(self, node: Node, words: range) -> list[Bounded]:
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
            products.append(self.arithmetic.times(difference, *zeta))
        return sums + products

    def within_words(self, node: Node, x: Bounded, y: Bounded) -> Iterator[Bounded]:
        assert isinstance(self.arithmetic, plantard.Arithmetic)
        sums, differences = self.sum_and_difference(x, y)
        for child, half in zip(_children(node), "bt", strict=True):
            k = self.arithmetic.product(self.zeta(child, -1)[0], differences, half)
            if half == "b":
                yield Bounded(self.loop.op("pkhbt", sums.value, k), sums.bound)
            else:
                yield Bounded(self.loop.op("pkhtb", k, Shifted(sums.value, "asr #16")), sums.bound)


def _finished(of: Transform, passes: Sequence[_Pass]) -> Written:
    tables, bound = [one.finish(of.name) for one in passes], max(passes[-1].bounds)
    passes[-1].loop.after.clear()
    contract = (
        f"void {of.name}({of.parameter})\n  magnitudes: at most {of.bound} in, and {bound} out"
    )
    return Written([function(of.name, contract, [one.loop for one in passes]), *tables], bound)


def forward(of: Transform) -> Written:
    passes: list[_Pass] = []
    bounds = [of.bound] * of.words
    for layers in of.ranges:
        passes.append(_Forward(of, layers, bounds))
        bounds = passes[-1].bounds
    return _finished(of, passes)


def inverse(of: Transform) -> Written:
    """Tries every bound between the passes, and keeps those that take the fewest instructions."""

    def attempt(limits: Sequence[int]) -> list[_Pass]:
        passes: list[_Pass] = []
        bounds = [of.bound] * of.words
        for layers, kept in zip(of.ranges[::-1], [*limits, of.arithmetic.limit], strict=True):
            passes.append(_Inverse(of, layers, bounds, kept))
            bounds = passes[-1].bounds
        return passes

    attempts = map(attempt, product([of.bound << k for k in range(4)], repeat=len(of.plan) - 1))
    return _finished(
        of, min(attempts, key=lambda ps: sum(p.loop.count * len(p.loop.ops) for p in ps))
    )
