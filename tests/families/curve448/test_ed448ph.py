"""Ed448ph, and Ed448's verification of a message in pieces."""

import itertools
import random

import curve448_model as model
import pytest
from curve448_cases import ED448
from curve448_model import BASE, L, encode_point, encoded, prehash, times
from support import library
from test_ed448 import ALL, MESSAGE, SEED, VECTORS, accepts, flipped, keypair, sign
from test_stack_wiped import ABOVE_THE_WIPE

VERIFIER_BYTES = 384

# RFC 8032, section 7.5: the signatures of "abc", by their contexts.
RFC_SEED = bytes.fromhex(
    "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42"
    "ef7822e0d5104127dc05d6dbefde69e3ab2cec7c867c6e2c49"
)
RFC_KEY = bytes.fromhex(
    "259b71c19f83ef77a7abd26524cbdb3161b590a48f7d17de3ee0ba9c52beb743"
    "c09428a131d6b1b57303d90d8132c276d5ed3d5d01c0f53880"
)
RFC_SIGNATURES = {
    b"": bytes.fromhex(
        "822f6901f7480f3d5f562c592994d9693602875614483256505600bbc281ae38"
        "1f54d6bce2ea911574932f52a4e6cadd78769375ec3ffd1b801a0d9b3f4030cd"
        "433964b6457ea39476511214f97469b57dd32dbc560a9a94d00bff07620464a3"
        "ad203df7dc7ce360c3cd3696d9d9fab90f00"
    ),
    b"foo": bytes.fromhex(
        "c32299d46ec8ff02b54540982814dce9a05812f81962b649d528095916a2aa48"
        "1065b1580423ef927ecf0af5888f90da0f6a9a85ad5dc3f280d91224ba9911a3"
        "653d00e484e2ce232521481c8658df304bb7745a73514cdb9bf3e15784ab7128"
        "4f8d0704a608c54a6b62d97beb511d132100"
    ),
}


@pytest.fixture(params=["m4", "m4small"])
def tuned(request):
    return library(ED448[request.param])


def sign_digest(board, secret, digest, context=b"", misalign=0):
    arguments = bytearray(114), digest, context or 0, len(context), secret
    assert board.call("ed448ph_sign_digest", *arguments, misalign=misalign).value == 0
    return bytes(arguments[0])


def accepts_digest(board, signature, digest, key, context=b"", misalign=0):
    arguments = signature, digest, context or 0, len(context), key
    status = board.call("ed448ph_verify_digest", *arguments, misalign=misalign).value
    return {0: True, -1: False}[status]


def test_the_model_passes_the_rfc_vectors():
    for context, signature in RFC_SIGNATURES.items():
        assert model.sign(RFC_SEED, b"abc", context, ph=True) == signature
        assert model.verify(signature, b"abc", RFC_KEY, context, ph=True)


@pytest.mark.parametrize("name", ED448)
def test_the_rfc_vectors(name):
    board, digest = library(ED448[name]), prehash(b"abc")
    for context, signature in RFC_SIGNATURES.items():
        assert sign_digest(board, RFC_SEED + RFC_KEY, digest, context) == signature
        assert accepts_digest(board, signature, digest, RFC_KEY, context)


def test_signatures_with_the_model(tuned):
    rng = random.Random(1)
    for skew, size in enumerate((0, 1, 126, 255)):
        seed, message, context = (rng.randbytes(n) for n in (57, 100 * skew, size))
        (key, secret), digest = keypair(tuned, seed), prehash(message)
        signature = sign_digest(tuned, secret, digest, context, skew)
        assert signature == model.sign(seed, message, context, ph=True)
        assert accepts_digest(tuned, signature, digest, key, context, skew)
        assert not accepts_digest(tuned, signature, flipped(digest, 511), key, context)
        assert not accepts_digest(tuned, signature, digest, key, context[1:] or b"\0")


