"""Ed448 as a whole, on the virtual board."""

import contextlib
import random

import curve448_model as model
import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed448 import Ed448PrivateKey, Ed448PublicKey
from curve448_cases import ED448
from curve448_model import BASE, LOW_ORDER, L, P, add, encode_point, encoded, number, times
from scheme_support import Drbg, flash, known_answer_digests, listed_digests, rfc_vectors
from support import ROOT, library

from mupq.build import Builder, Config
from mupq.catalog import Folder

SEED, MESSAGE = bytes(range(57)), bytes(range(59))
VECTORS = rfc_vectors("Ed448", "rfc8032.txt")
ALL = ["m4", "m4small", pytest.param("ref", marks=pytest.mark.full)]


@pytest.fixture
def m4():
    return library(ED448["m4"])


def keypair(board, seed, misalign=0):
    key, secret = bytearray(57), bytearray(114)
    board.call("ed448_keypair_from_seed", key, secret, seed, misalign=misalign)
    assert secret == seed + key
    return bytes(key), bytes(secret)


def sign(board, secret, message, context=b"", misalign=0):
    arguments = bytearray(114), message or 0, len(message), context or 0, len(context), secret
    assert board.call("ed448_sign", *arguments, misalign=misalign).value == 0
    return bytes(arguments[0])


def accepts(board, signature, message, key, context=b"", misalign=0):
    arguments = signature, message or 0, len(message), context or 0, len(context), key
    return {0: True, -1: False}[board.call("ed448_verify", *arguments, misalign=misalign).value]


def cryptography_accepts(signature, message, key):
    try:
        Ed448PublicKey.from_public_bytes(key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def flipped(data, bit):
    return encoded(number(data) ^ 1 << bit, len(data))


@pytest.mark.parametrize(
    ("name", "vectors"),
    [
        ("m4", VECTORS),
        ("m4small", VECTORS),
        ("ref", VECTORS[2:3]),
        pytest.param("ref", VECTORS, marks=pytest.mark.full),
    ],
)
def test_the_rfc_vectors(name, vectors):
    assert len(VECTORS) == 9 and "CONTEXT" in VECTORS[2]
    board = library(ED448[name])
    for vector in vectors:
        message, context = vector["MESSAGE"], vector.get("CONTEXT", b"")
        key, secret = keypair(board, vector["SECRET"])
        assert key == vector["PUBLIC"]
        assert sign(board, secret, message, context) == vector["SIGNATURE"]
        assert accepts(board, vector["SIGNATURE"], message, key, context)
        assert not accepts(board, vector["SIGNATURE"], message, key, context + b"\0")


def test_the_model_passes_the_rfc_vectors():
    for vector in VECTORS:
        message, context = vector["MESSAGE"], vector.get("CONTEXT", b"")
        assert model.sign(vector["SECRET"], message, context) == vector["SIGNATURE"]
        assert model.verify(vector["SIGNATURE"], message, vector["PUBLIC"], context)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("m4", 40),
        ("m4small", 12),
        pytest.param("m4", 1000, marks=pytest.mark.full),
        pytest.param("m4small", 1000, marks=pytest.mark.full),
        pytest.param("ref", 10, marks=pytest.mark.full),
    ],
)
def test_signatures_with_cryptography(name, count):
    rng, board = random.Random(count), library(ED448[name])
    for round_ in range(count):
        seed = [b"\xff" * 57, bytes(57), rng.randbytes(57)][min(round_, 2)]
        message = b"\xff" * 200 if round_ == 0 else rng.randbytes(rng.randrange(300))
        theirs, skew = Ed448PrivateKey.from_private_bytes(seed), round_ % 4
        key, secret = keypair(board, seed, skew)
        assert key == theirs.public_key().public_bytes_raw()
        signature = sign(board, secret, message, misalign=skew)
        assert signature == theirs.sign(message) and cryptography_accepts(signature, message, key)
        assert accepts(board, theirs.sign(message), message, key, misalign=skew)

        odd = rng.choice([*map(encode_point, LOW_ORDER), encoded(P + 1, 57), b"\xff" * 57])
        forged = rng.choice(
            [
                (flipped(signature, rng.randrange(912)), message, key),
                (signature, message + b"\0", key),
                (signature, message, flipped(key, rng.randrange(456))),
                (odd + signature[57:], message, key),
                (signature, message, odd),
            ]
        )
        assert not accepts(board, *forged) and not cryptography_accepts(*forged)


def made_with(r, big_r, s, key):
    """A signature from chosen encodings of R and A, whose discrete logarithms are r and s."""
    return big_r + encoded((r + model.challenge(b"", big_r, key, MESSAGE) * s) % L, 57)


