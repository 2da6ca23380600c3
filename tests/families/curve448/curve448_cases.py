"""The folders, and seeded numbers that make carries run a long way."""

from curve448_model import P, encoded, number
from scheme_support import words

X448 = {name: f"crypto_dh/x448/{name}" for name in ("ref", "m4", "m4small")}
ED448 = {name: f"crypto_sign/ed448/{name}" for name in ("ref", "m4", "m4small")}
HYBRID = {name: f"crypto_kem/x448-sikep434/{name}" for name in ("ref", "m4")}

W = 2**224
HALVES = [0, 1, 2, W - 1, W - 2, W - 3, W // 2]
CORNERS = [low + high * W for low in HALVES for high in HALVES]


def half(rng):
    near_an_end = rng.randint(-(bound := rng.choice([1, 3, 8, 2**16, 2**24])), bound) % W
    return rng.choice([near_an_end, near_an_end, words(rng, 7), rng.getrandbits(224)])


def element(rng):
    return half(rng) + half(rng) * W


def any_form(rng, residue):
    """One of the numbers below 2^448 that stand for it."""
    return rng.choice(range(residue % P, W * W, P))


def call(board, function, *arguments, size=56):
    """The number that a function writes through its first argument, given 14-word inputs."""
    out = bytearray(size)
    board.call(function, out, *(encoded(a) if isinstance(a, int) else a.value for a in arguments))
    return number(out)


class Raw:
    """An argument that `call` passes as it is."""

    def __init__(self, value):
        self.value = value
