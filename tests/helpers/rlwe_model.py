"""The schemes as docs/schemes/rlwe.md specifies them, in numpy. It shares nothing with asmgen or
the C: the transform is a matrix, and the Knuth-Yao walk has no tables."""

import functools
import hashlib
from bisect import bisect_right
from collections import deque
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

ONE = 1 << 400  # of the fixed-point numbers


def _arctan_of_inverse(x):
    return sum((-1) ** k * (ONE // x ** (2 * k + 1) // (2 * k + 1)) for k in range(200))


def _exp(x):
    total = term = ONE
    for k in range(1, 1000):
        total += (term := term * x // ONE // k)
    return total


def bits_of(data):
    return np.unpackbits(np.frombuffer(bytes(data), np.uint8), bitorder="little").astype(np.int64)


def bytes_of(bits):
    return np.packbits(np.asarray(bits, np.uint8), bitorder="little").tobytes()


@dataclass(frozen=True)
class Ring:
    n: int
    q: int
    hundred_s: int
    psi: int
    bits: int
    tail: int
    first_bits: int

    def __str__(self):
        return f"rlwe{self.n}"

    @functools.cached_property
    def matrix(self):
        """Row i evaluates at psi^(2 rev(i) + 1)."""
        width = self.n.bit_length() - 1
        odd = [2 * int(format(i, f"0{width}b")[::-1], 2) + 1 for i in range(self.n)]
        powers = np.array([pow(self.psi, k, self.q) for k in range(2 * self.n)])
        return powers[np.outer(odd, range(self.n)) % (2 * self.n)]

    def ntt(self, x):
        return self.matrix @ x % self.q

    def inverse_ntt(self, x):
        """The last row's root is the inverse of the first's, and so on."""
        return x @ self.matrix[::-1] % self.q * pow(self.n, -1, self.q) % self.q

    def schoolbook(self, x, y):
        whole = np.append(np.convolve(x, y), 0)
        return (whole[: self.n] - whole[self.n :]) % self.q

    def centred(self, x):
        return (x + self.q // 2) % self.q - self.q // 2

    @functools.cached_property
    def a(self):
        stream = hashlib.shake_128(b"pkm4 rlwe%d a" % self.n).digest(8 * self.n)
        words = np.frombuffer(stream, "<u2").astype(np.int64) % 2**self.bits
        return words[words < self.q][: self.n]

    def pack(self, x):
        return bytes_of((np.asarray(x)[:, None] >> np.arange(self.bits) & 1).ravel())

    def unpack(self, data):
        return bits_of(data).reshape(-1, self.bits) @ (1 << np.arange(self.bits))

    def decode(self, x):
        return bytes_of(4 * abs(self.centred(x)) > self.q)

    def decode_pairs(self, x):
        return bytes_of(2 * abs(self.centred(x)).reshape(2, -1).sum(axis=0) > self.q)

    @functools.cached_property
    def magnitudes(self):
        """The true distribution of |x|, as far out as it is above 2^-250."""
        pi = 16 * _arctan_of_inverse(5) - 4 * _arctan_of_inverse(239)
        exponents = (pi * (100 * x) ** 2 // self.hundred_s**2 for x in range(95))
        weights = [(1 + (x > 0)) * ONE**2 // _exp(e) for x, e in enumerate(exponents)]
        return [Fraction(weight, sum(weights)) for weight in weights]

    @functools.cached_property
    def leaves(self):
        """Of each level of the Knuth-Yao tree, in order."""
        rows = list(enumerate(self.magnitudes))[self.tail :: -1]
        return [[k for k, p in rows if int(p * 2**level) & 1] for level in range(1, 104)]

    @functools.cached_property
    def thresholds(self):
        """Of the three stages."""
        shares = self.magnitudes[: self.tail + 1]
        shares[0] += 1 - sum(shares)
        tables = []
        for bits in self.first_bits, 28:
            scaled = [share * 2**bits for share in shares]
            tables.append(sorted(set(accumulate(map(int, scaled)))))
            shares = [x % 1 / (2**bits - tables[-1][-1]) for x in scaled]
        return [*tables, [round(x * 2**63) for x in accumulate(shares[:-1])]]


RINGS = [Ring(256, 7681, 1131, 62, 13, 50, 12), Ring(512, 12289, 1218, 49, 14, 53, 14)]


def knuth_yao(ring, count, draw):
    def further_bytes():
        while True:
            yield from draw(16)

    def walk(first):
        distance, byte = 0, first
        for level, leaves in enumerate(ring.leaves):
            shift = 7 - level if level < 7 else 7 - (level - 7) % 8
            if level >= 7 and shift == 7:
                byte = next(pool)
            distance = 2 * distance + (byte >> shift & 1)
            if distance < len(leaves):
                return leaves[distance]
            distance -= len(leaves)
        return 0

    pool = further_bytes()
    samples = [walk(b) * (-1) ** b for _ in range(count * ring.n // 256) for b in draw(256)]
    return np.array(samples).reshape(count, ring.n)


def _lanes(planes):
    rows = bits_of(planes).reshape(-1, 32)
    return ((1 << np.arange(len(rows))) @ rows).tolist()


def staged(ring, count, draw):
    def stage(numbers, thresholds, reserve):
        reached = (bisect_right(thresholds, number) for number in numbers)
        return [k if k < len(thresholds) else reserve.popleft() if reserve else 0 for k in reached]

    first, middle, last = ring.thresholds
    head = draw(3 * 8 + 28 * 4)
    numbers = np.frombuffer(head[:24], "<u8").tolist()
    reserve = deque(bisect_right(last, number % 2**63) for number in numbers)
    reserve = deque(stage(_lanes(head[24:]), middle, reserve))
    size, samples = 4 * (ring.first_bits + 1), []
    for _ in range(count * ring.n // 128):
        for block in np.frombuffer(draw(4 * size), np.uint8).reshape(4, size):
            lanes = stage(_lanes(block[:-4]), first, reserve) * (1 - 2 * bits_of(block[-4:]))
            samples.append(lanes.reshape(2, 16).T)
    return np.array(samples).reshape(count, ring.n)


@dataclass(frozen=True)
class Scheme:
    """`draw(size)` stands for randombytes."""

    ring: Ring
    constant_time: bool

    def __str__(self):
        return f"{self.ring}{'ct' if self.constant_time else ''}"

    def sample(self, count, draw):
        return (staged if self.constant_time else knuth_yao)(self.ring, count, draw)

    def keypair(self, draw):
        ring = self.ring
        r1, r2 = map(ring.ntt, self.sample(2, draw))
        return ring.pack((r1 - ring.a * r2) % ring.q), ring.pack(r2)

    def encrypt(self, message, pk, draw):
        ring = self.ring
        e1, e2, e3 = self.sample(3, draw)
        c1 = ring.a * ring.ntt(e1) + ring.ntt(e2)
        c2 = ring.unpack(pk) * ring.ntt(e1) + ring.ntt(e3 + ring.q // 2 * bits_of(message))
        return ring.pack(np.append(c1, c2) % ring.q)

    def _noisy(self, ct, sk):
        c1, c2 = self.ring.unpack(ct).reshape(2, -1)
        return self.ring.inverse_ntt(c1 * self.ring.unpack(sk) + c2)

    def decrypt(self, ct, sk):
        return self.ring.decode(self._noisy(ct, sk))

    def encapsulate(self, pk, draw):
        secret = draw(self.ring.n // 16)
        return self.encrypt(2 * secret, pk, draw), secret

    def decapsulate(self, ct, sk):
        return self.ring.decode_pairs(self._noisy(ct, sk))


SCHEMES = [Scheme(ring, constant_time) for constant_time in (False, True) for ring in RINGS]


class Drbg:
    """NIST's generator of known answers: CTR_DRBG with AES-256."""

    def __init__(self, seed):
        self._state = bytes(48)
        self._state = bytes(a ^ b for a, b in zip(self._stream(48), seed, strict=True))

    def _stream(self, size):
        counter = ((int.from_bytes(self._state[32:]) + 1) % 2**128).to_bytes(16)
        cipher = Cipher(algorithms.AES(self._state[:32]), modes.CTR(counter))
        return cipher.encryptor().update(bytes(size))

    def __call__(self, size):
        stream = self._stream(-(-size // 16) * 16 + 48)
        self._state = stream[-48:]
        return stream[:size]


def known_answers(scheme, count):
    """The records of the .rsp file that NIST's generator would write."""
    seeds = Drbg(bytes(range(48)))
    for number in range(count):
        draw = Drbg(seed := seeds(48))
        pk, sk = scheme.keypair(draw)
        ct, ss = scheme.encapsulate(pk, draw)
        assert scheme.decapsulate(ct, sk) == ss
        fields = {"seed": seed, "pk": pk, "sk": sk, "ct": ct, "ss": ss}
        lines = (f"{name} = {value.hex().upper()}\n" for name, value in fields.items())
        yield f"count = {number}\n{''.join(lines)}"
