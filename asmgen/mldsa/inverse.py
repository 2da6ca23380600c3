"""The inverse transform, as a cyclic one followed by a twist.

Barrett's product makes a Cooley-Tukey butterfly in four instructions, and the other kind in five.
Here a twiddle depends on a word's place in its block, and is 1 for a quarter of the butterflies.
"""

from collections.abc import Callable, Sequence

from asmgen.lattice.barrett import Arithmetic
from asmgen.lattice.ntt import POLYNOMIAL, TABLE, Twiddles, Written
from asmgen.lattice.ring import Bounded
from asmgen.m4.loop import Loop, function
from asmgen.mldsa.ring import RING, N, Q

GROUP = 16  # words that four layers mix


class _Pass:
    """A turn takes 16 words that are `stride` apart. The first pass's twiddles never change."""

    def __init__(self, stride: int, bound: int) -> None:
        self.stride, self.bound, self.is_first = stride, bound, stride == 1
        steps = {POLYNOMIAL: 4 * GROUP} if self.is_first else {POLYNOMIAL: 4, TABLE: 0}
        self.loop = Loop(N // GROUP, steps)
        self.arithmetic = Arithmetic(RING, self.loop)
        turns = range(1 if self.is_first else self.loop.count)
        self.constant = Twiddles(self.arithmetic, turns, preloaded=self.is_first)

    def merge(self, words: range, finish: Callable[[int, Bounded], Bounded]) -> Sequence[Bounded]:
        if len(words) == 1:
            return [Bounded(self.loop.word(POLYNOMIAL, words[0] * self.stride), self.bound)]
        half = len(words) // 2
        xs, ys = (self.merge(part, lambda _, x: x) for part in (words[:half], words[half:]))
        root, merged = pow(RING.root, -N // (half * self.stride), Q), [*xs, *ys]
        for k, (x, y) in enumerate(zip(xs, ys, strict=True)):
            if self.is_first and k == 0:
                both = self.arithmetic.sum_and_difference(x, y)
            else:
                twiddle = self.constant(lambda t: pow(root, t + k * self.stride, Q))  # noqa: B023
                both = self.arithmetic.butterfly(x, y, *twiddle)
            merged[k], merged[half + k] = finish(k, both[0]), finish(half + k, both[1])
        return merged

    def run(self, scale: int) -> int:
        """Returns the bound that it leaves."""

        def finish(k: int, x: Bounded) -> Bounded:
            if not self.is_first:
                twist = self.constant(lambda t: scale * pow(RING.root, -t - k * self.stride, Q))
                x = self.arithmetic.times(x, *twist)
            self.loop.set_word(POLYNOMIAL, k * self.stride, x.value)
            return x

        return max(x.bound for x in self.merge(range(GROUP), finish))


def inverse(name: str, bound: int, scale: int) -> Written:
    first = _Pass(1, bound)
    second = _Pass(GROUP, first.run(1))
    left = second.run(scale * pow(N, -1, Q))
    first.loop.rewind(POLYNOMIAL)
    passes = {f"{name}_twiddles": first, f"{name}_twists": second}
    tables = [one.constant.table(label, "A pass's constants") for label, one in passes.items()]
    contract = f"void {name}(poly *f)\n  magnitudes: at most {bound} in, and {left} out"
    return Written([function(name, contract, [first.loop, second.loop]), *tables], left)
