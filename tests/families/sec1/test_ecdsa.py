"""ECDSA on the prime curves."""

import contextlib
import hashlib
import hmac
import itertools
import random
import re

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils
from curve_models import PRIME
from scheme_support import (
    Drbg,
    flash,
    known_answer_digests,
    listed_digests,
    nist_records,
    packaged_vectors,
    words,
)
from support import full_unless, library

from asmgen.curves.groups import Weierstrass

TUNED = ["p256/m4", "p256/m4small", "p384/m4", "p521/m4"]
EVERY = [*TUNED, "p256/ref", *(full_unless(False, f"{name}/ref") for name in ("p384", "p521"))]


def leftmost(curve, digest):
    return int.from_bytes(digest) >> max(8 * len(digest) - curve.order.bit_length(), 0)


def model_signature(curve, secret, digest, fresh=b"", refused=0):
    """RFC 6979, with section 3.6's additional input, as if so many candidates were refused."""
    n, size, length = curve.order, curve.size, curve.hash.digest_size
    e, key, v = leftmost(curve, digest) % n, bytes(length), b"\1" * length

    def mac(text):
        return hmac.digest(key, text, curve.hash.name)

    for separator in b"\0", b"\1":
        key = mac(v + separator + secret.to_bytes(size) + e.to_bytes(size) + fresh)
        v = mac(v)
    for candidate in itertools.count():
        t = b""
        while len(t) < size:
            t += (v := mac(v))
        if 0 < (k := leftmost(curve, t)) < n and candidate >= refused:
            r = int.from_bytes(curve.public_key(k)[1 : 1 + size]) % n
            return r, (e + r * secret) * pow(k, -1, n) % n
        key = mac(v + b"\0")
        v = mac(v)


class Folder:
    def __init__(self, path):
        self.name, self.board = path[:4], library(f"crypto_sign/ecdsa-{path}")
        self.curve, self.is_quick = PRIME[self.name], path in TUNED
        self.n, self.size = self.curve.order, self.curve.size

    def call(self, function, *arguments):
        self.outcome = self.board.call(f"{self.name}_{function}", *arguments, misalign=1)
        return self.outcome.value

    def packed(self, numbers):
        return b"".join(number.to_bytes(self.size) for number in numbers)

    def _numbers(self, function, *arguments):
        status = self.call(function, out := bytearray(b"?" * 2 * self.size), *arguments)
        assert status == -(not any(out))
        return (
            None if status else (int.from_bytes(out[: self.size]), int.from_bytes(out[self.size :]))
        )

    def sign(self, secret, digest, fresh=b""):
        return self._numbers(
            "sign_digest", digest or 0, len(digest), secret.to_bytes(self.size), fresh or 0
        )

    def accepts(self, signature, digest, key):
        status = self.call("verify_digest", self.packed(signature), digest or 0, len(digest), key)
        return {0: True, -1: False}[status]

    def from_der(self, der):
        return self._numbers("signature_from_der", der or 0, len(der))

    def to_der(self, signature):
        size = self.call(
            "signature_to_der", der := bytearray(2 * self.size + 9), self.packed(signature)
        )
        return bytes(der[:size])


@pytest.mark.parametrize("path", EVERY)
def test_the_vectors_of_rfc_6979(path):
    folder, text = Folder(path), packaged_vectors("ECDSA/RFC6979/evppkey_ecdsa_rfc6979.txt")
    title, curve = f"P-{folder.name[1:]}_PRIV", folder.curve
    pem = re.search(rf"(?s)PrivateKey={title}\n(.*?END PRIVATE KEY-----)", text)[1]
    secret = serialization.load_pem_private_key(pem.encode(), None).private_numbers().private_value
    pattern = rf'DigestSign = (\w+)\nKey = {title}\nNonceType.*\nInput = "(\w+)"\nOutput = (\w+)'
    cases = re.findall(pattern, text)
    assert len(cases) == 10
    for name, message, der in cases:
        digest, due = (
            hashlib.new(name, message.encode()).digest(),
            folder.from_der(bytes.fromhex(der)),
        )
        if name.lower() == curve.hash.name:
            assert folder.sign(secret, digest) == due == model_signature(curve, secret, digest)
        if folder.is_quick or name == "SHA1":
            assert folder.accepts(due, digest, curve.public_key(secret))


