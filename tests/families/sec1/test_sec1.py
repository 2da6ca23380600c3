"""ECDH on P-521 and K-571."""

import random
import re

import pytest
from curve_models import K571, P521
from scheme_support import Drbg, flash, known_answer_digests, listed_digests, words
from support import library, vectors

CURVES = {"p521": P521, "k571": K571}
FOLDERS = ["p521/m4", "p521/ref", "k571/ref"]
P = 2**521 - 1


class Folder:
    def __init__(self, path):
        self.name, self.board = path[:4], library(f"crypto_dh/{path}")
        self.curve, self.is_quick = CURVES[self.name], path.endswith("m4")

    def _call(self, function, size, *arguments):
        out = bytearray(b"?" * size)
        self.outcome = self.board.call(f"{self.name}_{function}", out, *arguments, misalign=1)
        assert self.outcome.value == -(not any(out))
        return bytes(out) if any(out) else None

    def public_key(self, scalar):
        return self._call("public_key", 1 + 2 * self.curve.size, scalar.to_bytes(self.curve.size))

    def exchange(self, scalar, key):
        return self._call("shared_secret", self.curve.size, key, scalar.to_bytes(self.curve.size))


@pytest.mark.parametrize("path", FOLDERS[:2])
def test_p521s_small_multiples_at_their_bounds(path):
    board, rng = Folder(path).board, random.Random(1)

    def element():
        near = rng.randrange(5) * 2**521 + rng.randint(-9, 9)
        return rng.choice([near, near ^ 1 << 512, words(rng, 17)]) % 2**523

    def call(function, *numbers, more=()):
        out = bytearray(68)
        board.call(f"fe521_{function}", out, *(n.to_bytes(68, "little") for n in numbers), *more)
        result = int.from_bytes(out, "little")
        assert result < 2**523
        return result

    for _ in range(600):
        a, b, f, g = element(), element(), *rng.choices([0, 1, 2, 9, 254, 255], k=2)
        assert call("combine_packed", a, b, more=[f | g << 8]) % P == (f * a - g * b) % P


def test_k571s_field_at_its_bounds():
    board, rng = Folder("k571/ref").board, random.Random(1)
    for a, b in [(2**571 - 1,) * 2, *([words(rng, 18) >> 5 for _ in "ab"] for _ in range(60))]:
        for function, due in (("mul", K571.multiply(a, b)), ("sqr", K571.multiply(a, a))):
            board.call(
                f"fe571_{function}",
                out := bytearray(72),
                *(n.to_bytes(72, "little") for n in (a, b)),
            )
            assert int.from_bytes(out, "little") == due


@pytest.mark.parametrize("path", FOLDERS)
def test_scalars_next_to_zero_and_to_the_order(path):
    """For P-521 the last addition is a doubling at one of these, or nearly meets its negative."""
    folder, rng = Folder(path), random.Random(2)
    curve = folder.curve
    near = range(1, 66) if folder.is_quick else [1, 18]
    peer = curve.public_key(rng.randrange(curve.order))
    for scalar in [*near, *(curve.order - k for k in near)]:
        assert folder.public_key(scalar) == curve.public_key(scalar)
        if folder.name == "p521" or scalar == curve.order - 1:
            assert folder.exchange(scalar, peer) == curve.exchange(scalar, peer)


def test_p521_with_cryptography_in_both_directions():
    folder, rng = Folder("p521/m4"), random.Random(3)
    for _ in range(15):
        ours, theirs = words(rng, 17) % (P521.order - 1) + 1, rng.randrange(1, P521.order)
        assert folder.exchange(ours, P521.public_key(theirs)) == P521.exchange(
            theirs, folder.public_key(ours)
        )


@pytest.mark.parametrize("path", FOLDERS)
def test_bad_keys_are_refused(path):
    folder = Folder(path)
    curve, size = folder.curve, folder.curve.size
    good = curve.public_key(5)
    for scalar in (0, curve.order, curve.order + 1, 256**size - 1):
        assert folder.public_key(scalar) is None and folder.exchange(scalar, good) is None
    x, y = int.from_bytes(good[1 : 1 + size]), int.from_bytes(good[1 + size :])
    if folder.name == "p521":
        points = [(x + P, y), (x, y + P)]
    else:  # the same point unreduced, and those of order 2 and 4
        points = [(x ^ K571.modulus, y), (x, y ^ K571.modulus), (0, 1), (1, 0), (1, 1)]
    keys = [b"\4" + x.to_bytes(size) + y.to_bytes(size) for x, y in [*points, (x, y ^ 1), (0, 0)]]
    for key in [*keys, bytes(len(good)), b"\2" + good[1:], b"\6" + good[1:]]:
        assert folder.exchange(7, key) is None


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("p521/m4", 25),
        ("p521/ref", 2),
        ("k571/ref", 1),
        *(pytest.param(p, 25, marks=pytest.mark.full) for p in FOLDERS[1:]),
    ],
)
def test_nists_cases(path, count):
    folder, text = Folder(path), vectors("classical/ecc_cdh_p521_k571_b571.txt").read_text()
    section = text.split(f"[{path[0].upper()}-{path[1:4]}]")[1].split("[")[0]
    cases, size = section.split("COUNT")[1:], folder.curve.size
    assert len(cases) == 25
    for case in cases[:count]:
        n = {name: int(digits, 16) for name, digits in re.findall(r"(\w+) = (\w+)", case)}
        peer, ours = (
            b"\4" + n[f"{q}x"].to_bytes(size) + n[f"{q}y"].to_bytes(size) for q in ("QCAVS", "QIUT")
        )
        assert folder.public_key(n["dIUT"]) == ours
        assert folder.exchange(n["dIUT"], peer) == n["ZIUT"].to_bytes(size)


@pytest.mark.parametrize(
    ("name", "records"),
    [("p521", 100), ("k571", 1), pytest.param("k571", 100, marks=pytest.mark.full)],
)
def test_the_known_answers_are_the_models(name, records):
    curve = CURVES[name]

    def scalar(generator):
        while (
            not 0
            < (k := int.from_bytes(generator.draw(curve.size)) % 2 ** curve.order.bit_length())
            < curve.order
        ):
            pass
        return k

    def record(_count, seed, _draw):
        ours, theirs = map(scalar, [Drbg(seed)] * 2)
        pk, peer_pk = curve.public_key(ours), curve.public_key(theirs)
        sk, peer_sk = ours.to_bytes(curve.size), theirs.to_bytes(curve.size)
        return {
            "pk": pk,
            "sk": sk,
            "peer_pk": peer_pk,
            "peer_sk": peer_sk,
            "ss": curve.exchange(ours, peer_pk),
        }

    kept = 1 + (records == 100)
    assert (
        known_answer_digests(record, records)[:kept]
        == listed_digests(f"crypto_dh/{name}/ref")[:kept]
    )


def test_limits():
    folder = Folder("p521/m4")
    key = folder.public_key(12345)
    assert folder.outcome.cycles <= 1_150_000
    folder.exchange(6789, key)
    assert folder.outcome.cycles <= 4_000_000 and folder.outcome.stack <= 6144
    assert flash("crypto_dh/p521/m4") <= 48 * 1024
