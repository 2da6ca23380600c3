"""Ed25519 as a whole, on the virtual board."""

import contextlib
import hashlib
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from scheme_support import Drbg, flash, known_answer_digests, listed_digests, packaged_vectors
from support import library

from asmgen.crandall.curves import CURVES
from asmgen.curves.groups import Edwards

P, L, BASE = CURVES[0].p, CURVES[0].order, CURVES[0].point
SEED, MESSAGE = bytes(range(32)), bytes(range(59))
TUNED = pytest.mark.parametrize("kind", ["m4", "m4small"])
EVERY = pytest.mark.parametrize("kind", ["m4", "m4small", "ref"])


def encoded(number):
    return number.to_bytes(32, "little")


def encode(point):
    return encoded(point.y | point.x % 2 << 255)


def above(y):
    square = (y * y - 1) * pow(BASE.d * y * y + 1, -1, P) % P
    roots = (pow(square, (P + 3) // 8, P) * factor % P for factor in (1, pow(2, (P - 1) // 4, P)))
    return next((Edwards(P, -1, BASE.d, x, y) for x in roots if x * x % P == square), None)


TORSION = next(t for y in range(2, 99) if above(y) and 4 * (t := L * above(y)) != BASE.neutral)
LOW_ORDER = [k * TORSION for k in range(8)]


def made_with(r, big_r, s, key):
    """A signature from chosen encodings of R and A, whose discrete logarithms are r and s."""
    k = int.from_bytes(hashlib.sha512(big_r + key + MESSAGE).digest(), "little")
    return big_r + encoded((r + k * s) % L)


class Folder:
    def __init__(self, kind):
        self.board = library(f"crypto_sign/ed25519/{kind}")

    def call(self, function, *arguments):
        self.outcome = self.board.call(f"ed25519_{function}", *arguments, misalign=1)
        return self.outcome.value

    def keypair(self, seed):
        self.call("keypair_from_seed", key := bytearray(32), secret := bytearray(64), seed)
        assert secret == seed + key
        return bytes(key), bytes(secret)

    def expanded(self, seed):
        key = bytearray(100)
        assert self.call("expand", key, seed) == 0
        return bytes(key)

    def sign(self, key, message):
        """None if it refuses, which must leave zeros."""
        function, signature = "sign" if len(key) == 64 else "sign_expanded", bytearray(b"?" * 64)
        status = self.call(function, signature, message or 0, len(message), key)
        assert status == -(not any(signature))
        return None if status else bytes(signature)

    def accepts(self, signature, message, key):
        return {0: True, -1: False}[self.call("verify", signature, message or 0, len(message), key)]


@EVERY
def test_the_vectors_of_rfc_8032_and_their_fellows(kind):
    """The RFC's first four are lines 1, 2, 3 and 1,024 of this file."""
    folder, lines = Folder(kind), packaged_vectors("Ed25519/sign.input").split()
    assert len(lines) == 1024
    for line in lines[: 3 if kind == "ref" else 200 if kind == "m4" else 70] + lines[-1:]:
        secret, key, message, signed = map(bytes.fromhex, line.split(":")[:4])
        assert folder.keypair(secret[:32]) == (key, secret)
        assert folder.sign(secret, message) == signed[:64]
        assert folder.accepts(signed[:64], message, key)


@TUNED
def test_with_cryptography_in_both_directions(kind):
    folder, rng = Folder(kind), random.Random(kind)
    for seed in (bytes(32), b"\xff" * 32, *(rng.randbytes(32) for _ in range(20))):
        theirs, message = (
            Ed25519PrivateKey.from_private_bytes(seed),
            rng.randbytes(rng.randrange(400)),
        )
        key, signature = theirs.public_key().public_bytes_raw(), theirs.sign(message)
        assert folder.sign(folder.expanded(seed), message) == signature
        assert folder.accepts(signature, message, key)
        forged = (int.from_bytes(signature) ^ 1 << rng.randrange(512)).to_bytes(64)
        assert not folder.accepts(forged, message, key)
        assert not folder.accepts(signature, message + b"!", key)


@EVERY
def test_verification_is_cofactored_but_refuses_a_key_of_low_order(kind):
    folder = Folder(kind)
    for first, second in list(zip(LOW_ORDER, LOW_ORDER[::-1], strict=True))[
        :: 4 if kind == "ref" else 1
    ]:
        for r, s in (1234, 5678), (0, 5678), (1234, 0):
            big_r, key = encode(r * BASE + first), encode(s * BASE + second)
            assert folder.accepts(made_with(r, big_r, s, key), MESSAGE, key) == (s != 0)


@EVERY
def test_what_is_not_canonical_is_refused_where_the_equation_holds(kind):
    folder, good = Folder(kind), encode(7 * BASE)
    valid = made_with(7, good, 7, good)
    assert folder.accepts(valid, MESSAGE, good)
    for y in P, P + 1, 1 | 1 << 255, P - 1 | 1 << 255, P | 1 << 255:
        assert not folder.accepts(made_with(0, encoded(y), 7, good), MESSAGE, good)
    for multiple in 1, 2, 14:
        larger = encoded(int.from_bytes(valid[32:], "little") + multiple * L)
        assert not folder.accepts(valid[:32] + larger, MESSAGE, good)


@TUNED
def test_decoding_points(kind):
    folder, outcomes = Folder(kind), set()
    for y in (*range(20), *range(P - 4, 2**255)):
        for sign in 0, 1:
            point = y < P and above(y)
            outcomes.add(is_valid := bool(point and (point.x or not sign)))
            text = encoded(y | sign << 255)
            assert folder.board.call("ed25519_point_decode", bytearray(96), text).value == is_valid
    assert outcomes == {False, True}


@TUNED
def test_damaged_keys_are_refused(kind):
    folder = Folder(kind)
    for key in folder.keypair(SEED)[1], folder.expanded(SEED):
        flips = (int.from_bytes(key) ^ 1 << bit for bit in range(0, 8 * len(key), 37))
        for bad in (*flips, 0, 256 ** len(key) - 1):
            assert folder.sign(bad.to_bytes(len(key)), MESSAGE) is None
    assert folder.sign(SEED + bytes(32), MESSAGE) is None


def test_a_message_that_changes_is_refused(monkeypatch):
    folder = Folder("m4")

    @contextlib.contextmanager
    def dma(board, _):
        address = board.argument(1)
        board.run(100_000)
        board.write(address + 31, b"!")
        yield board.run

    key = folder.expanded(SEED)
    monkeypatch.setattr(folder.board, "debugger", dma)
    assert folder.sign(key, bytearray(200)) is None


@TUNED
@pytest.mark.parametrize("piece", [1, 63, 64, 128, 129, 700])
def test_a_message_in_pieces(kind, piece):
    folder, message = Folder(kind), bytes(range(200)) * 3
    key, secret = folder.keypair(SEED)
    signature = folder.sign(secret, message)
    for text, due in (message, 0), (message[:-1], -1):
        verifier = bytearray(298)
        assert folder.call("verify_init", verifier, signature, key) == 0
        for part in (b"", *(text[at : at + piece] for at in range(0, len(text), piece))):
            folder.call("verify_update", verifier, part or 0, len(part))
        assert folder.call("verify_final", verifier) == due
        assert folder.call("verify_final", verifier) == -1


def test_the_known_answers_are_those_of_cryptography():
    def record(count, seed, draw):
        message, private = draw(33 * (count + 1)), Drbg(seed).draw(32)
        signer = Ed25519PrivateKey.from_private_bytes(private)
        key = signer.public_key().public_bytes_raw()
        return {
            "msg": message,
            "pk": key,
            "sk": private + key,
            "sm": signer.sign(message) + message,
        }

    assert known_answer_digests(record) == listed_digests("crypto_sign/ed25519/m4")


@pytest.mark.parametrize(
    ("kind", "key_cycles", "sign_cycles", "verify_cycles", "flash_bytes"),
    [
        ("m4", 172_000, 200_000, 415_000, 53_500),
        ("m4small", 245_000, 290_000, 585_000, 14 * 1024),
    ],
)
def test_limits(kind, key_cycles, sign_cycles, verify_cycles, flash_bytes):
    folder, rng, verifying = Folder(kind), random.Random(1), 0
    for seed in (rng.randbytes(32) for _ in range(8)):  # the time to verify varies
        key, secret = folder.keypair(seed)
        assert folder.outcome.cycles <= key_cycles
        folder.sign(secret, MESSAGE)
        assert folder.outcome.cycles <= key_cycles + sign_cycles
        signature = folder.sign(folder.expanded(seed), MESSAGE)
        assert folder.outcome.cycles <= sign_cycles and folder.accepts(signature, MESSAGE, key)
        verifying += folder.outcome.cycles
    assert verifying / 8 <= verify_cycles and flash(f"crypto_sign/ed25519/{kind}") <= flash_bytes
