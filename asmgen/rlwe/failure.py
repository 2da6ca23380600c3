"""python -m asmgen.rlwe.failure: how often decryption fails, computed and simulated.

Decryption sees the message plus the noise r1 e1 + r2 e2 + e3. Each coefficient of the noise is a
sum of independent terms, so its distribution is a convolution, with no Gaussian approximation.
Adding up the chances of the bits gives an upper bound, which is close where failures are rare.
"""

import argparse
import math

import numpy as np
from numpy.typing import NDArray

from asmgen.rlwe import gaussian
from asmgen.rlwe.parameters import RINGS, Ring

Floats = NDArray[np.float64]
SUPPORT = 1 << 16  # sums wrap around here, more than 25 standard deviations out
BATCH = 16  # keys, and encryptions under each; every one is used with all of the others


def _sample_distribution(ring: Ring) -> tuple[NDArray[np.int64], Floats]:
    values = np.arange(-gaussian.tail(ring), gaussian.tail(ring) + 1)
    shares = gaussian.probabilities(ring)
    return values, np.array([float(shares[abs(x)]) / (2 if x else 1) for x in values])


def _spectrum(values: NDArray[np.int64], weights: Floats) -> Floats:
    """Real, because every distribution here is symmetric."""
    return np.fft.rfft(np.bincount(values.ravel() % SUPPORT, weights.ravel(), SUPPORT)).real


def _beyond(spectrum: Floats, limit: int) -> float:
    """The chance of a magnitude of `limit` or more."""
    return float(np.fft.irfft(spectrum)[limit : SUPPORT - limit + 1].sum())


def message_rate(ring: Ring) -> float:
    """For n bits, one a coefficient: a sum of 2n products, and one sample."""
    x, p = _sample_distribution(ring)
    noise = _spectrum(np.outer(x, x), np.outer(p, p)) ** (2 * ring.n) * _spectrum(x, p)
    return ring.n * _beyond(noise, ring.q // 4)


def kem_rate(ring: Ring, limit: int | None = None) -> float:
    """A bit fails only if its noises u and v have |u + v| or |u - v| of (q - 1) / 2 or more.

    x^(n/2) squares to -1, so u + iv is a sum of n complex products (a + ib)(c + id) and one complex
    sample. Each product adds a (c + d) + b (c - d) to u + v, and u - v is distributed alike."""
    x, p = _sample_distribution(ring)
    reach = 2 * len(x) ** 2
    term = np.zeros(2 * reach)
    pairs = np.outer(p, p).ravel()
    for c, weight in zip(x, p, strict=True):
        for d, other in zip(x, p, strict=True):
            if weight * other > 1e-24:
                sums = np.add.outer(x * (c + d), x * (c - d)).ravel() + reach
                np.add.at(term, sums, pairs * (weight * other))
    noise = _spectrum(np.arange(-reach, reach), term) ** ring.n * _spectrum(x, p) ** 2
    return ring.n * _beyond(noise, limit or ring.q // 2)


def power(rate: float) -> str:
    return f"2^{math.log2(rate):.1f}"


def simulate(ring: Ring, runs: int, seed: int, limit: int | None = None) -> tuple[int, int]:
    """How many n-bit messages, and how many secrets, have too much noise in so many runs."""
    generator, (x, p) = np.random.default_rng(seed), _sample_distribution(ring)
    half = ring.n // 2
    twist = np.exp(1j * np.pi * np.arange(half) / ring.n)  # for Z[i][x] / (x^(n/2) - i)
    messages = secrets = 0
    for _ in range(runs // BATCH**2):
        parts = generator.choice(x, (2, 5, BATCH, half), p=p)
        samples = parts[0] + 1j * parts[1]
        r1, r2, e1, e2 = np.fft.fft(samples[:4] * twist)
        noise = np.fft.ifft(r1[:, None] * e1 + r2[:, None] * e2) * twist.conj() + samples[4]
        u, v = np.abs(noise.real), np.abs(noise.imag)
        messages += int((np.maximum(u, v).max(axis=-1) > ring.q // 4 - 0.5).sum())
        secrets += int(((u + v).max(axis=-1) > (limit or ring.q // 2) - 0.5).sum())
    return messages, secrets


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m asmgen.rlwe.failure", description=__doc__)
    parser.add_argument("--simulate", type=int, metavar="LOG2", help="also try 2^LOG2 encryptions")
    exponent = parser.parse_args().simulate
    if exponent is not None and 1 << max(exponent, 0) < BATCH**2:
        parser.error(f"--simulate needs at least {BATCH**2} encryptions")
    for ring in RINGS:
        message, kem = message_rate(ring), kem_rate(ring)
        print(f"{ring.name}: at most {message:.2%} of messages fail, and {power(kem)} of secrets")
        if exponent:
            runs = 1 << exponent
            messages, secrets = simulate(ring, runs, seed=ring.n)
            print(f"  simulated: {messages / runs:.2%}, and {secrets} ({kem * runs:.1f} expected)")


if __name__ == "__main__":
    main()
