"""X448 as a whole, on the virtual board."""

import random
import re
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.x448 import X448PrivateKey, X448PublicKey
from curve448_cases import CORNERS, X448, W, element
from curve448_model import L, P, encoded, x448
from scheme_support import Drbg, flash, known_answer_digests, listed_digests, rfc_vectors
from support import image, library, pkm4

BASE = encoded(5)
LOW_ORDER = [encoded(u) for u in (0, 1, P - 1, P, P + 1)]
ODD_SCALARS = [encoded(k) for k in (0, W * W - 1, 4 * L, 4 * L - 4, 4 * L + 4, 3 * L + 3)]

# RFC 7748, section 5.2: k after so many steps. Then section 6.2.
ITERATED = {
    1: "3f482c8a9f19b01e6c46ee9711d9dc14fd4bf67af30765c2ae2b846a"
    "4d23a8cd0db897086239492caf350b51f833868b9bc2b3bca9cf4113",
    1000: "aa3b4749d55b9daf1e5b00288826c467274ce3ebbdd5c17b975e09d4"
    "af6c67cf10d087202db88286e2b79fceea3ec353ef54faa26e219f38",
}
ALICE, ALICE_PUBLIC, BOB, BOB_PUBLIC, SHARED = map(
    bytes.fromhex,
    (
        "9a8f4925d1519f5775cf46b04b5800d4ee9ee8bae8bc5565d498c28d"
        "d9c9baf574a9419744897391006382a6f127ab1d9ac2d8c0a598726b",
        "9b08f7cc31b7e3e67d22d5aea121074a273bd2b83de09c63faa73d2c"
        "22c5d9bbc836647241d953d40c5b12da88120d53177f80e532c41fa0",
        "1c306a7ac2a0e2e0990b294470cba339e6453772b075811d8fad0d1d"
        "6927c120bb5ee8972b0d3e21374c9c921b09d1b0366f10b65173992d",
        "3eb7a829b0cd20f5bcfc0b599b6feccf6da4627107bdb0d4f345b430"
        "27d8b972fc3e34fb4232a13ca706dcb57aec3dae07bdc1c67bf33609",
        "07fff4181ac6cc95ec1c16a94a0f74d12da232ce40a77552281d282b"
        "b60c0b56fd2464c335543936521c24403085d59a449a5037514a879d",
    ),
)


@pytest.fixture(params=X448)
def board(request):
    return library(X448[request.param])


def public_key(board, secret, misalign=0):
    board.call("x448_public_key", out := bytearray(56), secret, misalign=misalign)
    return bytes(out)


def derive(board, secret, peer, misalign=0):
    status = board.call("crypto_dh", out := bytearray(56), peer, secret, misalign=misalign).value
    assert (status != 0) == (out == bytes(56))
    return bytes(out)


def by_cryptography(secret, peer):
    try:
        return X448PrivateKey.from_private_bytes(secret).exchange(
            X448PublicKey.from_public_bytes(peer)
        )
    except ValueError:  # its way to report an all-zero secret
        return bytes(56)


def test_the_rfc_vectors(board):
    vectors = rfc_vectors("X448", "rfc7748.txt")
    assert len(vectors) == 3
    for vector in vectors:
        assert derive(board, vector["INPUT_SCALAR"], vector["INPUT_U"]) == vector["OUTPUT_U"]
    assert [public_key(board, key) for key in (ALICE, BOB)] == [ALICE_PUBLIC, BOB_PUBLIC]
    assert derive(board, ALICE, BOB_PUBLIC) == derive(board, BOB, ALICE_PUBLIC) == SHARED


@pytest.mark.parametrize("steps", [1, pytest.param(1000, marks=pytest.mark.full)])
def test_the_rfc_iteration(board, steps):
    k = u = BASE
    for _ in range(steps):
        k, u = derive(board, k, u), k
    assert k.hex() == ITERATED[steps]


def test_keys_of_low_order_are_refused(board):
    for peer in LOW_ORDER:
        assert derive(board, ALICE, peer) == bytes(56)


