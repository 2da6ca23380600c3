"""ML-DSA as a whole."""

import functools
import itertools
import random

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa
from lattice_support import cases, pack, unpack
from mldsa_model import MODELS, shake
from scheme_support import flash
from support import library

SIZES = {44: (1312, 2560, 2420), 65: (1952, 4032, 3309), 87: (2592, 4896, 4627)}
KINDS = ("m4", "m4stack", "ref")
EVERY = pytest.mark.parametrize(("size", "kind"), list(itertools.product(SIZES, KINDS)))


class Folder:
    def __init__(self, size, kind):
        self.size, self.model, self.board = (
            size,
            MODELS[size],
            library(f"crypto_sign/ml-dsa-{size}/{kind}"),
        )

    def call(self, function, *arguments):
        self.outcome = self.board.call(f"mldsa{self.size}_{function}", *arguments, misalign=1)
        return self.outcome.value

    def keys(self, seed):
        pk, sk = map(bytearray, SIZES[self.size][:2])
        self.call("keypair_from_seed", pk, sk, seed)
        return bytes(pk), bytes(sk)

    def signed(self, function, *arguments):
        signature = bytearray(SIZES[self.size][2])
        return None if self.call(function, signature, *arguments) else bytes(signature)

    def sign(self, message, context, sk, rnd=0):
        return self.signed("sign", message, len(message), context, len(context), sk, rnd)

    def verifies(self, signature, message, context, pk):
        return self.call("verify", signature, message, len(message), context, len(context), pk) == 0


@pytest.mark.parametrize("count", [3, pytest.param(100, marks=pytest.mark.full)])
@EVERY
def test_the_published_cases(size, kind, count):
    folder = Folder(size, kind)
    for case in cases(f"MLDSA/kat_MLDSA_{size}_det_pure.rsp")[
        : count * (10 if kind == "m4" else 1)
    ]:
        assert folder.keys(case["xi"]) == (case["pk"], case["sk"])
        signature = folder.sign(case["msg"], case["ctx"], case["sk"])
        assert signature + case["msg"] == case["sm"]
        assert folder.verifies(signature, case["msg"], case["ctx"], case["pk"])


@EVERY
def test_with_cryptography_in_both_directions(size, kind):
    folder, rng = Folder(size, kind), random.Random(size)
    for context in (b"", rng.randbytes(255)):
        seed, message = rng.randbytes(32), rng.randbytes(len(context))
        theirs = getattr(mldsa, f"MLDSA{size}PrivateKey").from_seed_bytes(seed)
        pk, sk = folder.keys(seed)
        assert pk == theirs.public_key().public_bytes_raw()
        theirs.public_key().verify(
            folder.sign(message, context, sk, rng.randbytes(32)), message, context
        )
        signature = theirs.sign(message, context)
        assert folder.verifies(signature, message, context, pk)
        assert not folder.verifies(signature, message, context[1:] or b"x", pk)
    mu = bytearray(64)
    assert folder.call("mu", mu, message, 255, context, 255, pk) == 0
    assert folder.call("verify_mu", signature, mu, pk) == 0
    theirs.public_key().verify(folder.signed("sign_mu", mu, sk, 0), message, context)
    assert folder.sign(b"", bytes(256), sk) is None and not folder.verifies(
        signature, b"", bytes(256), pk
    )


@functools.cache
def rare_cases(size):
    """For each limit: a mu whose signing has an attempt just at it, and one just past it alone."""
    model, (pk, sk) = MODELS[size], Folder(size, "m4").keys(bytes(32))
    wanted, found, matrix = (
        set(itertools.product(("z", "r0", "hints"), (0, 1))),
        {},
        model.matrix(sk[:32]),
    )
    for number in itertools.count():
        mu = shake(64, b"%d" % number)
        signature, history = model.sign(sk, mu, matrix=matrix)
        for excess, (limit, past) in itertools.product(history, wanted):
            if excess[limit] == past and all(e <= 0 for name, e in excess.items() if name != limit):
                found.setdefault((limit, past), (mu, signature))
        if len(found) == len(wanted):
            return pk, sk, found


