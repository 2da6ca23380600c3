"""The expanded keys of ML-KEM, X-Wing and ML-DSA, and ML-DSA's mu in pieces."""

import functools
import hashlib
import itertools
import random
import shutil
import statistics

import pytest
from lattice_support import cases, pack, unpack
from mldsa_model import MODELS, shake
from scheme_support import BUILDS
from support import ROOT, full_unless, library, passes

KINDS = ("m4", "m4stack", "ref")
# Public key, secret key, output, expanded public key and expanded secret key.
SIZES = {
    "ml-kem-512": (800, 1632, 768, 3300, 4420),
    "ml-kem-768": (1184, 2400, 1088, 6564, 8228),
    "ml-kem-1024": (1568, 3168, 1568, 10916, 13124),
    "ml-dsa-44": (1312, 2560, 2420, 20548, 23052),
    "ml-dsa-65": (1952, 4032, 3309, 36932, 40908),
    "ml-dsa-87": (2592, 4896, 4627, 65604, 68396),
}
KEMS, DSAS = list(SIZES)[:3], list(SIZES)[3:]
FREE_FLASH = 0x080C0000


def every(schemes):
    return pytest.mark.parametrize(("scheme", "kind"), list(itertools.product(schemes, KINDS)))


class Folder:
    def __init__(self, scheme, kind, misalign=1, **build):
        self.scheme, self.sizes, self.misalign = scheme, SIZES[scheme], misalign
        primitive = "crypto_kem" if scheme in KEMS else "crypto_sign"
        self.board = library(f"{primitive}/{scheme}/{kind}", **build)

    def call(self, function, *arguments):
        name = f"{self.scheme.replace('-', '')}_{function}"
        self.outcome = self.board.call(name, *arguments, misalign=self.misalign)
        return self.outcome.value

    def made(self, function, size, *arguments):
        """Its first argument. A refusal must leave that as it was, or zero."""
        output = bytearray(b"x" * size)
        if self.call(function, output, *arguments) == 0:
            return bytes(output)
        assert self.outcome.value == -1 and set(output) in ({0}, set(b"x"))
        return None

    def expanded(self, pk, sk):
        public = self.made("expand_public_key", self.sizes[3], pk)
        return public, self.made("expand_secret_key", self.sizes[4], sk)

    def sign(self, message, context, key, rnd=0, form="_expanded"):
        arguments = message, len(message), context, len(context), key, rnd
        return self.made(f"sign{form}", self.sizes[2], *arguments)

    def verifies(self, signature, message, context, key):
        arguments = message, len(message), context, len(context), key
        return self.call("verify_expanded", signature, *arguments) == 0


@functools.cache
def published(scheme):
    """Some cases. The first also has its keys as the m4 folder expands them."""
    size = scheme.rpartition("-")[2]
    name = f"MLKEM/kat_MLKEM_{size}" if scheme in KEMS else f"MLDSA/kat_MLDSA_{size}_det_pure"
    some = cases(f"{name}.rsp")[:4]
    some[0]["public"], some[0]["secret"] = Folder(scheme, "m4").expanded(
        some[0]["pk"], some[0]["sk"]
    )
    return some


def flipped(content, at, bit=0):
    (changed := bytearray(content))[at] ^= 1 << bit
    return bytes(changed)


@every(SIZES)
def test_every_folder_expands_to_the_same_bytes(scheme, kind):
    case = published(scheme)[0]
    assert None not in (due := (case["public"], case["secret"]))
    assert Folder(scheme, kind, misalign=2).expanded(case["pk"], case["sk"]) == due


@pytest.mark.parametrize(
    ("scheme", "digest"), [("ml-kem-768", "6e26d3a545726915"), ("ml-dsa-65", "582d23261d5e181f")]
)
def test_stored_keys_stay_valid(scheme, digest):
    """Another layout needs another version in the tag."""
    case = published(scheme)[0]
    assert hashlib.sha256(case["public"] + case["secret"]).hexdigest()[:16] == digest


