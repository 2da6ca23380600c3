"""Whole operations: against the model, on bad input, and within their cycles and stack."""

import hashlib
import math
import re
import statistics
import tomllib

import numpy as np
import pytest
import support
from rlwe_firmware import firmware, seeded
from rlwe_model import RINGS, SCHEMES, Scheme, known_answers

from asmgen.rlwe import failure, parameters
from mupq.board import Library
from mupq.board.simulator import SP

schemes = pytest.mark.parametrize("scheme", SCHEMES, ids=str)
implementations = pytest.mark.parametrize("implementation", ["ref", "m4"])
both_rings = pytest.mark.parametrize("k", range(len(RINGS)), ids=lambda k: str(RINGS[k]))

MOST_CYCLES = {
    "rlwe256": (50_000, 60_000, 18_000),
    "rlwe512": (110_000, 130_000, 40_000),
    "rlwe256ct": (170_000, 240_000, 18_000),
    "rlwe512ct": (350_000, 500_000, 40_000),
}
MOST_NTT_CYCLES = {256: 7_000, 512: 16_500}
MOST_STACK = {256: 2609, 512: 6193}
RANDOMBYTES_STACK = 48

CALLED = ["crypto_kem_keypair", "crypto_kem_enc", "crypto_kem_dec", "rlwe_encrypt", "rlwe_decrypt"]
LTO = {"lto": True, "cflags": " ".join(f"-Wl,-u,{name}" for name in CALLED)}  # else it drops them
CONFIGS = {"Os": {"opt": "size"}, "O3-lto": LTO, "Os-lto": {"opt": "size", **LTO}}


def sizes(ring):
    """Of a key, a ciphertext and a shared secret."""
    return ring.n * ring.bits // 8, ring.n * ring.bits // 4, ring.n // 16


@schemes
def test_known_answers_come_from_the_model(scheme):
    about = tomllib.loads((support.ROOT / f"crypto_kem/{scheme}/scheme.toml").read_text())
    records = list(known_answers(scheme, 100))
    texts = {"first": records[0], "all": "\n".join(records)}
    digests = {key: hashlib.sha256(text.encode()).hexdigest() for key, text in texts.items()}
    assert about["known_answers"] == digests


@schemes
@implementations
@pytest.mark.parametrize("misalign", range(4))
def test_operations_equal_the_models(scheme, implementation, misalign):
    board, (key, ciphertext, secret) = firmware(scheme, implementation), sizes(scheme.ring)
    ours, theirs = seeded(misalign), seeded(misalign)

    def call(function, outputs, *inputs):
        return board.outputs(function, outputs, *inputs, draw=ours, misalign=misalign)

    pk, sk = call("crypto_kem_keypair", [key, key])
    assert (pk, sk) == scheme.keypair(theirs)
    ct, ss = call("crypto_kem_enc", [ciphertext, secret], pk)
    assert (ct, ss) == scheme.encapsulate(pk, theirs)
    assert call("crypto_kem_dec", [secret], ct, sk) == (ss,)

    for message in b"\xff" * 2 * secret, seeded(9)(2 * secret):
        (ct,) = call("rlwe_encrypt", [ciphertext], message, pk)
        assert ct == scheme.encrypt(message, pk, theirs)
        assert call("rlwe_decrypt", [2 * secret], ct, sk) == (scheme.decrypt(ct, sk),)


@schemes
@implementations
def test_any_failure_of_randombytes_gives_no_output(scheme, implementation):
    board, (key, ciphertext, secret) = firmware(scheme, implementation), sizes(scheme.ring)

    def call(function, outputs, inputs, failing):
        """Gives the number of draws."""
        drawn, source = [], seeded(0)

        def draw(size):
            board.status = -(len(drawn) == failing)
            drawn.append(size)
            return source(size)

        results = board.outputs(function, outputs, *inputs, draw=draw)
        board.status = 0
        assert (board.outcome.value != 0) == (failing is not None) != any(b"".join(results))
        return len(drawn)

    for operation in (
        ("crypto_kem_keypair", [key, key], []),
        ("crypto_kem_enc", [ciphertext, secret], [bytes(key)]),
        ("rlwe_encrypt", [ciphertext], [bytes(2 * secret), bytes(key)]),
    ):
        for failing in range(call(*operation, None)):
            call(*operation, failing)


@pytest.mark.parametrize("ring", RINGS, ids=str)
def test_keys_and_ciphertexts_serve_either_sampler(ring):
    key, ciphertext, secret = sizes(ring)
    boards = [firmware(Scheme(ring, constant_time), "m4") for constant_time in (False, True)]
    for receiver, sender in boards, boards[::-1]:
        pk, sk = receiver.outputs("crypto_kem_keypair", [key, key], draw=seeded(1))
        ct, ss = sender.outputs("crypto_kem_enc", [ciphertext, secret], pk, draw=seeded(2))
        assert receiver.output("crypto_kem_dec", secret, ct, sk) == ss


@schemes
@implementations
def test_packed_coefficients_of_q_or_more_stand_for_their_residues(scheme, implementation):
    ring, board = scheme.ring, firmware(scheme, implementation)
    _, ciphertext, secret = sizes(ring)
    too_large = np.random.default_rng(1).integers(ring.q, 2**ring.bits, (3, ring.n))
    for x in np.full_like(too_large, ring.q), np.full_like(too_large, 2**ring.bits - 1), too_large:
        key, ct = ring.pack(x[0]), ring.pack(x[1:].ravel())
        good_key, good_ct = ring.pack(x[0] % ring.q), ring.pack(x[1:].ravel() % ring.q)
        sent = board.outputs("crypto_kem_enc", [ciphertext, secret], key, draw=seeded(2))
        assert sent == scheme.encapsulate(good_key, seeded(2))
        assert board.output("crypto_kem_dec", secret, ct, key) == scheme.decapsulate(
            good_ct, good_key
        )
        assert board.output("rlwe_decrypt", 2 * secret, ct, key) == scheme.decrypt(
            good_ct, good_key
        )


