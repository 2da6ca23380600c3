"""Arithmetic mod q on two signed halfwords at once, with a bound on each register.

Plantard's product of x and a constant w: let b = -w 2^32 mod q, centred, and p = x b / q mod 2^32,
signed. Then k = (p q - x b) / 2^32 is an integer, k = x w mod q, and |k| <= q / 2. The top half of
p is enough to find it, since for any halfword x

    (p >> 16) q + 2^15  =  k 2^16 + 2^15 + (x b - (p mod 2^16) q) / 2^16,

whose last term lies between -5q/4 and q/4. So k is the top half of the left side.
"""

from dataclasses import dataclass

from asmgen.m4 import Shifted, Value
from asmgen.m4.loop import Loop
from asmgen.rlwe.parameters import Ring

HALFWORD = (1 << 15) - 1


def factor(ring: Ring, w: int) -> int:
    """b / q mod 2^32, the form in which a constant is kept."""
    return ring.centred(-w << 32) * pow(ring.q, -1, 1 << 32) % (1 << 32)


@dataclass(frozen=True)
class Pair:
    """Two coefficients, each of magnitude at most `bound`."""

    value: Value
    bound: int

    def __post_init__(self) -> None:
        if self.bound > HALFWORD:
            raise OverflowError(f"a halfword cannot hold {self.bound}")


class Arithmetic:
    def __init__(self, ring: Ring, loop: Loop) -> None:
        assert 5 * ring.q // 4 < 1 << 15
        self.loop, self.reduced = loop, ring.q // 2
        self._q, self._rounding = loop.pinned(ring.q), loop.pinned(1 << 15)

    def product(self, w: Value, x: Pair, half: str) -> Value:
        """Of the bottom ("b") or top ("t") coefficient. It is in the result's top half."""
        p = self.loop.op(f"smulw{half}", w, x.value)
        return self.loop.op("smlabb", p, self._q, self._rounding)

    def tops(self, low: Value, high: Value) -> Pair:
        """Two products."""
        return Pair(self.loop.op("pkhtb", high, Shifted(low, "asr #16")), self.reduced)

    def times(self, x: Pair, w: Value) -> Pair:
        return self.tops(self.product(w, x, "b"), self.product(w, x, "t"))

    def sum_and_difference(self, x: Pair, y: Pair) -> tuple[Pair, Pair]:
        total, difference = (
            Pair(self.loop.op(op, x.value, y.value), x.bound + y.bound)
            for op in ("sadd16", "ssub16")
        )
        return total, difference
