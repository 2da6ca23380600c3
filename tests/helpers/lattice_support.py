"""Polynomials in Python, and the vectors of the `cryptography-vectors` package."""

import functools

import cryptography_vectors
import numpy as np


def cases(path):
    with cryptography_vectors.open_vector_file(f"asymmetric/{path}", "r") as file:
        records = file.read().split("count")[1:]
    lines = ((line.partition(" = ") for line in record.splitlines()[1:]) for record in records)
    return [{n: bytes.fromhex(x) for n, _, x in fields if n and "len" not in n} for fields in lines]


@functools.cache
def _powers(q, root, size):
    """Row k has the powers of the point at which the transform's entry k is taken."""
    points = [
        pow(root, 2 * int(f"{k:0{size.bit_length() - 1}b}"[::-1], 2) + 1, q) for k in range(size)
    ]
    return np.array([[pow(point, j, q) for j in range(size)] for point in points])


def transform(f, q, root, size):
    """By evaluation. With 128 points, the even and the odd coefficients are taken apart."""
    return (_powers(q, root, size) @ (np.reshape(f, (size, -1)) % q) % q).reshape(-1)


def untransform(f, q, root, size):
    back = _powers(q, pow(root, -1, q), size).T @ (np.reshape(f, (size, -1)) % q) % q
    return back.reshape(-1) * pow(size, -1, q) % q


def pack(fields, bits):
    fields = np.reshape(fields, -1)
    return np.packbits(
        (fields[:, None] >> np.arange(bits) & 1).astype("u1"), bitorder="little"
    ).tobytes()


def unpack(content, bits):
    each = np.unpackbits(np.frombuffer(bytes(content), "u1"), bitorder="little").reshape(-1, bits)
    return each.astype(int) @ (1 << np.arange(bits))


def interleaved(content):
    """As a Keccak state holds those bytes on the Cortex-M4."""
    return pack(unpack(content, 1).reshape(-1, 32, 2).transpose(0, 2, 1), 1)


def extremes(rng, bound, count=256):
    """All at one end, in a pattern of signs that the butterflies pile up, or anywhere."""
    period = 1 << rng.randrange(9)
    signs = np.array([rng.choice((-1, 1))]) * (-1) ** (np.arange(count) // period)
    choices = signs, np.array(rng.choices((-1, 1), k=count))
    return rng.choice(
        [
            *(bound * s for s in choices),
            np.array([rng.randint(-bound, bound) for _ in range(count)]),
        ]
    )
