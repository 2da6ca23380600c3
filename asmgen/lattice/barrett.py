"""Arithmetic mod q on one signed word, with a bound on each register.

For a constant w, let w' be the nearest integer to w 2^32 / q, and t the nearest to x w' / 2^32.
Then x w - t q has a magnitude of at most q / 2 + |x| q / 2^33, so its low 32 bits are all of it.
"""

from asmgen.lattice import ring as rings
from asmgen.lattice.ring import Bounded, Ring, centred
from asmgen.m4 import Loop, Shifted, Value


class Arithmetic(rings.Arithmetic):
    per_word, limit = 1, (1 << 31) - 1
    add, subtract = "add", "sub"

    def __init__(self, ring: Ring, loop: Loop) -> None:
        super().__init__(ring, loop)
        self._q, self.reduced = loop.pinned(ring.q), self._product_bound(self.limit)

    def _product_bound(self, bound: int) -> int:
        return self.ring.q // 2 + (bound * self.ring.q >> 33) + 2

    def constants(self, w: int) -> tuple[int, ...]:
        q = self.ring.q
        return centred(w, q) % 2**32, ((centred(w, q) << 32) + q // 2) // q % 2**32

    def _less_quotient(self, product: Value, x: Bounded, scaled: Value) -> Value:
        return self.loop.op("mls", self.loop.op("smmulr", x.value, scaled), self._q, product)

    def times(self, x: Bounded, *w: Value) -> Bounded:
        product = self._less_quotient(self.loop.op("mul", x.value, w[0]), x, w[1])
        return Bounded(product, self._product_bound(x.bound))

    def butterfly(self, x: Bounded, y: Bounded, *w: Value) -> tuple[Bounded, Bounded]:
        """The sum comes with the product, and the difference is 2 x less the sum."""
        total = self._less_quotient(self.loop.op("mla", y.value, w[0], x.value), y, w[1])
        difference = self.loop.op("rsb", total, Shifted(x.value, "lsl #1"))
        bound = x.bound + self._product_bound(y.bound)
        return self.checked(total, bound), self.checked(difference, bound)
