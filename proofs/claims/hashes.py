"""Keccak-f[1600] of FIPS 202, and the compression functions of FIPS 180-4."""

import functools
import itertools
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from proofs import Claim, Proof, Vector, claim
from proofs.vectors import joined

# The state holds each lane as its even bits and then its odd ones.
EVEN_THEN_ODD = [*range(0, 64, 2), *range(1, 64, 2)]


def interleaved(lane: Vector) -> Vector:
    return lane.pick(EVEN_THEN_ODD)


def input_lanes(p: Proof, name: str, count: int) -> list[Vector]:
    places = [EVEN_THEN_ODD.index(z) for z in range(64)]
    return [p.input_bits(name, 64).pick(places) for _ in range(count)]


def _rc(t: int) -> int:
    """Algorithm 5."""
    register = 1
    for _ in range(t % 255):
        register = register << 1 ^ (register >> 7) * 0x171
    return register & 1


def keccak_f(lanes: Sequence[Vector]) -> list[Vector]:
    """Section 3.2."""
    places = [(x, y) for y in range(5) for x in range(5)]
    a = dict(zip(places, lanes, strict=True))
    for number in range(24):
        c = [a[x, 0] ^ a[x, 1] ^ a[x, 2] ^ a[x, 3] ^ a[x, 4] for x in range(5)]
        d = [c[x - 1] ^ c[(x + 1) % 5].rotated(-1) for x in range(5)]
        a = {(x, y): a[x, y] ^ d[x] for x, y in places}
        x, y = 1, 0
        for t in range(24):
            a[x, y], x, y = a[x, y].rotated(-(t + 1) * (t + 2) // 2), y, (2 * x + 3 * y) % 5
        a = {(x, y): a[(x + 3 * y) % 5, x] for x, y in places}
        a = {(x, y): a[x, y] ^ (~a[(x + 1) % 5, y] & a[(x + 2) % 5, y]) for x, y in places}
        a[0, 0] ^= sum(_rc(j + 7 * number) << 2**j - 1 for j in range(7))
    return [a[place] for place in places]


@claim("KeccakF1600_StatePermute")
def permutation(p: Proof) -> None:
    for lane in keccak_f(input_lanes(p, "state", 25)):
        p.output_bits("state", interleaved(lane))
    p.call("state")


@claim("keccak_xor_lanes", cases=range(1, 26))
def absorbing(p: Proof, count: int) -> None:
    p.unaligned("data")
    for lane in input_lanes(p, "lanes", count):
        p.output_bits("lanes", interleaved(lane ^ p.input_bits("data", 64)))
    p.call("lanes", "data", count)


@claim("keccak_extract_lanes", cases=range(1, 26))
def squeezing(p: Proof, count: int) -> None:
    p.unaligned("data")
    p.output_bits("data", joined(input_lanes(p, "lanes", count)))
    p.call("lanes", "data", count)


@dataclass(frozen=True)
class Sha2:
    """Section 4.1's functions, each by its amounts. The last of a small sigma's is a shift."""

    bits: int
    rounds: int
    big_sigmas: tuple[tuple[int, int, int], ...]
    small_sigmas: tuple[tuple[int, int, int], ...]

    def _constants(self) -> Iterator[int]:
        """Section 4.2: the fractional parts of the cube roots of the first primes."""
        primes = (n for n in itertools.count(2) if all(n % k for k in range(2, n)))
        for prime in itertools.islice(primes, self.rounds):
            root = 0
            for bit in reversed(range(self.bits + 3)):
                if (root | 1 << bit) ** 3 <= prime << 3 * self.bits:
                    root |= 1 << bit
            yield root % 2**self.bits

    def _big_sigma(self, which: int, x: Vector) -> Vector:
        return functools.reduce(operator.xor, map(x.rotated, self.big_sigmas[which]))

    def _small_sigma(self, which: int, x: Vector) -> Vector:
        first, second, shift = self.small_sigmas[which]
        return x.rotated(first) ^ x.rotated(second) ^ (x >> shift)

    def compress(self, chain: Sequence[Vector], block: Sequence[Vector]) -> list[Vector]:
        """Sections 6.2.2 and 6.4.2."""
        w, big, small = list(block), self._big_sigma, self._small_sigma
        for t in range(16, self.rounds):
            w.append(small(1, w[t - 2]) + w[t - 7] + small(0, w[t - 15]) + w[t - 16])
        a, b, c, d, e, f, g, h = chain
        for t, k in enumerate(self._constants()):
            t1 = h + big(1, e) + ((e & f) ^ (~e & g)) + k + w[t]
            t2 = big(0, a) + ((a & b) ^ (a & c) ^ (b & c))
            a, b, c, d, e, f, g, h = t1 + t2, a, b, c, d + t1, e, f, g
        return [new + old for new, old in zip((a, b, c, d, e, f, g, h), chain, strict=True)]

    def compression(self) -> Claim:
        @claim(f"sha{8 * self.bits}_compress")
        def compression(p: Proof) -> None:
            p.unaligned("chain", "block")
            chain = [p.input_bits("chain", self.bits).swapped() for _ in range(8)]
            block = [p.input_bits("block", self.bits).swapped() for _ in range(16)]
            for word in self.compress(chain, block):
                p.output_bits("chain", word.swapped())
            p.call("chain", "block")

        return compression


SHA256 = Sha2(32, 64, ((2, 13, 22), (6, 11, 25)), ((7, 18, 3), (17, 19, 10)))
SHA512 = Sha2(64, 80, ((28, 34, 39), (14, 18, 41)), ((1, 8, 7), (19, 61, 6)))


def claims() -> Iterator[tuple[str, Claim]]:
    """Every folder links these. An m4small folder has the small ones."""
    for folder in "crypto_dh/x25519/m4", "crypto_dh/x25519/m4small":
        for one in permutation, absorbing, squeezing, SHA256.compression(), SHA512.compression():
            yield folder, one