@every(KEMS)
def test_ml_kem_gives_the_published_answers(scheme, kind):
    for misalign, case in enumerate(published(scheme)):
        folder = Folder(scheme, kind, misalign)
        public, secret = folder.expanded(case["pk"], case["sk"])
        pk, direct, ss = bytearray(len(case["pk"])), bytearray(b"x" * len(secret)), bytearray(32)
        folder.call("keypair_expanded_from_seed", pk, direct, case["d"] + case["z"])
        assert (pk, direct) == (case["pk"], secret)
        for key in (public, secret):
            ct = folder.made("encapsulate_expanded", len(case["ct"]), ss, key, case["msg"])
            assert (ct, ss) == (case["ct"], case["ss"])
        assert folder.made("decapsulate_expanded", 32, case["ct"], secret) == case["ss"]
        assert folder.made("decapsulate_expanded", 32, case["ct_n"], secret) == case["ss_n"]
    for at in (0, len(ct) // 2, -1):
        due = shake(32, case["z"], changed := flipped(ct, at))
        assert folder.made("decapsulate_expanded", 32, changed, secret) == due


@every(KEMS)
def test_ml_kem_expands_only_a_sound_key(scheme, kind):
    folder, case = Folder(scheme, kind), published(scheme)[0]
    pk, sk, vector = case["pk"], case["sk"], len(case["pk"]) - 32
    (t := unpack(pk[:-32], 12))[-1] = 3329
    unreduced = pack(t, 12) + pk[-32:]
    with_its_hash = sk[:vector] + unreduced + hashlib.sha3_256(unreduced).digest() + sk[-32:]
    assert folder.expanded(unreduced, with_its_hash) == (None, None)
    s = unpack(sk[:vector], 12)
    s[(s < 4096 - 3329).argmax()] += 3329
    damaged = (flipped(sk, at) for at in (0, vector - 3, vector, -65, -64, -33))
    for key in (*damaged, pack(s, 12) + sk[vector:], bytes(len(sk)), b"\xff" * len(sk)):
        assert folder.call("expand_secret_key", output := bytearray(case["secret"]), key) == -1
        assert not any(output)


@pytest.mark.parametrize("kind", KINDS)
def test_what_is_not_the_right_expanded_key_is_refused(kind):
    kem, case = Folder("ml-kem-768", kind), published("ml-kem-768")[0]
    others = bytes(8228), b"\xff" * 8228, case["sk"], published("ml-kem-1024")[0]["secret"]
    for key in others:
        assert not kem.made("encapsulate_expanded", 1088, ss := bytearray(32), key, bytes(32))
        assert not any(ss)
    for key in (*others, case["public"]):
        assert not kem.made("decapsulate_expanded", 32, case["ct"], key)

    dsa, case = Folder("ml-dsa-44", kind), published("ml-dsa-44")[0]
    for key in (bytes(23052), b"\xff" * 23052, case["sk"], case["public"]):
        assert not dsa.sign(b"", b"", key)
    # With a matrix of zeros, this would be the signature of any message.
    mu = shake(64, bytes(66))
    forged = shake(32, mu, bytes(768)) + pack([1 << 17] * 1024, 18) + bytes(84)
    assert dsa.verifies(forged, b"", b"", case["public"][:4] + bytes(20544))
    assert not dsa.verifies(forged, b"", b"", bytes(20548))


@every(DSAS)
def test_ml_dsa_gives_the_published_answers(scheme, kind):
    for misalign, case in enumerate(published(scheme)[: 4 if kind == "m4" else 1], 3):
        folder, message, context = Folder(scheme, kind, misalign % 4), case["msg"], case["ctx"]
        public, secret = folder.expanded(case["pk"], case["sk"])
        signature = folder.sign(message, context, secret)
        assert signature + message == case["sm"]
        assert folder.verifies(signature, message, context, public)
    for at in (0, 100, len(signature) - 200, -1):
        assert not folder.verifies(flipped(signature, at), message, context, public)
    assert not folder.verifies(signature, message + b"x", context, public)
    assert not folder.verifies(signature, message, bytes(256), public)
    assert not folder.sign(message, bytes(256), secret)


@pytest.mark.parametrize("kind", KINDS)
def test_a_response_that_is_too_large_is_refused(kind):
    folder, case = Folder("ml-dsa-44", kind), published("ml-dsa-44")[0]
    attempts = MODELS[44].attempts(case["sk"], bytes(64))
    large = next(s for e, s in attempts if e["z"] > 0 >= max(e["r0"], e["ct0"], e["hints"]))
    assert folder.call("verify_mu_expanded", large, bytes(64), case["public"]) == -1


@every(DSAS)
def test_a_damaged_ml_dsa_key_makes_no_deterministic_signature(scheme, kind):
    """In rho, tr, s1, s2 and t0. The small polynomials stay in range."""
    folder, sk, model = Folder(scheme, kind), published(scheme)[0]["sk"], MODELS[int(scheme[-2:])]
    bits, end = (2 * model.eta).bit_length(), len(sk) - 416 * model.rows
    keys = [flipped(sk, at, 3) for at in (0, 31, 64, 127, end, -1)]
    for at in (0, -1):
        (fields := unpack(sk[128:end], bits))[at] += 1
        keys.append(sk[:128] + pack(fields % (2 * model.eta + 1), bits) + sk[end:])
    assert folder.call("check_secret_key", sk) == 0
    for key in keys if kind == "m4" or scheme == "ml-dsa-44" else keys[::7]:
        assert folder.call("check_secret_key", key) == -1
        assert not folder.made("expand_secret_key", folder.sizes[4], key)
        assert not folder.sign(b"", b"", key, 0, "")
        assert not folder.made("sign_mu", folder.sizes[2], bytes(64), key, bytes(32))


@pytest.mark.parametrize("kind", KINDS)
def test_signing_sees_damage_to_an_expanded_key(kind):
    folder, key = Folder("ml-dsa-44", kind), published("ml-dsa-44")[0]["secret"]
    for at in (0, 4, 11, 12, 50, 2000, 2572, 10000, -1):
        assert not folder.sign(b"", b"", flipped(key, at, 7), b"r" * 32)
    assert not folder.sign(b"", b"", flipped(flipped(key, 3003, 7), 3007, 7))


def mu_of(folder, init, domain, context, key, pieces):
    state = bytearray(b"x" * 216)
    is_open = folder.call(init, state, domain, context, len(context), key) == 0
    for piece in pieces:
        folder.call("mu_update", state, piece, len(piece))
    mu = folder.made("mu_final", 64, state)
    assert is_open == bool(mu) and not (is_open and any(state))
    assert not folder.made("mu_final", 64, state)
    return mu


@every(DSAS)
def test_mu_in_pieces(scheme, kind):
    folder, case, rng = Folder(scheme, kind, 0), published(scheme)[0], random.Random(1)
    keys = ("mu_init", "pk"), ("mu_init_expanded", "public"), ("mu_init_expanded", "secret")
    for (init, key), domain in itertools.product(keys, (0, 1)):
        context = rng.randbytes(rng.choice((0, 70, 255)))
        pieces = [rng.randbytes(size) for size in rng.sample((0, 1, 7, 135, 136, 137, 999), 5)]
        due = shake(64, shake(64, case["pk"]), bytes([domain, len(context)]), context, *pieces)
        assert mu_of(folder, init, domain, context, case[key], pieces) == due
        assert not mu_of(folder, init, 2, context, case[key], pieces)
        assert not mu_of(folder, init, domain, bytes(256), case[key], pieces)
    assert not mu_of(folder, "mu_init_expanded", 0, b"", case["pk"], [])
    assert folder.call("verify_mu_expanded", case["sm"], due, case["public"]) == -1
    mu = mu_of(folder, "mu_init", 0, case["ctx"], case["pk"], [case["msg"]])
    assert folder.call("verify_mu_expanded", case["sm"], mu, case["public"]) == 0


@pytest.mark.parametrize(
    ("scheme", "most"),
    [("ml-kem-512", (122, 203)), ("ml-kem-768", (140, 255)), ("ml-kem-1024", (180, 332))],
)
def test_ml_kem_limits(scheme, most):
    folder, case = Folder(scheme, "m4", 0), published(scheme)[0]
    folder.board.board.write(FREE_FLASH, case["secret"])
    for key in (case["secret"], FREE_FLASH):
        assert folder.made("encapsulate_expanded", len(case["ct"]), bytearray(32), key, bytes(32))
        assert folder.outcome.cycles <= most[0] * 1000
        assert folder.made("decapsulate_expanded", 32, case["ct"], key)
        assert folder.outcome.cycles <= most[1] * 1000


def test_x_wing_limits():
    board, expanded = library("crypto_kem/x-wing/m4"), bytearray(8292)
    board.call("xwing_expand", bytearray(1216), expanded, bytes(32))
    arguments = bytearray(32), b"\x09" * 1120
    assert board.call("xwing_decapsulate", *arguments, bytes(32)).cycles <= 1_320_000
    outcome = board.call("xwing_decapsulate_expanded", *arguments, expanded)
    assert outcome.value == 0 and outcome.cycles <= 700_000
    assert board.call("xwing_decapsulate_expanded", *arguments, bytes(8292)).value == -1


@pytest.mark.parametrize(
    ("scheme", "most"), [("ml-dsa-44", 225_000), ("ml-dsa-65", 280_000), ("ml-dsa-87", 385_000)]
)
def test_ml_dsa_verification_limits(scheme, most):
    folder, case = Folder(scheme, "m4", 0), published(scheme)[0]
    folder.board.board.write(FREE_FLASH, case["public"])
    for key in (case["public"], FREE_FLASH):
        assert folder.verifies(case["sm"], case["msg"], case["ctx"], key)
        assert folder.outcome.cycles <= most


def test_ml_dsa_signing_limit():
    """The time follows the number of attempts, whose mean FIPS 204 gives as 5.1."""
    folder, case, cycles = Folder("ml-dsa-65", "m4", 0), published("ml-dsa-65")[0], []
    signed = {mu: MODELS[65].sign(case["sk"], mu) for mu in (bytes([k]) * 64 for k in range(12))}
    for mu, (signature, _) in signed.items():
        assert folder.made("sign_mu_expanded", 3309, mu, case["secret"], 0) == signature
        cycles.append(folder.outcome.cycles)
    line = statistics.linear_regression([len(history) for _, history in signed.values()], cycles)
    assert line.intercept + 5.1 * line.slope <= 2_900_000


def secret_calls(scheme):
    case, (pk, _, out, _, secret) = published(scheme)[0], SIZES[scheme]
    yield "expand_secret_key", bytearray(secret), case["sk"]
    yield "expand_secret_key", bytearray(secret), flipped(case["sk"], 0)
    if scheme in KEMS:
        yield "keypair_expanded_from_seed", bytearray(pk), bytearray(secret), bytes(64)
        yield "encapsulate_expanded", bytearray(out), bytearray(32), case["public"], b"m" * 32
        yield "decapsulate_expanded", bytearray(32), case["ct"], case["secret"]
        return
    text, state = (case["msg"], len(case["msg"]), case["ctx"], len(case["ctx"])), bytearray(216)
    yield "check_secret_key", case["sk"]
    yield "sign", bytearray(out), *text, case["sk"], 0
    yield "sign_expanded", bytearray(out), *text, case["secret"], 0
    yield "sign_mu_expanded", bytearray(out), bytes(64), flipped(case["secret"], -1), 0
    yield "verify_expanded", case["sm"], *text, case["public"]
    yield "verify_mu_expanded", case["sm"], bytes(64), case["public"]
    yield "mu_init", state, 0, b"c" * 255, 255, case["pk"]
    yield "mu_init_expanded", state, 0, b"c" * 255, 255, case["public"]
    yield "mu_update", state, case["sk"], 999
    yield "mu_final", bytearray(64), state


WIPED_BUILDS = {name: BUILDS[name] for name in ("O3", "Os", "O0")} | {
    "soft": {"float_abi": "soft"},
    "clang": {"toolchain": "clang"},
}


def is_typical(scheme):
    return scheme in ("ml-kem-768", "ml-dsa-44")


@pytest.mark.parametrize(
    ("scheme", "kind", "build"),
    [
        full_unless(b == "O3" or (b == "Os" and is_typical(s) and k != "ref"), s, k, b)
        for s, k, b in itertools.product(SIZES, KINDS, WIPED_BUILDS)
        if (k, b) != ("ref", "clang")
    ],
)
def test_the_stack_is_wiped(scheme, kind, build):
    folder = Folder(scheme, kind, 0, **WIPED_BUILDS[build])
    for call in secret_calls(scheme):
        folder.call(*call)
        residue = folder.outcome.residue
        assert len(residue) > 500 and not any(residue[:-160]), call[0]


THROUGH_KEM = """
int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seed[64], plain[MLKEM_SECRET_KEY_BYTES];
    randombytes(seed, sizeof seed);
    MLKEM(keypair_expanded_from_seed)(pk, sk, seed);
    MLKEM(keypair_from_seed)(pk, plain, seed);
    return MLKEM(expand_secret_key)(sk, plain);
}
int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t m[32], expanded[MLKEM_EXPANDED_PUBLIC_BYTES];
    randombytes(m, sizeof m);
    return MLKEM(expand_public_key)(expanded, pk) ||
           MLKEM(encapsulate_expanded)(ct, ss, expanded, m);
}
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return MLKEM(decapsulate_expanded)(ss, ct, sk);
}
"""
THROUGH_DSA = """
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seed[32], plain[MLDSA_SECRET_KEY_BYTES], signature[CRYPTO_BYTES];
    randombytes(seed, sizeof seed);
    MLDSA(keypair_from_seed)(pk, plain, seed);
    return MLDSA(check_secret_key)(plain) || MLDSA(sign)(signature, 0, 0, 0, 0, plain, 0) ||
           MLDSA(expand_secret_key)(sk, plain);
}
int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    m = memmove(sm + CRYPTO_BYTES, m, mlen);
    *smlen = CRYPTO_BYTES + mlen;
    return MLDSA(sign_expanded)(sm, m, mlen, 0, 0, sk, 0);
}
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    uint8_t mu[64], expanded[MLDSA_EXPANDED_PUBLIC_BYTES];
    MLDSA(mu_state) state;
    *mlen = 0;
    if (smlen < CRYPTO_BYTES) return -1;
    MLDSA(expand_public_key)(expanded, pk);
    MLDSA(mu_init_expanded)(&state, 0, 0, 0, expanded);
    MLDSA(mu_update)(&state, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES);
    if (MLDSA(mu_final)(mu, &state) || MLDSA(verify_mu_expanded)(sm, mu, expanded)) return -1;
    memmove(m, sm + CRYPTO_BYTES, *mlen = smlen - CRYPTO_BYTES);
    return 0;
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scheme", "kind", "level"),
    [
        full_unless(is_typical(s) and (k, level) == ("m4", "speed"), s, k, level)
        for s, k, level in itertools.product(
            ("ml-kem-512", "ml-kem-768", "ml-dsa-44"), KINDS, ("speed", "size")
        )
    ],
)
def test_constant_time_and_memory(scheme, kind, level, tmp_path):
    """The checks call NIST's names, so a copy of the folder puts the new functions behind those."""
    primitive, source = (
        ("crypto_kem", THROUGH_KEM) if scheme in KEMS else ("crypto_sign", THROUGH_DSA)
    )
    folder = shutil.copytree(ROOT / primitive / scheme / kind, tmp_path / primitive / "mine/m4")
    header = (folder / "api.h").read_text().replace("_SECRET_KEY_BYTES", "_EXPANDED_SECRET_BYTES")
    (folder / "api.h").write_text(header)
    includes = '#include "api.h"\n#include "randombytes.h"\n#include <string.h>\n'
    (folder / "api.c").write_text(includes + source)
    assert "constant time" in passes("test", "--constant-time", "-o", level, folder)
    assert "no memory error" in passes("test", "--memory", "-i", "1", "-o", level, folder)