@pytest.mark.parametrize("path", TUNED)
def test_nists_signatures_and_keys(path):
    folder, title = Folder(path), f"P-{path[1:4]}"
    curve, verdicts = folder.curve, []
    for bits in (1, 224, 256, 384, 512):
        cases = nist_records("ECDSA/FIPS_186-3/SigVer.rsp", f"{title},SHA-{bits}")
        for case in cases + nist_records("ECDSA/FIPS_186-3/SigGen.txt", f"{title},SHA-{bits}")[:2]:
            x, y, r, s = (int(case[field], 16) for field in ("Qx", "Qy", "R", "S"))
            digest = hashlib.new(f"sha{bits}", bytes.fromhex(case["Msg"])).digest()
            verdicts.append(case.get("Result", "P")[0] == "P")
            assert folder.accepts((r, s), digest, curve.encoded(x, y)) == verdicts[-1]
    assert (verdicts.count(True), verdicts.count(False)) == (25, 60)
    pairs = nist_records("ECDSA/FIPS_186-3/KeyPair.rsp", title)
    assert len(pairs) == 10
    for secret, x, y in ((int(case[field], 16) for field in ("d", "Qx", "Qy")) for case in pairs):
        assert (
            folder.call(
                "public_key", key := bytearray(1 + 2 * folder.size), folder.packed([secret])
            )
            == 0
        )
        assert key == curve.encoded(x, y)


@pytest.mark.parametrize("path", TUNED)
def test_with_cryptography_in_both_directions(path):
    folder, rng = Folder(path), random.Random(path)
    curve, n = folder.curve, folder.n
    sizes = [0, 1, 20, folder.size - 1, folder.size, folder.size + 1, 200]
    digests = [*map(rng.randbytes, sizes), b"\xff" * 70, bytes(folder.size), folder.packed([n])]
    secrets = [1, 2, n - 1, n - 2, *(words(rng, 17) % (n - 1) + 1 for _ in range(6))]
    for turn, (secret, digest) in enumerate(zip(secrets, digests, strict=True)):
        key, fresh = curve.public_key(secret), [b"", bytes(32), rng.randbytes(32)][turn % 3]
        ours = folder.sign(secret, digest, fresh)
        assert ours == model_signature(curve, secret, digest, fresh)
        assert folder.accepts(ours, digest, key) and not folder.accepts(ours, b"!" + digest, key)

        message = rng.randbytes(turn)
        digest = hashlib.new(curve.hash.name, message).digest()
        der = folder.to_der(folder.sign(secret, digest, fresh))
        curve.public(key).verify(der, message, ec.ECDSA(curve.hash))
        theirs = curve.private(secret).sign(message, ec.ECDSA(curve.hash))
        assert folder.accepts(folder.from_der(theirs), digest, key)


def made_for(folder, u1, u2, key):
    """A digest and a signature with which verification works out u1 G + u2 Q."""
    n, p, size = folder.n, folder.curve.p, folder.size

    def point(encoded):
        return Weierstrass(
            p, (int.from_bytes(encoded[1 : 1 + size]), int.from_bytes(encoded[1 + size :]))
        )

    total = u1 * point(folder.curve.public_key(1)) + u2 * point(key)
    r = total.xy[0] % n if total.xy else 1
    s = r * pow(u2, -1, n) % n
    return (r, s), (u1 * s % n << -n.bit_length() % 8).to_bytes(size), total


@pytest.mark.parametrize("path", [*TUNED, full_unless(False, "p256/ref")])
def test_equal_opposite_and_infinite_points(path):
    """With Q = +-G and digits that are alike, the second addition meets the first one's point."""
    folder = Folder(path)
    for secret in 1, folder.n - 1:
        key = folder.curve.public_key(secret)
        for u1, u2 in (
            (1, 1),
            (2**99, 2**99),
            (2**99 + 5, 2**99),
            (2**99, 2**99 + 3),
            (0, 1),
            (2**40 + 2**9, 2**40 + 2**9),
        ):
            signature, digest, total = made_for(folder, u1, u2, key)
            assert folder.accepts(signature, digest, key) == bool(total.xy)
            assert not folder.accepts((signature[0] + 1, signature[1]), digest, key)


@pytest.mark.parametrize("path", TUNED)
def test_an_x_above_the_order(path):
    """Q = (s R - e G) / r makes any point R the sum."""
    folder = Folder(path)
    curve, n, size = folder.curve, folder.n, folder.size
    for first, step in (n + 1, 1), (curve.p - 1, -1):
        x, y = next(filter(None, (curve.above(first + step * k) for k in range(20))))
        r = x - n
        key = curve.encoded(*(pow(r, -1, n) * 7 * Weierstrass(curve.p, (x, y))).xy)
        assert folder.accepts((r, 7), bytes(size), key)
        assert not folder.accepts((x, 7), bytes(size), key)
    # r + n must not be taken modulo p, or modulo the size of its bytes.
    x, y = next(filter(None, map(curve.above, range(1, 20))))
    for r in (x + modulus - n for modulus in (curve.p, 2 ** n.bit_length())):
        key = curve.encoded(*(pow(r, -1, n) * 7 * Weierstrass(curve.p, (x, y))).xy)
        assert not folder.accepts((r, 7), bytes(size), key)


