"""Numbers as the board holds them, and numbers that are hard on carries."""

from support import library

from asmgen.sike.curve import Fp2

SETS = ("p434", "p503", "p610", "p751")


def m4(name, **config):
    return library(f"crypto_kem/sike{name}/m4", **config)


def pack(numbers, words):
    return b"".join(number.to_bytes(4 * words, "little") for number in numbers)


def unpack(data, words):
    return [
        int.from_bytes(data[k : k + 4 * words], "little") for k in range(0, len(data), 4 * words)
    ]


def unpack_elements(field, data):
    parts = [n * pow(field.radix, -1, field.p) % field.p for n in unpack(data, field.n)]
    return [Fp2(field.p, *parts[k : k + 2]) for k in range(0, len(parts), 2)]


def awkward(rng, limit, p):
    """Below the limit: an extreme, a near multiple of p, or words that make long carry chains."""
    kind = rng.randrange(6)
    if kind == 0:
        return rng.choice([0, 1, limit - 1, limit - 1, limit - 2])
    if kind == 1:
        most = rng.choice([2, 2, 700])
        return (rng.randrange(limit // p + 1) * p + rng.randint(-most, most)) % limit
    if kind == 2:
        return rng.randrange(limit)
    usual, number = rng.choice([0, 0xFFFFFFFF]), 0
    for _ in range(limit.bit_length() // 32 + 1):
        rare = rng.choice(
            [0, 1, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF, rng.getrandbits(32)]
        )
        number = number << 32 | (usual if rng.random() < 0.7 else rare)
    number %= 1 << limit.bit_length()
    while number >= limit:
        number ^= 1 << number.bit_length() - 1
    return number
