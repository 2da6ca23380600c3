"""X25519, the NUMS curves and Ted379."""

import functools
import itertools
import json
import random

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from curve_models import CRANDALL
from scheme_support import Drbg, flash, known_answer_digests, listed_digests, rfc_vectors, words
from support import library, vectors

from asmgen.crandall.curves import CURVES

FOLDERS = [*itertools.product(CRANDALL, ["m4", "ref"]), ("x25519", "m4small")]


class Folder:
    def __init__(self, name, kind="m4", clock_mhz=24):
        self.name, self.curve = name, CRANDALL[name]
        self.board = library(f"crypto_dh/{name}/{kind}", clock_mhz)

    def call(self, function, *arguments, **options):
        out = bytearray(self.curve.size)
        self.outcome = self.board.call(f"{self.name}_{function}", out, *arguments, **options)
        return bytes(out)


@pytest.mark.parametrize(("name", "kind"), FOLDERS)
def test_keys_and_secrets_agree_with_the_model(name, kind):
    folder, rng = Folder(name, kind), random.Random(name)
    curve, top = folder.curve, 256**folder.curve.size
    keys = [
        0,
        1,
        curve.p - 1,
        curve.p,
        curve.p + 1,
        top - 1,
        *(rng.randrange(top) for _ in "abcdef"),
    ]
    scalars = itertools.cycle([0, top - 1, *(words(rng, curve.size // 4) for _ in range(9))])
    for misalign, (key, scalar) in enumerate(
        zip(keys[:: 4 if kind == "ref" else 1], scalars, strict=False)
    ):
        key, scalar = curve.encoded(key), curve.encoded(scalar)
        due = curve.exchange(scalar, key)
        assert folder.call("shared_secret", key, scalar, misalign=misalign % 4) == due
        assert folder.outcome.value == -(not any(due))
        assert folder.call("public_key", scalar, misalign=1) == curve.exchange(scalar, curve.base)


@pytest.mark.parametrize("kind", ["m4", "m4small", "ref"])
def test_rfc_7748(kind):
    folder, cases = Folder("x25519", kind), rfc_vectors("X25519", "rfc7748.txt")
    assert cases
    for case in cases:
        assert (
            folder.call("shared_secret", case["INPUT_U"], case["INPUT_SCALAR"]) == case["OUTPUT_U"]
        )


def test_rfc_7748_a_thousand_times_over():
    folder = Folder("x25519")
    k = u = folder.curve.base
    for _ in range(1000):
        k, u = folder.call("shared_secret", u, k), k
    assert k.hex() == "684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"


def by_cryptography(scalar, key):
    return X25519PrivateKey.from_private_bytes(scalar).exchange(
        X25519PublicKey.from_public_bytes(key)
    )


def test_x25519_with_cryptography_in_both_directions():
    folder, rng = Folder("x25519"), random.Random(1)
    for _ in range(50):
        ours, theirs = rng.randbytes(32), words(rng, 8).to_bytes(32)
        their_key = X25519PrivateKey.from_private_bytes(theirs).public_key().public_bytes_raw()
        due = by_cryptography(theirs, folder.call("public_key", ours))
        assert folder.call("shared_secret", their_key, ours) == due


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[] if n == "x25519" else [pytest.mark.full]) for n in CRANDALL]
)
def test_the_known_answers_are_the_models(name):
    curve = CRANDALL[name]
    exchange = by_cryptography if name == "x25519" else curve.exchange

    def record(_count, seed, _draw):
        ours, theirs = map(Drbg(seed).draw, [curve.size] * 2)
        pk, peer_pk = map(functools.partial(exchange, key=curve.base), (ours, theirs))
        return {
            "pk": pk,
            "sk": ours,
            "peer_pk": peer_pk,
            "peer_sk": theirs,
            "ss": exchange(ours, peer_pk),
        }

    assert known_answer_digests(record) == listed_digests(f"crypto_dh/{name}/m4")


def test_the_parameters_are_the_published_ones():
    listed = json.loads(vectors("classical/nums_ted379_curves.json").read_text())
    ours = {(c.p, c.a, c.d[0], c.order, *c.base) for c in CURVES[1:]}
    keys = "p", "a", "d", "order", "gx", "gy"
    assert ours <= {tuple(int(str(c.get(key, 0)), 0) for key in keys) for c in listed}


@pytest.mark.parametrize(
    ("name", "keypair", "derive"),
    [
        ("x25519", 158_000, 390_000),
        ("nums256", 160_000, 410_000),
        ("ted379", 410_000, 1_150_000),
        ("nums384", 410_000, 1_155_000),
    ],
)
def test_limits(name, keypair, derive):
    folder = Folder(name)
    key = folder.call("key_pair", secret := bytearray(folder.curve.size))
    assert folder.outcome.cycles <= keypair and folder.outcome.stack <= 2048
    folder.call("shared_secret", key, secret)
    assert folder.outcome.cycles <= derive and folder.outcome.stack <= 2048
    assert flash(f"crypto_dh/{name}/m4") <= 48 * 1024


@pytest.mark.parametrize(
    ("kind", "at_24_mhz", "at_168_mhz", "flash_bytes"),
    [("m4", 390_000, 485_000, 21_000), ("m4small", 516_000, 540_000, 2100)],
)
def test_x25519_at_both_clocks(kind, at_24_mhz, at_168_mhz, flash_bytes):
    for clock_mhz, cycles in (24, at_24_mhz), (168, at_168_mhz):
        folder = Folder("x25519", kind, clock_mhz)
        folder.call("shared_secret", folder.curve.base, bytes(range(32)))
        assert folder.outcome.value == 0 and folder.outcome.cycles <= cycles
    assert flash(f"crypto_dh/x25519/{kind}") <= flash_bytes