@pytest.mark.parametrize("path", EVERY)
def test_values_out_of_range_are_refused(path):
    folder, digest = Folder(path), bytes(range(32))
    n, key, top = folder.n, folder.curve.public_key(5), 256**folder.size - 1
    r, s = model_signature(folder.curve, 5, digest)
    for bad in 0, n, top:
        assert folder.sign(bad, digest) is None
        assert not folder.accepts((bad, s), digest, key) and not folder.accepts(
            (r, bad), digest, key
        )
    for bad in bytes(len(key)), b"\2" + key[1:], key[:-1] + bytes([key[-1] ^ 1]):
        assert not folder.accepts((r, s), digest, bad)
    assert folder.accepts((r, n - s), digest, key)


def test_a_nonce_out_of_range_is_drawn_again(monkeypatch):
    """No known input makes one, so the first candidate is replaced as it is checked."""
    folder, digest, calls = Folder("p256/m4"), bytes(32), []
    entry = folder.board.address("p256_is_in_range")

    @contextlib.contextmanager
    def spoiler(board, _):
        def run(cycles):
            while (event := board.run(cycles)).frames[0] == entry:
                calls.append(board.read(board.argument(0), 32))
                if len(calls) == 2:
                    board.write(board.argument(0), b"\xff" * 32)
            return event

        board.add_breakpoint(entry)
        yield run
        board.remove_breakpoint(entry)

    monkeypatch.setattr(folder.board, "debugger", spoiler)
    assert folder.sign(5, digest) == model_signature(folder.curve, 5, digest, refused=1)


@pytest.mark.parametrize("path", ["p256/m4small", "p384/m4", "p521/m4"])
def test_strict_der(path):
    folder = Folder(path)
    n = folder.n
    for signature in ((r, s) for r in (1, 127, 128, 2**247, n >> 1, n - 1) for s in (255, n - 1)):
        der = utils.encode_dss_signature(*signature)
        assert folder.to_der(signature) == der and folder.from_der(der) == signature
    good, long = utils.encode_dss_signature(5, 200), utils.encode_dss_signature(n - 1, n - 1)
    texts = [
        "30070202000502 0106",
        "3006020185020106",
        "308106020105020106",
        "3080020105020106",
        "30050200020106",
    ]
    bad = [
        *map(bytes.fromhex, texts),
        good + b"\0",
        b"\x31" + good[1:],
        b"\x30\xff\x02\xff" + bytes(300),
    ]
    bad += [long[:size] for size in range(len(long))]
    bad += [utils.encode_dss_signature(r, 1) for r in (0, n, 256**folder.size + 1)]
    assert not any(map(folder.from_der, bad))


@pytest.mark.parametrize("name", PRIME)
def test_the_known_answers_are_the_models(name):
    curve = PRIME[name]

    def record(count, seed, draw):
        message, generator, secret = draw(33 * (count + 1)), Drbg(seed), 0
        while not 0 < secret < curve.order:
            secret = int.from_bytes(generator.draw(curve.size)) % 2 ** curve.order.bit_length()
        digest = hashlib.new(curve.hash.name, message).digest()
        r, s = model_signature(curve, secret, digest, generator.draw(32))
        return {
            "msg": message,
            "pk": curve.public_key(secret),
            "sk": secret.to_bytes(curve.size),
            "sm": r.to_bytes(curve.size) + s.to_bytes(curve.size) + message,
        }

    assert known_answer_digests(record) == listed_digests(f"crypto_sign/ecdsa-{name}/m4")


@pytest.mark.parametrize(
    ("path", "sign_cycles", "verify_cycles", "flash_bytes"),
    [
        ("p256/m4", 255_000, 595_000, 48 * 1024),
        ("p256/m4small", 355_000, 795_000, 11_700),
        ("p384/m4", 740_000, 1_930_000, 80 * 1024),
        ("p521/m4", 1_420_000, 4_150_000, 56 * 1024),
    ],
)
def test_limits(path, sign_cycles, verify_cycles, flash_bytes):
    folder, verifying = Folder(path), []
    call, signed = folder.board.call, bytearray(2 * folder.size + 59)
    pk, sk = bytearray(1 + 2 * folder.size), bytearray(folder.size)
    for _ in range(8):  # the time to verify varies
        call("crypto_sign_keypair", pk, sk)
        assert call("crypto_sign", signed, bytearray(4), bytes(59), 59, sk).cycles <= sign_cycles
        verifying.append(
            call("crypto_sign_open", bytearray(59), bytearray(4), signed, len(signed), pk)
        )
    assert not any(outcome.value for outcome in verifying)
    assert sum(outcome.cycles for outcome in verifying) / 8 <= verify_cycles
    assert flash(f"crypto_sign/ecdsa-{path}") <= flash_bytes