def assert_stack_is_wiped(scheme, implementation, **config):
    """What runs on different secrets leave below the stack pointer is the same, and the wipe
    also reaches where the real randombytes would have been."""
    board, (key, ciphertext, secret) = (
        firmware(scheme, implementation, **config),
        sizes(scheme.ring),
    )
    for function, outputs, inputs in [
        ("crypto_kem_keypair", [key, key], []),
        ("crypto_kem_enc", [ciphertext, secret], [key]),
        ("crypto_kem_dec", [secret], [ciphertext, key]),
        ("rlwe_encrypt", [ciphertext], [2 * secret, key]),
        ("rlwe_decrypt", [2 * secret], [ciphertext, key]),
    ]:
        residues = set()
        for draw in map(seeded, range(4)):
            board.outputs(function, outputs, *map(draw, inputs), draw=draw)
            residues.add(board.outcome.residue)
        assert len(residues) == 1, function

        depths = []

        def longest_walks(size, depths=depths):
            depths.append(board.board.register(SP))
            return b"\xff" * size

        board.outputs(function, outputs, *map(bytes, inputs), draw=longest_walks)
        wiped_from = board.board.register(SP) - board.outcome.stack
        assert all(sp - RANDOMBYTES_STACK >= wiped_from for sp in depths), function


@pytest.mark.slow
@schemes
@implementations
def test_stack_is_wiped(scheme, implementation):
    assert_stack_is_wiped(scheme, implementation)


@pytest.mark.full
@schemes
@implementations
@pytest.mark.parametrize("config", CONFIGS)
def test_stack_is_wiped_at_other_levels(scheme, implementation, config):
    assert_stack_is_wiped(scheme, implementation, **CONFIGS[config])


@schemes
def test_cycles_and_stack(scheme):
    board = Library(support.image(f"crypto_kem/{scheme}/m4", "library"))
    key, ciphertext, secret = sizes(scheme.ring)
    pk, sk, ct, sent, received = map(bytearray, (key, key, ciphertext, secret, secret))
    rounds = []
    for _ in range(100):
        keypair = board.call("crypto_kem_keypair", pk, sk)
        encaps = board.call("crypto_kem_enc", ct, sent, pk)
        rounds.append((keypair, encaps, board.call("crypto_kem_dec", received, ct, sk)))
        assert sent == received
    for outcomes, most in zip(zip(*rounds, strict=True), MOST_CYCLES[str(scheme)], strict=True):
        assert statistics.mean(outcome.cycles for outcome in outcomes) <= most
        assert max(outcome.stack for outcome in outcomes) <= MOST_STACK[scheme.ring.n]
    for function in "rlwe_ntt", "rlwe_inverse_ntt":
        cycles = board.call(function, bytearray(2 * scheme.ring.n)).cycles
        assert cycles <= MOST_NTT_CYCLES[scheme.ring.n]


@pytest.mark.parametrize(("scheme", "most"), [("rlwe256ct", 297_000), ("rlwe512ct", 660_000)])
def test_the_portable_sampler_keeps_its_cycles(scheme, most):
    """It loses a tenth if GCC finds its loop over the thresholds too long to unroll."""
    board = support.library(f"crypto_kem/{scheme}/ref")
    assert board.call("crypto_kem_keypair", bytearray(896), bytearray(896)).cycles <= most


def assert_near_bound(seen, bound):
    """The bound counts a run twice if two of its bits fail, so the truth is a little lower."""
    spread = 3.5 * math.sqrt(bound)
    assert 0.85 * bound - spread < seen < bound + spread


@pytest.mark.slow
@both_rings
def test_firmware_loses_as_many_messages_as_computed(k):
    board = Library(support.image(f"crypto_kem/{RINGS[k]}/m4", "library"))
    key, ciphertext, secret = sizes(RINGS[k])
    pk, sk, ct, received = map(bytearray, (key, key, ciphertext, 2 * secret))
    rate, draw, lost = failure.message_rate(parameters.RINGS[k]), seeded(1), 0
    for _ in range(round(40 / rate)):
        board.call("rlwe_keypair", pk, sk)
        board.call("rlwe_encrypt", ct, message := draw(2 * secret), pk)
        board.call("rlwe_decrypt", received, ct, sk)
        lost += received != message
    assert_near_bound(lost, 40)


@both_rings
def test_failure_rates_agree_with_simulation(k):
    """With a tighter limit on the KEM's noise, so that it fails often enough to count."""
    ring, runs = parameters.RINGS[k], 2**17
    limit = ring.q * 3 // 8
    messages, secrets = failure.simulate(ring, runs, seed=1, limit=limit)
    assert_near_bound(messages, runs * failure.message_rate(ring))
    assert_near_bound(secrets, runs * failure.kem_rate(ring, limit))
    assert secrets > 100


@pytest.mark.full
@both_rings
def test_true_failure_rate_of_the_kem_agrees_with_simulation(k):
    ring, runs = parameters.RINGS[k], 2**22
    assert_near_bound(failure.simulate(ring, runs, seed=2)[1], runs * failure.kem_rate(ring))


@both_rings
def test_docs_give_the_computed_failure_rates(k):
    ring, page = parameters.RINGS[k], (support.ROOT / "docs/schemes/rlwe.md").read_text()
    rates = f"{failure.message_rate(ring):.2%}", failure.power(failure.kem_rate(ring))
    assert re.search(".*".join(map(re.escape, (f"| {ring.n} |", *rates))), page)
