"""ML-KEM as a whole, and X-Wing."""

import hashlib
import itertools
import json
import random

import cryptography_vectors
import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem, x25519
from lattice_support import cases, pack, unpack
from scheme_support import flash
from support import ROOT, library

from mupq.build import Builder, Config
from mupq.catalog import Folder as Place

SIZES = {512: (800, 1632, 768), 768: (1184, 2400, 1088), 1024: (1568, 3168, 1568)}
KINDS = ("m4", "m4stack", "ref")
EVERY = pytest.mark.parametrize(("size", "kind"), list(itertools.product(SIZES, KINDS)))


class Folder:
    def __init__(self, size, kind):
        self.size, self.board = size, library(f"crypto_kem/ml-kem-{size}/{kind}")

    def call(self, function, *arguments):
        return self.board.call(f"mlkem{self.size}_{function}", *arguments, misalign=3).value

    def keys(self, seed):
        pk, sk = map(bytearray, SIZES[self.size][:2])
        self.call("keypair_from_seed", pk, sk, seed)
        return bytes(pk), bytes(sk)

    def encapsulate(self, pk, m):
        ct, ss = bytearray(SIZES[self.size][2]), bytearray(32)
        refused = self.call("encapsulate", ct, ss, pk, m)
        assert bool(refused) == (not any(ct + ss))
        return None if refused else (bytes(ct), bytes(ss))

    def decapsulate(self, ct, sk):
        self.call("decapsulate", ss := bytearray(32), ct, sk)
        return bytes(ss)


@pytest.mark.parametrize("count", [20, pytest.param(1000, marks=pytest.mark.full)])
@EVERY
def test_the_published_cases(size, kind, count):
    folder = Folder(size, kind)
    for case in cases(f"MLKEM/kat_MLKEM_{size}.rsp")[:count]:
        assert folder.keys(case["d"] + case["z"]) == (case["pk"], case["sk"])
        assert folder.encapsulate(case["pk"], case["msg"]) == (case["ct"], case["ss"])
        assert folder.decapsulate(case["ct"], case["sk"]) == case["ss"]
        assert folder.decapsulate(case["ct_n"], case["sk"]) == case["ss_n"]