@pytest.mark.parametrize("name", ALL)
def test_verification_is_cofactored_but_refuses_a_key_of_low_order(name):
    assert not accepts(library(ED448[name]), bytes(114), MESSAGE, bytes(57))
    for r, s in ((1234, 5678), (0, 5678), (1234, 0), (0, 0)):
        for first, second in zip(LOW_ORDER, LOW_ORDER[::-1], strict=True):
            big_r, key = (
                encode_point(add(times(k, BASE), t)) for k, t in ((r, first), (s, second))
            )
            signature = made_with(r, big_r, s, key)
            assert model.verify(signature, MESSAGE, key)
            assert accepts(library(ED448[name]), signature, MESSAGE, key) == (s != 0)


@pytest.mark.parametrize("name", ALL)
def test_a_second_encoding_is_refused_where_the_equation_holds(name):
    board, good = library(ED448[name]), encode_point(times(7, BASE))
    others = [(0, encoded(y, 57)) for y in (P, P + 1, 1 | 1 << 455, P - 1 | 1 << 455)]
    others += [(7, flipped(good, bit)) for bit in range(448, 455)]
    valid = made_with(7, good, 7, good)
    assert accepts(board, valid, MESSAGE, good)
    for logarithm, other in others:
        assert not accepts(board, made_with(logarithm, other, 7, good), MESSAGE, good)
        assert not accepts(board, made_with(7, good, logarithm, other), MESSAGE, other)
    for multiple in (1, 2, 4, 512):
        larger = valid[:57] + encoded(number(valid[57:]) + multiple * L, 57)
        assert not accepts(board, larger, MESSAGE, good)


def expanded_key(board, seed, misalign=0):
    key = bytearray(175)
    assert board.call("ed448_expand", key, seed, misalign=misalign).value == 0
    return bytes(key)


def is_refused(board, function, key):
    signature = bytearray(b"?" * 114)
    size = [] if function.startswith("ed448ph") else [64]
    status = board.call(function, signature, bytes(64), *size, 0, 0, key).value
    return status == -1 and not any(signature)


@pytest.mark.parametrize("name", ALL)
def test_halves_that_do_not_belong_together_are_refused(name):
    board = library(ED448[name])
    _, secret = keypair(board, SEED)
    others = [flipped(secret, bit) for bit in (0, 455, 456, 700, 904, 911)]
    for key in [*others, SEED + bytes(57), bytes(114), b"\xff" * 114]:
        assert is_refused(board, "ed448_sign", key)
    assert is_refused(board, "ed448ph_sign_digest", others[2])
    assert board.call("crypto_sign", bytearray(114), bytearray(4), 0, 0, others[2]).value == -1


