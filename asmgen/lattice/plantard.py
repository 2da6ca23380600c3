"""Arithmetic mod q on two signed halfwords at once, with a bound on each register.

Plantard's product of x and a constant w: let b = -w 2^32 mod q, centred, and p = x b / q mod 2^32,
signed. Then k = (p q - x b) / 2^32 is an integer, k = x w mod q, and |k| <= q / 2. The top half of
p is enough to find it, since for any halfword x

    (p >> 16) q + 2^15  =  k 2^16 + 2^15 + (x b - (p mod 2^16) q) / 2^16,

whose last term lies between -5q/4 and q/4. So k is the top half of the left side.
"""

from asmgen.lattice import ring as rings
from asmgen.lattice.ring import Bounded, Ring, centred
from asmgen.m4 import Loop, Shifted, Value

HALFWORD = (1 << 15) - 1


def factor(ring: Ring, w: int) -> int:
    """b / q mod 2^32, the form in which a constant is kept."""
    return centred(-w << 32, ring.q) * pow(ring.q, -1, 1 << 32) % (1 << 32)


class Arithmetic(rings.Arithmetic):
    per_word, limit = 2, HALFWORD
    add, subtract = "sadd16", "ssub16"

    def __init__(self, ring: Ring, loop: Loop) -> None:
        super().__init__(ring, loop)
        assert 5 * ring.q // 4 < 1 << 15
        self.reduced = ring.q // 2
        self._q, self._rounding = loop.pinned(ring.q), loop.pinned(1 << 15)

    def constants(self, w: int) -> tuple[int, ...]:
        return (factor(self.ring, w),)

    def product(self, w: Value, x: Bounded, half: str) -> Value:
        """Of the bottom ("b") or top ("t") coefficient. It is in the result's top half."""
        p = self.loop.op(f"smulw{half}", w, x.value)
        return self.loop.op("smlabb", p, self._q, self._rounding)

    def tops(self, low: Value, high: Value) -> Bounded:
        """Two products."""
        return Bounded(self.loop.op("pkhtb", high, Shifted(low, "asr #16")), self.reduced)

    def times(self, x: Bounded, *w: Value) -> Bounded:
        return self.tops(self.product(w[0], x, "b"), self.product(w[0], x, "t"))
