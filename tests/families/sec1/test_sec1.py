"""ECDH on the prime curves and K-571."""

import itertools
import random
import re

import pytest
from curve_models import K571, PRIME
from scheme_support import Drbg, flash, known_answer_digests, listed_digests, nist_records, words
from support import library, vectors

CURVES = {**PRIME, "k571": K571}
TUNED = ["p256/m4", "p256/m4small", "p384/m4", "p521/m4"]
FOLDERS = [*TUNED, "p256/ref", "p521/ref", "k571/ref"]
P = 2**521 - 1
NO_DOUBLING = "p256/m4small", "p384/m4"  # no scalar makes their combs' last addition one


class Folder:
    def __init__(self, path):
        self.name, self.board = path[:4], library(f"crypto_dh/{path}")
        self.curve, self.is_quick = CURVES[self.name], path in TUNED

    def call(self, function, size, *arguments):
        out = bytearray(b"?" * size)
        self.outcome = self.board.call(f"{self.name}_{function}", out, *arguments, misalign=1)
        assert self.outcome.value == -(not any(out))
        return bytes(out) if any(out) else None

    def public_key(self, scalar):
        return self.call("public_key", 1 + 2 * self.curve.size, scalar.to_bytes(self.curve.size))

    def exchange(self, scalar, key):
        return self.call("shared_secret", self.curve.size, key, scalar.to_bytes(self.curve.size))


@pytest.mark.parametrize("path", ["p521/m4", "p521/ref"])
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


@pytest.mark.slow
@pytest.mark.parametrize("path", FOLDERS)
def test_scalars_next_to_zero_and_to_the_order(path):
    """At some of these the ladder meets infinity, or the last addition is a doubling."""
    folder, rng = Folder(path), random.Random(2)
    curve = folder.curve
    near = range(1, 66 if folder.name == "p521" else 9) if folder.is_quick else [1, 18]
    peer = curve.public_key(rng.randrange(curve.order))
    for scalar in [*near, *(curve.order - k for k in near)]:
        assert folder.public_key(scalar) == curve.public_key(scalar)
        if folder.name != "k571" or scalar == curve.order - 1:
            assert folder.exchange(scalar, peer) == curve.exchange(scalar, peer)


@pytest.mark.parametrize("path", TUNED)
def test_with_cryptography_in_both_directions(path):
    folder, rng = Folder(path), random.Random(3)
    curve = folder.curve
    for _ in range(15):
        ours, theirs = words(rng, 17) % (curve.order - 1) + 1, rng.randrange(1, curve.order)
        due = curve.exchange(theirs, folder.public_key(ours))
        assert folder.exchange(ours, curve.public_key(theirs)) == due


@pytest.mark.parametrize(
    ("path", "teeth", "spacing"),
    [("p256/m4", 5, 4), ("p256/m4small", 4, 16), ("p384/m4", 5, 7), ("p521/m4", 5, 15)],
)
def test_a_combs_last_addition_may_be_a_doubling(path, teeth, spacing):
    """That takes k = 2 d modulo the order, for the last digit d of k's own signs."""
    folder, found = Folder(path), 0
    n = folder.curve.order
    for signs in itertools.product((1, -1), repeat=teeth):
        k = 2 * sum(sign << tooth * spacing for tooth, sign in enumerate(signs)) % n
        odd = k if k % 2 else k - n
        if all((odd >> tooth * spacing + 1 & 1) == (s > 0) for tooth, s in enumerate(signs)):
            found += 1
        assert folder.public_key(k) == folder.curve.public_key(k)
    assert bool(found) != (path in NO_DOUBLING)


@pytest.mark.parametrize("path", [*TUNED, "p256/ref"])
def test_a_peer_whose_x_is_zero_or_next_to_p(path):
    folder = Folder(path)
    curve = folder.curve
    points = [curve.above(0), next(filter(None, (curve.above(curve.p - k) for k in range(1, 9))))]
    for x, y in points:
        for scalar in (2, 3**99) if folder.is_quick else (3**99,):
            key = curve.encoded(x, y)
            assert folder.exchange(scalar, key) == curve.exchange(scalar, key)