@pytest.mark.parametrize("size", [44, *(pytest.param(s, marks=pytest.mark.full) for s in (65, 87))])
def test_attempts_at_each_limit_and_just_past_it(size):
    pk, sk, found = rare_cases(size)
    for kind, (mu, signature) in itertools.product(KINDS, found.values()):
        folder = Folder(size, kind)
        assert folder.signed("sign_mu", mu, sk, 0) == signature
        assert folder.call("verify_mu", signature, mu, pk) == 0

    mu = found["z", 1][0]  # such an attempt is sound in all but its norm
    attempts = MODELS[size].attempts(sk, mu)
    refused = next(
        s for excess, s in attempts if excess["z"] == 1 and sorted(excess.values())[-2] <= 0
    )
    assert all(Folder(size, kind).call("verify_mu", refused, mu, pk) == -1 for kind in KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_an_attempt_is_rejected_for_the_size_of_c_t0(kind):
    """Only ML-DSA-44 can reach that limit. One polynomial of t0 is made to suit the challenge."""
    folder = Folder(44, kind)
    model, sk = folder.model, folder.keys(bytes(32))[1]
    c = model.challenge(model.sign(sk, bytes(64))[0][:32])
    t0 = np.zeros((4, 256), int)
    t0[2] = 2450 * c[::-1]
    sk = sk[: -4 * 416] + pack(4096 - t0, 13)
    signature, history = model.sign(sk, bytes(64))
    assert any(e["ct0"] > 0 >= max(e["z"], e["r0"], e["hints"]) for e in history)
    assert folder.signed("sign_mu", bytes(64), sk, 0) == signature


@EVERY
def test_every_malformed_encoding_of_the_hints_is_refused(size, kind):
    """Each keeps the hints' meaning, as far as it has one."""
    folder, case = Folder(size, kind), cases(f"MLDSA/kat_MLDSA_{size}_det_pure.rsp")[0]
    omega, k = folder.model.omega, folder.model.rows
    signature = case["sm"][: SIZES[size][2]]
    places, ends = list(signature[-omega - k : -k]), list(signature[-k:])
    assert ends[0] >= 2 and ends[-1] < omega
    for changed in (
        [places[1], places[0], *places[2:], *ends],
        [places[0], *places[:-1], *(end + 1 for end in ends)],
        [*places[:-1], 1, *ends],
        [*places[: ends[-1]], 9, *places[ends[-1] + 1 :], *ends],
        [*places, ends[0], ends[0] - 1, *ends[2:]],
        [*places, *ends[:-1], omega + 1],
        [*places, *[255] * k],
    ):
        forged = signature[: -omega - k] + bytes(changed)
        assert not folder.verifies(forged, case["msg"], case["ctx"], case["pk"])


@pytest.mark.parametrize("kind", KINDS)
def test_a_secret_whose_sampler_needs_a_third_block(kind):
    def is_rare(seed):
        rho = shake(96, seed, bytes([6, 5]))[32:]
        return any((unpack(shake(272, rho, bytes([k, 0])), 4) < 9).sum() < 256 for k in range(11))

    seed = next(filter(is_rare, (number.to_bytes(32) for number in itertools.count(0))))
    theirs = mldsa.MLDSA65PrivateKey.from_seed_bytes(seed)
    assert Folder(65, kind).keys(seed)[0] == theirs.public_key().public_bytes_raw()


@pytest.mark.parametrize(
    ("size", "kind", "cycles", "stack"),
    [  # of key generation and verification; the stack is pqm4's, of all three operations
        (44, "m4", (1_180_000, 1_140_000), (38296, 44816, 8912)),
        (65, "m4", (2_080_000, 1_950_000), (60824, 68872, 9888)),
        (87, "m4", (3_500_000, 3_400_000), (97688, 107892, 12060)),
        (44, "m4stack", (1_300_000, 1_300_000), (4408, 5080, 2712)),
        (65, "m4stack", (2_300_000, 2_300_000), (4408, 6616, 2712)),
        (87, "m4stack", (3_950_000, 3_950_000), (4408, 8144, 2720)),
    ],
)
def test_limits(size, kind, cycles, stack):
    board, (pk, sk, sm) = Folder(size, kind).board, map(bytearray, SIZES[size])
    keypair = board.call("crypto_sign_keypair", pk, sk)
    sign = board.call("crypto_sign", sm, bytearray(4), b"", 0, sk)
    verify = board.call("crypto_sign_open", bytearray(len(sm)), bytearray(4), sm, len(sm), pk)
    assert keypair.cycles <= cycles[0] and verify.cycles <= cycles[1] and verify.value == 0
    assert all(o.stack <= most for o, most in zip((keypair, sign, verify), stack, strict=True))
    assert flash(f"crypto_sign/ml-dsa-{size}/{kind}") <= 48 * 1024
