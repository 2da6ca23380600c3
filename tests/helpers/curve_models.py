"""The curves in plain Python, by other formulas than the C: affine, and with branches."""

from dataclasses import dataclass

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec


def times(k, point, add, neutral=None):
    total = neutral
    for bit in bin(k)[2:]:
        total = add(total, total)
        total = add(total, point) if bit == "1" else total
    return total


@dataclass(frozen=True)
class Crandall:
    """a x^2 + y^2 = 1 + d x^2 y^2 modulo 2^bits - c"""

    bits: int
    c: int
    a: int
    d: tuple
    cleared: int
    base_y: int

    @property
    def p(self):
        return 2**self.bits - self.c

    @property
    def size(self):
        return (self.bits + 7) // 8

    @property
    def base(self):
        return self.encoded((1 + self.base_y) * pow(1 - self.base_y, -1, self.p) % self.p)

    def encoded(self, number):
        return number.to_bytes(self.size, "little")

    def exchange(self, scalar, key):
        """On B v^2 = u^3 + A u^2 + u, with B chosen to make v = 1: the curve or its twist."""
        p, d = self.p, self.d[0] * pow(self.d[1], -1, self.p)
        k = int.from_bytes(scalar, "little") % 2**self.bits >> self.cleared << self.cleared
        u = int.from_bytes(key, "little") % (2**255 if self.bits == 255 else 2 ** (8 * self.size))
        big_a = 2 * (self.a + d) * pow(self.a - d, -1, p) % p
        if not (big_b := (u**3 + big_a * u * u + u) % p):
            return self.encoded(0)

        def add(one, other):
            if not one or not other:
                return one or other
            (x, y), (x2, y2) = one, other
            if x == x2 and (y + y2) % p == 0:
                return None
            rise, run = (
                (3 * x * x + 2 * big_a * x + 1, 2 * big_b * y) if x == x2 else (y2 - y, x2 - x)
            )
            slope = rise * pow(run, -1, p) % p
            x3 = (big_b * slope * slope - big_a - x - x2) % p
            return x3, (slope * (x - x3) - y) % p

        product = times(k | 1 << self.bits - 1, (u % p, 1), add)
        return self.encoded(product[0] if product else 0)


CRANDALL = {
    "x25519": Crandall(255, 19, -1, (-121665, 121666), 3, 4 * pow(5, -1, 2**255 - 19)),
    "nums256": Crandall(
        256,
        189,
        1,
        (-15342, 1),
        2,
        0x44D53E9FD9D925C7CE9665D9A64B8010715F61D810856ED32FA616E7798A89E6,
    ),
    "ted379": Crandall(
        379,
        19,
        -1,
        (143305, 1),
        3,
        int(
            "552ed17dc227956b9e15afc306969dde82beb7e9ee4873f4"
            "7de8cbde9e080078b05b22ae84dd2468cc69777c8fdf001",
            16,
        ),
    ),
    "nums384": Crandall(
        384,
        317,
        1,
        (-11556, 1),
        2,
        int(
            "82983e67b9a6eeb08738b1a423b10dd716ad8274f1425f56"
            "830f98f7f645964b0072b0f946ec48dc9d8d03e1f0729392",
            16,
        ),
    ),
}


class Prime:
    """By the `cryptography` package."""

    def __init__(self, curve, p, hash_):
        self.curve, self.p, self.hash = curve, p, hash_
        self.size, self.order = -(-curve.key_size // 8), curve.group_order

    def private(self, scalar):
        return ec.derive_private_key(scalar, self.curve)

    def public(self, key):
        return ec.EllipticCurvePublicKey.from_encoded_point(self.curve, bytes(key))

    def encoded(self, x, y):
        return b"\4" + x.to_bytes(self.size) + y.to_bytes(self.size)

    def public_key(self, scalar):
        point = self.private(scalar).public_key().public_numbers()
        return self.encoded(point.x, point.y)

    def exchange(self, scalar, key):
        return self.private(scalar).exchange(ec.ECDH(), self.public(key))

    def above(self, x):
        """A point with that x, or None."""
        try:
            point = self.public(b"\2" + x.to_bytes(self.size)).public_numbers()
        except ValueError:
            return None
        return point.x, point.y


PRIME = {
    "p256": Prime(ec.SECP256R1(), 2**256 - 2**224 + 2**192 + 2**96 - 1, hashes.SHA256()),
    "p384": Prime(ec.SECP384R1(), 2**384 - 2**128 - 2**96 + 2**32 - 1, hashes.SHA384()),
    "p521": Prime(ec.SECP521R1(), 2**521 - 1, hashes.SHA512()),
}
P521 = PRIME["p521"]


class K571:
    """y^2 + x y = x^3 + 1. Polynomials are the bits of integers."""

    size, modulus = 72, 1 << 571 | 1 << 10 | 1 << 5 | 1 << 2 | 1
    order = 2**569 + 0x131850E1F19A63E4B391A8DB917F4138B630D84BE5D639381E91DEB45CFE778F637C1001
    base = (
        int(
            "026eb7a859923fbc82189631f8103fe4ac9ca2970012d5d46024804801841ca443709584"
            "93b205e647da304db4ceb08cbbd1ba39494776fb988b47174dca88c7e2945283a01c8972",
            16,
        ),
        int(
            "0349dc807f4fbf374f4aeade3bca95314dd58cec9f307a54ffc61efc006d8a2c9d4979c0"
            "ac44aea74fbebbb9f772aedcb620b01a7ba7af1b320430c8591984f601cd4c143ef1c7a3",
            16,
        ),
    )

    @staticmethod
    def multiply(a, b):
        product = 0
        for k in range(b.bit_length()):
            product ^= a << k if b >> k & 1 else 0
        while high := product >> 571:
            product ^= high << 571 ^ high << 10 ^ high << 5 ^ high << 2 ^ high
        return product

    @classmethod
    def divide(cls, a, b):
        u, v, g, h = b, cls.modulus, 1, 0
        while u != 1:
            if (shift := u.bit_length() - v.bit_length()) < 0:
                u, v, g, h, shift = v, u, h, g, -shift
            u, g = u ^ v << shift, g ^ h << shift
        return cls.multiply(a, g)

    @classmethod
    def add(cls, one, other):
        if not one or not other:
            return one or other
        (x, y), (x2, y2) = one, other
        if x == x2 and y2 == x ^ y:
            return None
        slope = x ^ cls.divide(y, x) if x == x2 else cls.divide(y ^ y2, x ^ x2)
        x3 = cls.multiply(slope, slope) ^ slope ^ x ^ x2
        return x3, cls.multiply(slope, x ^ x3) ^ x3 ^ y

    @staticmethod
    def encoded(point):
        return b"\4" + point[0].to_bytes(72) + point[1].to_bytes(72)

    @classmethod
    def public_key(cls, scalar):
        return cls.encoded(times(scalar, cls.base, cls.add))

    @classmethod
    def exchange(cls, scalar, key):
        point = int.from_bytes(key[1:73]), int.from_bytes(key[73:])
        return times(4 * scalar, point, cls.add)[0].to_bytes(72)