@pytest.mark.parametrize("path", TUNED)
def test_decompression(path):
    folder = Folder(path)
    curve, size, outcomes = folder.curve, folder.curve.size, set()

    def decompressed(first, x):
        return folder.call("decompress", 1 + 2 * size, bytes([first]) + x.to_bytes(size))

    for x in (*range(6), curve.p - 1, curve.p - 2, curve.p - 3):
        point = curve.above(x)
        outcomes.add(bool(point))
        assert decompressed(2, x) == (point and curve.encoded(*point))
        assert decompressed(3, x) == (point and curve.encoded(x, curve.p - point[1]))
    assert outcomes == {False, True}
    assert not any(decompressed(*bad) for bad in ((2, curve.p), (0, 0), (1, 0), (4, 0), (6, 0)))


@pytest.mark.parametrize(("path", "section"), [*zip(TUNED, ("EC", "EC", "ED", "EE"), strict=True)])
def test_nists_validity_cases(path, section):
    folder = Folder(path)
    name = "ECDH/KASValidityTest_ECCStaticUnified_NOKC_ZZOnly_init.fax"
    cases = nist_records(name, rf"{section} - SHA\d+")
    assert len(cases) == 30
    for case in cases:
        n = {field: int(digits, 16) for field, digits in case.items() if field != "Result"}
        ours, peer = (folder.curve.encoded(n[f"Qs{q}x"], n[f"Qs{q}y"]) for q in ("IUT", "CAVS"))
        agrees = folder.exchange(n["dsIUT"], peer) == n["Z"].to_bytes(folder.curve.size)
        assert (agrees and folder.public_key(n["dsIUT"]) == ours) == (case["Result"][0] == "P")


@pytest.mark.parametrize("path", FOLDERS)
def test_bad_keys_are_refused(path):
    folder = Folder(path)
    curve, size = folder.curve, folder.curve.size
    good = curve.public_key(5)
    for scalar in (0, curve.order, curve.order + 1, 256**size - 1):
        assert folder.public_key(scalar) is None and folder.exchange(scalar, good) is None
    x, y = int.from_bytes(good[1 : 1 + size]), int.from_bytes(good[1 + size :])
    if folder.name != "k571":
        low_x, low_y = curve.above(0)
        points = [(curve.p, low_y), *([(low_x, low_y + P)] if folder.name == "p521" else [])]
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
        *(pytest.param(p, 25, marks=pytest.mark.full) for p in ["p521/ref", "k571/ref"]),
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
    [
        *((name, 100) for name in PRIME),
        ("k571", 1),
        pytest.param("k571", 100, marks=pytest.mark.full),
    ],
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


@pytest.mark.parametrize(
    ("path", "key_cycles", "secret_cycles", "stack", "flash_bytes"),
    [
        ("p256/m4", 175_000, 545_000, 1280, 48 * 1024),
        ("p256/m4small", 255_000, 675_000, 1280, 8400),
        ("p384/m4", 520_000, 1_770_000, 1792, 60 * 1024),
        ("p521/m4", 1_150_000, 4_000_000, 6144, 48 * 1024),
    ],
)
def test_limits(path, key_cycles, secret_cycles, stack, flash_bytes):
    folder = Folder(path)
    key = folder.call("key_pair", 1 + 2 * folder.curve.size, bytearray(folder.curve.size))
    assert folder.outcome.cycles <= key_cycles
    folder.exchange(6789, key)
    assert folder.outcome.cycles <= secret_cycles and folder.outcome.stack <= stack
    assert flash(f"crypto_dh/{path}") <= flash_bytes


def test_p256_at_full_clock():
    arguments = bytearray(32), PRIME["p256"].public_key(5), (7).to_bytes(32)
    outcome = library("crypto_dh/p256/m4", 168).call("p256_shared_secret", *arguments)
    assert outcome.value == 0 and outcome.cycles <= 625_000
