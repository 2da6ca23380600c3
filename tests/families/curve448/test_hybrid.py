"""The combiner, and the KEM that it makes of X448 and SIKEp434."""

import ctypes
import hashlib
import hmac
import random
import re
import subprocess

import pytest
from curve448_cases import HYBRID
from curve448_model import P, encoded, x448
from scheme_support import Drbg, known_answer_digests, listed_digests
from support import ROOT, library, vectors

SCRIPTED_RANDOMNESS = """
#include <string.h>
#include "randombytes.h"
static const uint8_t *script;
void set_randomness(const uint8_t *bytes) { script = bytes; }
int randombytes(uint8_t *out, size_t size) { memcpy(out, script, size); script += size; return 0; }
"""


def prf(premaster, key_exchange, randoms=bytes(64)):
    seed = b"hybrid master secret" + randoms + key_exchange
    return hmac.digest(premaster, hmac.digest(premaster, seed, "sha384") + seed, hashlib.sha384)


def master_secret(board, premaster, key_exchange, randoms, misalign=0):
    out = bytearray(48)
    inputs = premaster, len(premaster), randoms[:32], randoms[32:], key_exchange, len(key_exchange)
    return out, board.call("hybrid_master_secret", out, *inputs, misalign=misalign).residue


@pytest.fixture
def m4():
    return library(HYBRID["m4"])


def test_the_ten_public_cases(m4):
    cases = vectors("tls12_hybrid_prf.kat").read_text().split("count =")[1:]
    assert len(cases) == 10
    for case in cases:
        fields = re.findall(r"(\w+(?:secret|random|message)) = (\w+)", case)
        z, k, client, server, key_exchange, due = (bytes.fromhex(text) for _, text in fields)
        assert master_secret(m4, z + k, key_exchange, client + server)[0] == due
        assert prf(z + k, key_exchange, client + server) == due


def test_the_combiner_at_the_edges_of_blocks(m4):
    rng = random.Random(1)
    sizes = [(key, 10) for key in (1, 127, 128, 129, 300)] + [(72, size) for size in range(130)]
    for key_size, size in sizes:
        inputs = rng.randbytes(key_size), rng.randbytes(size), rng.randbytes(64)
        assert master_secret(m4, *inputs, misalign=size % 4)[0] == prf(*inputs)


def exchange(board):
    pk, sk, ct, sent, received = (bytearray(size) for size in (386, 430, 402, 48, 48))
    outcomes = [
        board.call("crypto_kem_keypair", pk, sk, misalign=1),
        board.call("crypto_kem_enc", ct, sent, bytes(pk), misalign=2),
        board.call("crypto_kem_dec", received, bytes(ct), bytes(sk), misalign=3),
    ]
    assert sent == received and not any(outcome.value for outcome in outcomes)
    return bytes(pk), bytes(sk), bytes(ct), sent


def test_the_halves_are_joined_with_x448_first(m4):
    pk, sk, ct, secret = exchange(m4)
    assert pk[:56] == x448(sk[:56], encoded(5)) and sk.endswith(pk[56:])
    m4.call("sike_decapsulate", k := bytearray(16), ct[56:], sk[56:])
    assert secret == prf(x448(sk[:56], ct[:56]) + k, ct)

    low_order = encoded(P - 1)
    assert m4.call("crypto_kem_enc", bytearray(402), bytearray(48), low_order + pk[56:]).value
    assert m4.call("crypto_kem_dec", bytearray(48), low_order + ct[56:], sk).value


def test_the_combiner_alone_wipes_its_stack(m4):
    for size in (72, 200):
        first, second = (master_secret(m4, bytes([k] * size), b"!", bytes(64)) for k in (1, 2))
        assert first[0] != second[0] and first[1] == second[1] and not any(first[1][:-160])


@pytest.mark.parametrize("name", HYBRID)
def test_a_folder_links_every_file_of_both_schemes(name):
    def files(folder):
        kept = (path for path in (ROOT / folder).iterdir() if path.stem != "api")
        return {path.name: path.resolve() for path in kept if "hybrid" not in path.name}

    both = files(f"crypto_dh/x448/{name}") | files(f"crypto_kem/sikep434/{name}")
    assert files(HYBRID[name]) == both


@pytest.fixture(scope="module")
def sike(tmp_path_factory):
    """Plain SIKE on the host, drawing the bytes that it is given."""
    folder, symmetric = tmp_path_factory.mktemp("sike"), ROOT / "common" / "symmetric"
    (folder / "script.c").write_text(SCRIPTED_RANDOMNESS)
    sources = [*(ROOT / "crypto_kem/sikep434/ref").glob("*.c"), folder / "script.c"]
    sources += [symmetric / name for name in ("fips202.c", "sponge.c", "keccak_portable.c")]
    options = ["-O2", "-shared", "-fPIC", f"-I{ROOT / 'common'}", "-o", folder / "sike.so"]
    subprocess.run(["cc", *options, *sources], check=True)
    return ctypes.CDLL(str(folder / "sike.so"))


@pytest.mark.parametrize("count", [1, pytest.param(100, marks=pytest.mark.full)])
def test_the_known_answers_follow_from_the_parts(sike, count):
    def record(_count, seed, _draw):
        ours, z, k, ephemeral, m = map(Drbg(seed).draw, (56, 16, 28, 56, 16))
        pk, sk, ct, ss = (ctypes.create_string_buffer(size) for size in (330, 374, 346, 16))
        script = z + k + m  # named, so that it outlives the call
        sike.set_randomness(script)
        assert sike.crypto_kem_keypair(pk, sk) == sike.crypto_kem_enc(ct, ss, pk) == 0
        key, sent = x448(ours, encoded(5)), x448(ephemeral, encoded(5)) + ct.raw
        secret = prf(x448(ephemeral, key) + ss.raw, sent)
        return {"pk": key + pk.raw, "sk": ours + sk.raw, "ct": sent, "ss": secret}

    assert known_answer_digests(record, count)[1] == listed_digests(HYBRID["m4"])[count > 1]