@pytest.mark.parametrize("name", ALL)
def test_an_expanded_key_gives_the_same_signatures(name):
    board = library(ED448[name])
    key, signature = expanded_key(board, SEED, misalign=1), bytearray(114)
    for size in (0, 54, 55, 56, 111, 300):
        message, context = bytes(range(150)) * 2, bytes(range(size // 2))
        arguments = signature, message, size, context, len(context), key
        assert board.call("ed448_sign_expanded", *arguments, misalign=3).value == 0
        assert signature == model.sign(SEED, message[:size], context)
    plain, (_, secret) = bytearray(114), keypair(board, SEED)
    assert board.call("ed448ph_sign_digest", plain, bytes(64), 0, 0, secret).value == 0
    assert board.call("ed448ph_sign_digest_expanded", signature, bytes(64), 0, 0, key).value == 0
    assert signature == plain


def test_a_damaged_expanded_key_is_refused(m4):
    key, other = expanded_key(m4, SEED), expanded_key(m4, bytes(57))
    damaged = [flipped(key, 8 * byte + byte % 8) for byte in range(len(key))]
    for bad in [*damaged, key[:114] + other[114:], bytes(175), b"\xff" * 175]:
        assert is_refused(m4, "ed448_sign_expanded", bad)
    assert is_refused(m4, "ed448ph_sign_digest_expanded", damaged[120])


@pytest.mark.parametrize(("argument", "offset"), [(1, 0), (1, 55), (1, 199), (3, 0), (3, 59)])
def test_a_message_or_context_that_changes_is_refused(m4, argument, offset, monkeypatch):
    """DMA changes it while the nonce's point is being worked out, between the two readings."""

    @contextlib.contextmanager
    def dma(board, _):
        address = board.argument(argument) + offset
        board.run(200_000)
        board.write(address, b"!")
        yield board.run

    arguments = bytearray(b"?" * 114), bytearray(200), 200, bytearray(60), 60
    key = expanded_key(m4, SEED)
    monkeypatch.setattr(m4, "debugger", dma)
    assert m4.call("ed448_sign_expanded", *arguments, key).value == -1 and not any(arguments[0])


def test_points_off_the_curve_are_refused(m4):
    key, secret = keypair(m4, SEED)
    signature, off = sign(m4, secret, MESSAGE), encoded(2, 57)
    assert model.decode_point(off) is None
    assert not accepts(m4, signature, MESSAGE, off)
    assert not accepts(m4, off + signature[57:], MESSAGE, key)


def test_contexts_up_to_255_bytes(m4):
    key, secret = keypair(m4, SEED)
    for context in (bytes(range(size)) for size in (1, 126, 255)):
        signature = sign(m4, secret, MESSAGE, context)
        assert signature == model.sign(SEED, MESSAGE, context)
        assert accepts(m4, signature, MESSAGE, key, context)
        assert not accepts(m4, signature, MESSAGE, key)
    # Passed as bytes, the signature may not be written to.
    assert m4.call("ed448_sign", bytes(114), MESSAGE, 59, bytes(256), 256, secret).value == -1
    # What a length that wrapped round to 0 would let through.
    s, big_r = model.expand(SEED)[0], encode_point(times(7, BASE))
    signature = big_r + encoded((7 + model.challenge(b"", bytes(256), big_r, key) * s) % L, 57)
    assert not accepts(m4, signature, b"", key, bytes(256))


@pytest.mark.parametrize("message", [b"", MESSAGE, bytes(range(200))], ids=len)
def test_signed_messages_in_place_and_apart(m4, message):
    key, secret = keypair(m4, SEED)
    due, size, length = sign(m4, secret, message) + message, len(message), bytearray(4)
    apart, in_place = bytearray(len(due)), bytearray(message + bytes(114))
    for signed, source in ((apart, message), (in_place, in_place)):
        assert m4.call("crypto_sign", signed, length, source, size, secret).value == 0
        assert signed == due and number(length) == len(due)
    for opened, signed in ((bytearray(size), due), (in_place, in_place)):
        assert m4.call("crypto_sign_open", opened, length, signed, len(due), key).value == 0
        assert opened[:size] == message and number(length) == size


def test_a_refusal_gives_no_message(m4):
    key, secret = keypair(m4, SEED)
    empty = sign(m4, secret, b"")
    cases = [(empty, size) for size in (0, 1, 57, 113)] + [(empty + b"!", 115)]
    for signed, size in cases:
        length = bytearray(b"\xff" * 4)
        assert m4.call("crypto_sign_open", bytes(size), length, signed, size, key).value == -1
        assert number(length) == 0


def test_a_signature_may_replace_its_message(m4):
    _, secret = keypair(m4, SEED)
    buffer = bytearray(range(114))
    m4.call("ed448_sign", buffer, buffer, 114, 0, 0, secret)
    assert buffer == model.sign(SEED, bytes(range(114)))


def test_the_known_answers_are_those_of_cryptography():
    def record(count, seed, draw):
        message, private = draw(33 * (count + 1)), Drbg(seed).draw(57)
        signer = Ed448PrivateKey.from_private_bytes(private)
        key = signer.public_key().public_bytes_raw()
        return {
            "msg": message,
            "pk": key,
            "sk": private + key,
            "sm": signer.sign(message) + message,
        }

    assert known_answer_digests(record) == listed_digests(ED448["m4"])


@pytest.mark.parametrize(
    ("name", "sign_cycles", "verify_cycles", "stack_bytes", "own_bytes", "flash_bytes"),
    [
        ("m4", 640_000, 1_750_000, 5700, 47 * 1024, 57 * 1024),
        ("m4small", 1_085_000, 2_440_000, 4800, 10_752, 14 * 1024),
    ],
)
def test_limits(name, sign_cycles, verify_cycles, stack_bytes, own_bytes, flash_bytes):
    board, rng = library(ED448[name]), random.Random(1)
    signed, length = bytearray(114 + 59), bytearray(4)
    made = board.call("crypto_sign_keypair", bytearray(57), bytearray(114))
    for _ in range(6):  # the time to verify varies
        key, secret = keypair(board, rng.randbytes(57))
        signing = board.call("crypto_sign", signed, length, MESSAGE, 59, secret)
        opening = board.call("crypto_sign_open", bytearray(59), length, signed, len(signed), key)
        arguments = bytearray(114), MESSAGE, 59, 0, 0, expanded_key(board, secret)
        assert board.call("ed448_sign_expanded", *arguments).cycles <= sign_cycles
        assert signing.cycles <= made.cycles + sign_cycles
        assert opening.value == 0 and opening.cycles <= verify_cycles
        assert max(made.stack, signing.stack, opening.stack) <= stack_bytes
    assert Builder(Config()).size(Folder(ROOT / ED448[name])).text <= own_bytes
    assert flash(ED448[name]) <= flash_bytes
