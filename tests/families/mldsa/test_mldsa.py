"""ML-DSA as a whole."""

import contextlib
import functools
import itertools
import random

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric import mldsa
from lattice_support import cases, pack, unpack
from mldsa_model import MODELS, shake
from scheme_support import BUILDS, flash
from support import full_unless, library

from mupq.board.simulator import Stop, Watchpoint

SIZES = {44: (1312, 2560, 2420), 65: (1952, 4032, 3309), 87: (2592, 4896, 4627)}
KINDS = ("m4", "m4stack", "ref")
EVERY = pytest.mark.parametrize(("size", "kind"), list(itertools.product(SIZES, KINDS)))


class Folder:
    def __init__(self, size, kind, **build):
        self.size, self.model, self.board = (
            size,
            MODELS[size],
            library(f"crypto_sign/ml-dsa-{size}/{kind}", **build),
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


@pytest.mark.slow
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
    """Only ML-DSA-44 can reach that limit. One polynomial of t0 is made to suit the challenge.
    Deterministic signing would refuse that key."""
    folder = Folder(44, kind)
    model, sk = folder.model, folder.keys(bytes(32))[1]
    c = model.challenge(model.sign(sk, bytes(64), rnd=(rnd := b"r" * 32))[0][:32])
    t0 = np.zeros((4, 256), int)
    t0[2] = 2450 * c[::-1]
    sk = sk[: -4 * 416] + pack(4096 - t0, 13)
    signature, history = model.sign(sk, bytes(64), rnd=rnd)
    assert any(e["ct0"] > 0 >= max(e["z"], e["r0"], e["hints"]) for e in history)
    assert folder.signed("sign_mu", bytes(64), sk, rnd) == signature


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


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_secret_whose_sampler_needs_a_third_block(kind):
    def is_rare(seed):
        rho = shake(96, seed, bytes([6, 5]))[32:]
        return any((unpack(shake(272, rho, bytes([k, 0])), 4) < 9).sum() < 256 for k in range(11))

    seed = next(filter(is_rare, (number.to_bytes(32) for number in itertools.count(0))))
    theirs = mldsa.MLDSA65PrivateKey.from_seed_bytes(seed)
    assert Folder(65, kind).keys(seed)[0] == theirs.public_key().public_bytes_raw()


def watching(size, access, seen):
    """A debugger that notes what a call's first buffer holds at each of its reads or writes."""

    @contextlib.contextmanager
    def debugger(board, _):
        start = board.argument(0)

        def run(cycles):
            event = board.run(cycles)
            while event.stop == Stop.WATCHPOINT:
                seen.append(board.read(start, size))
                event = board.run(cycles)
            return event

        board.set_watchpoints([Watchpoint(start, size, access == "reads", access == "writes")])
        yield run
        board.set_watchpoints([])

    return debugger


@pytest.mark.slow
@EVERY
def test_the_output_gets_the_accepted_signature_and_nothing_else(size, kind, monkeypatch):
    folder = Folder(size, kind)
    sk = folder.keys(bytes(32))[1]
    attempts = ((mu, *folder.model.sign(sk, mu)) for mu in (bytes([k]) * 64 for k in range(99)))
    mu, signature, _ = next(attempt for attempt in attempts if len(attempt[2]) == 3)
    seen = {"reads": [], "writes": []}
    for access, states in seen.items():
        monkeypatch.setattr(folder.board, "debugger", watching(len(signature), access, states))
        assert folder.signed("sign_mu", mu, sk, 0) == signature
    assert not seen["reads"] and len(seen["writes"]) > 50
    states = np.frombuffer(b"".join(seen["writes"]), "u1").reshape(-1, len(signature))
    assert np.all((states == 0) | (states == np.frombuffer(signature, "u1")))


@pytest.mark.parametrize("kind", KINDS)
def test_a_message_may_be_signed_in_place(kind):
    folder, message = Folder(44, kind), bytes(range(200))
    pk, sk = folder.keys(bytes(32))
    sm = bytearray(message + bytes(SIZES[44][2]))
    assert folder.board.call("crypto_sign", sm, bytearray(4), sm, len(message), sk).value == 0
    assert sm.endswith(message) and folder.verifies(bytes(sm), message, b"", pk)


@EVERY
def test_a_key_with_s1_or_s2_out_of_range_is_refused(size, kind):
    folder, rng = Folder(size, kind), random.Random(size)
    sk, eta = folder.keys(bytes(32))[1], folder.model.eta
    bits, end = (2 * eta).bit_length(), len(sk) - 416 * folder.model.rows
    fields = unpack(sk[128:end], bits)
    places = [*range(8), len(fields) - 1, *rng.sample(range(len(fields)), 4)]
    for at, value in itertools.product(places, range(2 * eta + 1, 1 << bits)):
        damaged = fields.copy()
        damaged[at] = value
        signature, key = bytearray(b"x" * SIZES[size][2]), sk[:128] + pack(damaged, bits) + sk[end:]
        assert folder.call("sign_mu", signature, bytes(64), key, 0) == -1 and not any(signature)
    length, erased = bytearray(b"xxxx"), b"\xff" * len(sk)
    assert folder.board.call("crypto_sign", signature, length, b"", 0, erased).value == -1
    assert not any(length)


@pytest.mark.parametrize(
    ("size", "kind", "build"),
    [
        full_unless(build == "O3", size, kind, build)
        for size, kind, build in itertools.product(SIZES, KINDS, BUILDS)
    ],
)
def test_verification_wipes_its_stack(size, kind, build):
    board, (pk, sk, sm) = Folder(size, kind, **BUILDS[build]).board, map(bytearray, SIZES[size])
    board.call("crypto_sign_keypair", pk, sk)
    board.call("crypto_sign", sm, bytearray(4), b"", 0, sk)
    calls = [
        ("crypto_sign_open", bytearray(1), bytearray(4), signed, len(sm), pk)
        for signed in (sm, bytes([sm[0] ^ 1]) + sm[1:])
    ]
    if "lto" not in build:  # which keeps only NIST's names
        calls.append((f"mldsa{size}_verify_mu", sm, bytes(64), pk))
        calls.append((f"mldsa{size}_mu", bytearray(64), sm, len(sm), b"", 0, pk))
    for call in calls:
        residue = board.call(*call).residue
        assert len(residue) > 500 and not any(residue[:-96]), call[0]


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
