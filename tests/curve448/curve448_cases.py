"""The folders, and seeded numbers that make carries run a long way."""

import functools
import hashlib

import cryptography_vectors
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from curve448_model import P, encoded, number
from support import ROOT

from mupq.build import Builder, Config
from mupq.catalog import Folder
from mupq.checks import rsp

X448 = {name: f"crypto_dh/x448/{name}" for name in ("ref", "m4", "m4small")}
ED448 = {name: f"crypto_sign/ed448/{name}" for name in ("ref", "m4")}
HYBRID = {name: f"crypto_kem/x448-sikep434/{name}" for name in ("ref", "m4")}

W = 2**224
HALVES = [0, 1, 2, W - 1, W - 2, W - 3, W // 2]
CORNERS = [low + high * W for low in HALVES for high in HALVES]


def words(rng, count):
    """Runs of all zeros and all ones, with a few other words between them."""
    value, word = 0, 0
    for _ in range(count):
        if rng.random() < 0.4:
            word = rng.choice([0, 0, -1, -1, 1, -2, 1 << 31, 1 << 28, rng.getrandbits(32)])
        value = value << 32 | word % 2**32
    return value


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


def rfc_vectors(*path):
    with cryptography_vectors.open_vector_file("/".join(("asymmetric", *path)), "r") as file:
        records = file.read().split("COUNT")[1:]
    fields = ((line.partition("=") for line in r.splitlines()[1:] if "=" in line) for r in records)
    return [{name.strip(): bytes.fromhex(text) for name, _, text in record} for record in fields]


@functools.cache
def flash(folder):
    """The larger of the folder's own objects, and what it adds to a firmware."""
    size = Builder(Config()).size(Folder(ROOT / folder))
    assert size.data == size.bss == 0
    return max(size.text, size.linked)


class Drbg:
    """NIST's generator of known answers: CTR_DRBG with AES-256."""

    def __init__(self, seed):
        self.state = bytes(48)
        self._take(0, seed)

    def _take(self, size, data):
        counter = (int.from_bytes(self.state[32:]) + 1).to_bytes(16)
        stream = Cipher(algorithms.AES(self.state[:32]), modes.CTR(counter)).encryptor()
        out = stream.update(bytes(-(-size // 16) * 16))[:size]
        self.state = stream.update(data)
        return out

    def draw(self, size):
        return self._take(size, bytes(48))


def known_answer_digests(record, records=100):
    """`first` and `all`. `record(count, seed, draw)` gives the fields that follow the seed."""
    generator, texts = Drbg(bytes(range(48))), []
    for count in range(records):
        seed = generator.draw(48)
        texts.append(rsp.record_text(count, {"seed": seed, **record(count, seed, generator.draw)}))
    return [hashlib.sha256("\n".join(part).encode()).hexdigest() for part in (texts[:1], texts)]


def listed_digests(folder):
    listed = Folder(ROOT / folder).about().known_answers
    return [listed.first, listed.all]
