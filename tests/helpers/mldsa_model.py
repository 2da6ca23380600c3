"""ML-DSA's signing as FIPS 204 states it. It also says why each attempt was rejected."""

import hashlib
import itertools
from dataclasses import dataclass

import numpy as np
from lattice_support import pack, transform, unpack, untransform

Q = 8380417


def ntt(f):
    return np.array([transform(row, Q, 1753, 256) for row in np.reshape(f, (-1, 256))])


def centred_inverse(f):
    return np.array([(untransform(row, Q, 1753, 256) + Q // 2) % Q - Q // 2 for row in f])


def shake(size, *parts):
    return hashlib.shake_256(b"".join(parts)).digest(size)


@dataclass(frozen=True)
class Model:
    rows: int
    columns: int
    eta: int
    tau: int
    z_bits: int
    gamma2: int
    omega: int
    hash_size: int

    @property
    def most_z(self):
        return 2 ** (self.z_bits - 1) - self.tau * self.eta - 1

    def decompose(self, r):
        r = r % Q
        low = (r + self.gamma2 - 1) % (2 * self.gamma2) - self.gamma2 + 1
        is_last = r - low == Q - 1
        return np.where(is_last, 0, (r - low) // (2 * self.gamma2)), low - is_last

    def matrix(self, rho):
        def entry(i, j):
            stream = unpack(hashlib.shake_128(rho + bytes([j, i])).digest(1008), 24) % 2**23
            return stream[stream < Q][:256]

        return np.array([[entry(i, j) for j in range(self.columns)] for i in range(self.rows)])

    def challenge(self, seed):
        stream, c = shake(500, seed), np.zeros(256, int)
        places = iter(stream[8:])
        for sign, i in zip(unpack(stream[:8], 1), range(256 - self.tau, 256), strict=False):
            j = next(place for place in places if place <= i)
            c[i], c[j] = c[j], 1 - 2 * sign
        return c

    def attempts(self, sk, mu, rnd=bytes(32), matrix=None):
        """For each: how far z, r0, c t0 and the hints are above their limits, and the signature."""
        k, eta_bits, beta = self.rows, (2 * self.eta).bit_length(), self.tau * self.eta
        small = ntt(self.eta - unpack(sk[128 : -416 * k], eta_bits))
        s1, s2, t0 = small[:-k], small[-k:], ntt(4096 - unpack(sk[-416 * k :], 13))
        a, seed = self.matrix(sk[:32]) if matrix is None else matrix, shake(64, sk[32:64], rnd, mu)
        gamma1, w1_bits = 2 ** (self.z_bits - 1), ((Q - 1) // (2 * self.gamma2) - 1).bit_length()
        for kappa in itertools.count(0, self.columns):
            nonces = ((kappa + j).to_bytes(2, "little") for j in range(self.columns))
            y = gamma1 - np.array(
                [unpack(shake(32 * self.z_bits, seed, n), self.z_bits) for n in nonces]
            )
            w = centred_inverse((a * ntt(y)).sum(axis=1))
            commitment = shake(self.hash_size, mu, pack(self.decompose(w)[0], w1_bits))
            c = ntt(self.challenge(commitment))
            z, r, ct0 = (
                y + centred_inverse(c * s1),
                w - centred_inverse(c * s2),
                centred_inverse(c * t0),
            )
            hints = self.decompose(r)[0] != self.decompose(r + ct0)[0]
            excess = {
                "z": abs(z).max() - self.most_z,
                "r0": abs(self.decompose(r)[1]).max() - (self.gamma2 - beta - 1),
                "ct0": abs(ct0).max() - (self.gamma2 - 1),
                "hints": hints.sum() - self.omega,
            }
            places = bytes(hints.nonzero()[1].tolist()).ljust(self.omega, b"\0")
            ends = bytes((hints.sum(axis=1).cumsum() % 256).tolist())
            yield (
                excess,
                commitment + pack((gamma1 - z) % (2 * gamma1), self.z_bits) + places + ends,
            )

    def sign(self, sk, mu, **options):
        """The signature, and the excesses of every attempt."""
        history = []
        for excess, signature in self.attempts(sk, mu, **options):
            history.append(excess)
            if max(excess.values()) <= 0:
                return signature, history


MODELS = {
    44: Model(4, 4, 2, 39, 18, (Q - 1) // 88, 80, 32),
    65: Model(6, 5, 4, 49, 20, (Q - 1) // 32, 55, 48),
    87: Model(8, 7, 2, 60, 20, (Q - 1) // 32, 75, 64),
}
