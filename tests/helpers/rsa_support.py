"""An RSA folder on the virtual board, beside the `cryptography` package with the same key."""

import math

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from support import ROOT, library

from mupq.catalog import Folder

E, SHA256 = 65537, hashes.SHA256()
OAEP = padding.OAEP(padding.MGF1(SHA256), SHA256, None)
PSS = padding.PSS(padding.MGF1(SHA256), 32)
FOLDERS = pytest.mark.parametrize(
    ("bits", "kind"),
    [(1024, "m4"), (2048, "m4"), (3072, "m4"), (2048, "m4small"), (3072, "m4small"), (1024, "ref")],
)


def private_numbers(p, q, e=E):
    d = pow(e, -1, math.lcm(p - 1, q - 1))
    public = rsa.RSAPublicNumbers(e, p * q)
    return rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public)


def primes_of(sk):
    size = len(sk) // 5
    return int.from_bytes(sk[:size]), int.from_bytes(sk[size : 2 * size])


class Rsa:
    def __init__(self, bits, kind="m4", scheme="oaep", clock_mhz=24):
        self.path = f"crypto_{'kem' if scheme == 'oaep' else 'sign'}/rsa{bits}-{scheme}/{kind}"
        self.bits, self.size, self.board = bits, bits // 8, library(self.path, clock_mhz)
        self.pk, self.sk = Folder(ROOT / self.path).stored_key()
        self.n, self.theirs = (
            int.from_bytes(self.pk),
            private_numbers(*primes_of(self.sk)).private_key(),
        )

    def call(self, function, *arguments, **options):
        self.outcome = self.board.call(f"rsa{self.bits}_{function}", *arguments, **options)
        return self.outcome.value

    def result(self, function, size, *arguments, misalign=3):
        """None if it refuses, which must leave zeros."""
        status = self.call(function, out := bytearray(b"?" * size), *arguments, misalign=misalign)
        assert status == 0 or (status == -1 and not any(out))
        return None if status else bytes(out)

    def primitive(self, function, number, key):
        out = self.result(function, self.size, number.to_bytes(self.size), key)
        return out and int.from_bytes(out)

    def unchecked(self, number, sk):
        """The private operation without its check, which only the exponent 65537 passes."""
        block = bytearray(number.to_bytes(self.size))
        return None if self.call("apply_private", block, 0, sk) else int.from_bytes(block)

    def signed(self, block):
        return pow(int.from_bytes(block), self.theirs.private_numbers().d, self.n).to_bytes(
            self.size
        )
