"""The two rings Z_q[x] / (x^n + 1), and what follows from n and q."""

import hashlib
import struct
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Ring:
    n: int
    q: int
    s: str  # the Gaussian's width, sigma * sqrt(2 pi), in decimal because it is exact

    @property
    def name(self) -> str:
        return f"rlwe{self.n}"

    @property
    def layers(self) -> int:
        return self.n.bit_length() - 1

    @property
    def bits(self) -> int:
        """Of a packed coefficient."""
        return self.q.bit_length()

    @property
    def packed_bytes(self) -> int:
        return self.n * self.bits // 8

    @cached_property
    def psi(self) -> int:
        """The least root of x^n + 1."""
        return next(x for x in range(self.q) if pow(x, self.n, self.q) == self.q - 1)

    def zeta(self, node: int) -> int:
        """The twiddle of a node in the tree of butterflies: 1 is the root, and k has the children
        2k and 2k + 1."""
        return pow(self.psi, int(f"{node:0{self.layers}b}"[::-1], 2), self.q)

    @cached_property
    def a(self) -> list[int]:
        """The public polynomial, in the NTT domain."""
        stream = hashlib.shake_128(f"pkm4 {self.name} a".encode()).digest(4 * self.n)
        candidates = (word % (1 << self.bits) for (word,) in struct.iter_unpack("<H", stream))
        accepted = [c for c in candidates if c < self.q]
        assert len(accepted) >= self.n
        return accepted[: self.n]

    def centred(self, x: int) -> int:
        return (x + self.q // 2) % self.q - self.q // 2

    @cached_property
    def reciprocal(self) -> tuple[int, int]:
        """m below 2^32 and a shift, such that x m >> shift = x // q for all x in [0, 2^31)."""
        shift = 31 + self.bits
        m = -(-(1 << shift) // self.q)
        assert m < 1 << 32 and (m * self.q - (1 << shift)) << 31 < 1 << shift
        return m, shift


RINGS = (Ring(256, 7681, "11.31"), Ring(512, 12289, "12.18"))