def needs_a_fourth_block(d, rank):
    rho = hashlib.sha3_512(d + bytes([rank])).digest()[:32]
    nonces = map(bytes, itertools.product(range(rank), repeat=2))
    return any(
        (unpack(hashlib.shake_128(rho + n).digest(504), 12) < 3329).sum() < 256 for n in nonces
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [768, 1024])
def test_with_cryptography_in_both_directions_and_a_sampler_that_needs_more(size, kind):
    folder, rng = Folder(size, kind), random.Random(size)
    seeds = (rng.randbytes(64) for _ in itertools.count())
    rare = (seed for seed in seeds if needs_a_fourth_block(seed[:32], size // 256))
    for seed in (bytes(64), next(seeds), next(rare), next(rare)):
        theirs = getattr(mlkem, f"MLKEM{size}PrivateKey").from_seed_bytes(seed)
        pk, sk = folder.keys(seed)
        assert pk == theirs.public_key().public_bytes_raw()
        ct, ss = folder.encapsulate(pk, rng.randbytes(32))
        assert theirs.decapsulate(ct) == ss
        ss, ct = theirs.public_key().encapsulate()
        assert folder.decapsulate(ct, sk) == ss


@EVERY
def test_a_change_in_each_part_of_the_ciphertext_is_rejected(size, kind):
    """A coefficient's lowest bit leaves the message as it is, so only the comparison sees it."""
    folder, rank, (du, dv) = Folder(size, kind), size // 256, (11, 5) if size == 1024 else (10, 4)
    pk, sk = folder.keys(bytes(range(64)))
    ct, _ = folder.encapsulate(pk, bytes(32))
    for part, coefficient in itertools.product(range(rank + 1), (0, 129, 255)):
        bit = 256 * du * part + coefficient * (du if part < rank else dv)
        (changed := bytearray(ct))[bit // 8] ^= 1 << bit % 8
        assert folder.decapsulate(changed, sk) == hashlib.shake_256(sk[-32:] + changed).digest(32)


@EVERY
def test_both_key_checks(size, kind):
    folder = Folder(size, kind)
    pk, sk = folder.keys(bytes(64))
    assert folder.call("check_public_key", pk) == folder.call("check_secret_key", sk) == 0
    for at, value in itertools.product((0, 1, 2, 255, 256, -2, -1), (3328, 3329, 4095)):
        (t := unpack(pk[:-32], 12))[at] = value
        changed = pack(t, 12) + pk[-32:]
        assert folder.call("check_public_key", changed) == -(value > 3328)
        assert (folder.encapsulate(changed, bytes(32)) is None) == (value > 3328)
    for at in (len(sk) - len(pk) - 64, -65, -64, -33):
        (changed := bytearray(sk))[at] ^= 1
        assert folder.call("check_secret_key", changed) == -1


@pytest.mark.parametrize(
    ("size", "kind", "cycles", "stack"),
    [  # the stack is pqm4's
        (512, "m4", (300_000, 300_000, 321_000), (4372, 5436, 5412)),
        (768, "m4", (472_000, 494_000, 522_000), (5396, 6468, 6452)),
        (1024, "m4", (745_000, 770_000, 803_000), (6436, 7500, 7484)),
        (512, "m4stack", (305_000, 310_000, 335_000), (2300, 2348, 2332)),
        (768, "m4stack", (485_000, 515_000, 550_000), (2820, 2860, 2844)),
        (1024, "m4stack", (770_000, 805_000, 848_000), (3332, 3372, 3356)),
    ],
)
def test_limits(size, kind, cycles, stack):
    """With a key whose matrix takes three blocks for every entry."""
    board, (pk, sk, ct) = Folder(size, kind).board, map(bytearray, SIZES[size])
    while True:
        keypair = board.call("crypto_kem_keypair", pk, sk)
        nonces = map(bytes, itertools.product(range(size // 256), repeat=2))
        if all(
            (unpack(hashlib.shake_128(pk[-32:] + n).digest(504), 12) < 3329).sum() > 255
            for n in nonces
        ):
            break
    outcomes = (
        keypair,
        board.call("crypto_kem_enc", ct, bytearray(32), pk),
        board.call("crypto_kem_dec", bytearray(32), ct, sk),
    )
    for outcome, most_cycles, most_stack in zip(outcomes, cycles, stack, strict=True):
        assert outcome.cycles <= most_cycles and outcome.stack <= most_stack
    assert flash(f"crypto_kem/ml-kem-{size}/{kind}") <= 48 * 1024


class XWing:
    def __init__(self, kind):
        self.board = library(f"crypto_kem/x-wing/{kind}")

    def call(self, function, sizes, *inputs):
        outputs = [bytearray(size) for size in sizes]
        self.value = self.board.call(f"xwing_{function}", *outputs, *inputs, misalign=1).value
        return [bytes(output) for output in outputs]


@pytest.mark.parametrize("kind", ["m4", "ref"])
def test_x_wings_published_cases(kind):
    with cryptography_vectors.open_vector_file("HPKE/hpke-pq-test-vectors.json", "r") as file:
        listed = [case for case in json.load(file) if case["kem_id"] == 0x647A]
    assert listed
    for case in listed:
        names = "skRm", "pkRm", "ikmE", "enc", "shared_secret"
        (sk, pk, seed, ct, ss), xwing = (bytes.fromhex(case[name]) for name in names), XWing(kind)
        again, expanded = xwing.call("expand", (1216, 8292), sk)
        assert xwing.call("public_key", [1216], sk) == [pk] == [again]
        assert xwing.call("encapsulate", (1120, 32), pk, seed) == [ct, ss]
        assert xwing.call("decapsulate", [32], ct, sk) == [ss]
        assert xwing.call("decapsulate_expanded", [32], ct, expanded) == [ss]


def test_x_wing_with_cryptography_and_with_bad_keys():
    xwing, sk = XWing("m4"), b"k" * 32
    seeds, (pk,) = hashlib.shake_256(sk).digest(96), xwing.call("public_key", [1216], sk)
    ss_m, ct_m = mlkem.MLKEM768PrivateKey.from_seed_bytes(seeds[:64]).public_key().encapsulate()
    ours, theirs = (x25519.X25519PrivateKey.from_private_bytes(s) for s in (seeds[64:], b"e" * 32))
    honest = theirs.public_key().public_bytes_raw(), theirs.exchange(ours.public_key())
    for ct_x, ss_x in (honest, (bytes(32), bytes(32))):  # a point of low order is no error
        due = hashlib.sha3_256(
            ss_m + ss_x + ct_x + pk[-32:] + bytes.fromhex("5c2e2f2f5e5c")
        ).digest()
        assert xwing.call("decapsulate", [32], ct_m + ct_x, sk) == [due]
    outputs = xwing.call("encapsulate", (1120, 32), b"\xff\xff" + pk[2:], bytes(64))
    assert xwing.value == -1 and not any(b"".join(outputs))
    size = Builder(Config()).size(Place(ROOT / "crypto_kem/x-wing/m4"))
    assert size.text <= 48 * 1024 and size.data == size.bss == 0
