"""Flips single bits of the machine code. What is still proved must compute the same as before."""

import random
import struct
from dataclasses import replace

import pytest
from proof_support import shipped
from support import full_unless

from mupq.board import Library
from mupq.build.image import Image
from proofs import checking
from proofs.claims import rsa

pytestmark = pytest.mark.slow


def words(rng, count, most, form="i"):
    choices = (rng.choice([most, -most, rng.randint(-most, most)]) for _ in range(count))
    return bytearray(struct.pack(f"<{count}{form}", *choices))


def noise(rng, size):
    """With runs of ones, for long carries."""
    runs = (rng.choice([b"\xff" * 4, rng.randbytes(4), rng.randbytes(4)]) for _ in range(size // 4))
    return bytearray(b"".join(runs))


# By function: its scheme, and arguments that meet its contract.
ROUTINES = {
    "keccak_xor_lanes": ("x25519", lambda r: [noise(r, 16), noise(r, 16), 2]),
    "sha256_compress": ("x25519", lambda r: [noise(r, 32), noise(r, 64)]),
    "x25519_fe_add": ("x25519", lambda r: [bytearray(32), noise(r, 32), noise(r, 32)]),
    "p256_fe_mul": ("p256", lambda r: [bytearray(32), noise(r, 32), noise(r, 32)]),
    "mlkem768_add_noise": ("ml-kem-768", lambda r: [words(r, 256, 30000, "h"), noise(r, 128)]),
    "mlkem768_compress_v": ("ml-kem-768", lambda r: [noise(r, 512), bytearray(128)]),
    "mldsa44_unpack_z": ("ml-dsa-44", lambda r: [bytearray(1024), noise(r, 576)]),
    "mldsa44_multiply": (
        "ml-dsa-44",
        lambda r: [bytearray(1024), words(r, 256, 42082410), words(r, 256, 42082410)],
    ),
    "rsa1024_half_step": (
        "rsa1024-oaep",
        lambda r: [noise(r, 68), noise(r, 68), noise(r, 60) + b"\xfe\xff\xff\xff", 1],
    ),
}
SMALLER = {
    "keccak_xor_lanes": lambda one: replace(one, cases=(2,)),
    "rsa1024_half_step": lambda one: rsa.steps(one.function, 16, 1),
}


def outcomes(image, function, arguments):
    board, rng = Library(image, 24), random.Random(0)
    calls = [arguments(rng) for _ in range(20)]
    for one in calls:
        board.call(function, *one)
    return calls


def flipped(image, function, rng):
    code, (base, flash) = image.symbols[function], image.flat()
    at = image.content.index(flash[code.address - base - 64 :][: code.size + 64]) + 64
    content = bytearray(image.content)
    content[at + rng.randrange(code.size)] ^= 1 << rng.randrange(8)
    return Image(bytes(content))


@pytest.mark.parametrize("flips", [full_unless(True, 12), full_unless(False, 150)])
def test_what_is_still_proved_computes_the_same(flips):
    survivors = 0
    for function, (scheme, arguments) in ROUTINES.items():
        image, one, _ = shipped(scheme, function)
        one, rng = SMALLER.get(function, lambda same: same)(one), random.Random(function)
        assert checking.objection(image, one) is None
        due = outcomes(image, function, arguments)
        for number in range(flips):
            if checking.objection(broken := flipped(image, function, rng), one) is None:
                assert outcomes(broken, function, arguments) == due, (function, number)
                survivors += 1
    assert survivors < flips * len(ROUTINES) // 4
    assert survivors or flips < 100