def test_neither_scheme_accepts_the_signatures_of_the_other(tuned):
    (key, secret), digest = keypair(tuned, SEED), prehash(MESSAGE)
    assert not accepts(tuned, sign_digest(tuned, secret, digest), digest, key)
    assert not accepts_digest(tuned, sign(tuned, secret, digest), digest, key)


def wrapped_signature(key, message, ph):
    """What a context of 256 zeros would let through, if its length wrapped round to 0."""
    s, big_r = model.expand(SEED)[0], encode_point(times(7, BASE))
    k = model.challenge(b"", bytes(256), big_r, key, message, ph=ph)
    return big_r + encoded((7 + k * s) % L, 57)


def test_a_long_context_is_refused(tuned):
    (key, secret), digest = keypair(tuned, SEED), prehash(MESSAGE)
    # Passed as bytes, the signature may not be written to.
    assert (
        tuned.call("ed448ph_sign_digest", bytes(114), digest, bytes(256), 256, secret).value == -1
    )
    assert not accepts_digest(tuned, wrapped_signature(key, digest, True), digest, key, bytes(256))


def test_signing_a_digest_leaves_no_secret_behind(tuned):
    secrets = [keypair(tuned, seed)[1] for seed in (SEED, RFC_SEED)]
    first, second = (
        tuned.call("ed448ph_sign_digest", bytearray(114), bytes(64), 0, 0, secret).residue
        for secret in secrets
    )
    assert first == second and len(first) > 500 and not any(first[:-ABOVE_THE_WIPE])


def started(board, signature, key, context=b"", status=0):
    verifier = bytearray(b"\xa5" * VERIFIER_BYTES)
    arguments = verifier, signature, context or 0, len(context), key
    assert board.call("ed448_verify_init", *arguments).value == status
    return verifier


def finished(board, verifier, pieces):
    for piece in pieces:
        board.call("ed448_verify_update", verifier, piece or 0, len(piece))
    return {0: True, -1: False}[board.call("ed448_verify_final", verifier).value]


def cut_up(rng, message):
    cuts = sorted(rng.randint(0, len(message)) for _ in range(8))
    return [message[start:end] for start, end in itertools.pairwise([0, *cuts, len(message)])]


@pytest.mark.parametrize("name", ALL)
def test_the_rfc_vectors_of_ed448_in_pieces(name):
    board, rng = library(ED448[name]), random.Random(2)
    for vector in VECTORS:
        verifier = started(board, vector["SIGNATURE"], vector["PUBLIC"], vector.get("CONTEXT", b""))
        assert finished(board, verifier, cut_up(rng, vector["MESSAGE"]))


def test_only_the_whole_message_in_its_order_is_accepted(tuned):
    message, (key, secret) = random.Random(3).randbytes(300), keypair(tuned, SEED)
    signature, first, second = sign(tuned, secret, message), message[:136], message[136:]
    assert finished(tuned, started(tuned, signature, key), (bytes([b]) for b in message))
    for pieces in ([first], [second, first], [message, b"\0"], [first, flipped(second, 0)]):
        assert not finished(tuned, started(tuned, signature, key), pieces)
    larger = signature[:57] + encoded(model.number(signature[57:]) + L, 57)
    for forged in (flipped(signature, 0), key), (larger, key), (signature, encoded(2, 57)):
        assert not finished(tuned, started(tuned, *forged), [message])


def test_a_verifier_that_is_not_open_refuses(tuned):
    key, secret = keypair(tuned, SEED)
    spent = started(tuned, sign(tuned, secret, MESSAGE), key)
    assert finished(tuned, spent, [MESSAGE])
    too_long = started(tuned, wrapped_signature(key, MESSAGE, False), key, bytes(256), status=-1)
    for verifier in (spent, too_long, bytearray(VERIFIER_BYTES)):
        before = bytes(verifier)
        assert not finished(tuned, verifier, [MESSAGE]) and verifier == before