@pytest.mark.parametrize("name", ["m4", "m4small"])
def test_corners_against_the_rfc_in_python(name):
    board = library(X448[name])
    for secret in ODD_SCALARS:
        assert public_key(board, secret) == derive(board, secret, BASE) == x448(secret, BASE)
    for peer in map(encoded, CORNERS):
        assert derive(board, BOB, peer) == x448(BOB, peer)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("m4", 40),
        ("m4small", 10),
        ("ref", 2),
        pytest.param("m4", 1000, marks=pytest.mark.full),
        pytest.param("m4small", 1000, marks=pytest.mark.full),
        pytest.param("ref", 50, marks=pytest.mark.full),
    ],
)
def test_exchanges_with_cryptography(name, count):
    rng, board = random.Random(count), library(X448[name])
    hostile = [*LOW_ORDER, b"\xff" * 56, encoded(P + 5), encoded(6)]  # 6 is on the twist
    for number in range(count):
        ours = rng.choice([rng.randbytes(56), rng.randbytes(56), encoded(element(rng))])
        ours = b"\xff" * 56 if number == 0 else ours
        theirs, skew = rng.randbytes(56), number % 4
        our_key = public_key(board, ours, skew)
        their_key = X448PrivateKey.from_private_bytes(theirs).public_key().public_bytes_raw()
        assert our_key == by_cryptography(ours, BASE)
        assert derive(board, ours, their_key, skew) == by_cryptography(theirs, our_key)
        if number % 2 == 0:
            peer = hostile.pop() if hostile else encoded(element(rng))
            assert derive(board, ours, peer) == by_cryptography(ours, peer)


def test_an_output_may_be_an_input(board):
    board.call("crypto_dh", peer := bytearray(BOB_PUBLIC), peer, ALICE)
    board.call("crypto_dh", secret := bytearray(ALICE), BOB_PUBLIC, secret)
    board.call("x448_public_key", key := bytearray(ALICE), key)
    assert (peer, secret, key) == (SHARED, SHARED, ALICE_PUBLIC)


def test_the_known_answers_are_those_of_cryptography():
    def record(_count, seed, _draw):
        generator = Drbg(seed)
        ours, theirs = generator.draw(56), generator.draw(56)
        our_key, their_key = by_cryptography(ours, BASE), by_cryptography(theirs, BASE)
        shared = by_cryptography(ours, their_key)
        return {"pk": our_key, "sk": ours, "peer_pk": their_key, "peer_sk": theirs, "ss": shared}

    assert known_answer_digests(record) == listed_digests(X448["m4"])


@pytest.mark.parametrize(
    ("name", "keypair_cycles", "derive_cycles", "stack_bytes", "flash_bytes"),
    [("m4", 578_000, 1_710_000, 1500, 43_500), ("m4small", 2_265_000, 2_265_000, 1000, 4096)],
)
def test_limits(name, keypair_cycles, derive_cycles, stack_bytes, flash_bytes):
    board = library(X448[name])
    keypair = board.call("crypto_dh_keypair", bytearray(56), bytearray(56))
    derived = board.call("crypto_dh", bytearray(56), BOB_PUBLIC, ALICE)
    assert keypair.cycles <= keypair_cycles and derived.cycles <= derive_cycles
    assert max(keypair.stack, derived.stack) <= stack_bytes
    assert flash(X448[name]) <= flash_bytes


def test_cycles_at_168_mhz():
    derived = library(X448["m4"], 168).call("crypto_dh", bytearray(56), BOB_PUBLIC, ALICE)
    assert derived.value == 0 and derived.cycles <= 2_110_000


def test_the_small_folder_has_no_table_and_leaves_the_fpu_alone(tmp_path):
    def listing(name):
        (elf := tmp_path / name).write_bytes(image(X448[name], "linked").content)
        command = ["arm-none-eabi-objdump", "--section-headers", "--disassemble", elf]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    for pattern in (r"\tv[a-z]+", r"\.rodata"):
        assert re.search(pattern, listing("m4")) and not re.search(pattern, listing("m4small"))


@pytest.mark.parametrize("name", ["m4", "m4small"])
def test_the_t_test_finds_no_difference(name):
    done = pkm4("test", "-p", "virtual", "--t-test", 5, X448[name])
    assert done.returncode == 0 and done.stdout.count("t = 0.00") == 2, done.text
