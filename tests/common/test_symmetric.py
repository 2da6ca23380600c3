"""common/'s hashes and ciphers on the virtual board, at every alignment."""

import hashlib
import itertools
import random
import re

import cryptography_vectors
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from support import TOYS, library

SIZES = [0, 1, 7, 8, 9, 55, 56, 64, 71, 72, 111, 112, 128, 135, 136, 137, 167, 168, 169, 500]


@pytest.fixture(params=["speed", "size"])
def call(request):
    return library(TOYS / "sound/ref", opt=request.param).call


def cavp(name, *keys):
    with cryptography_vectors.open_vector_file(name, "r") as file:
        text = file.read().split("[DECRYPT]")[0]
    pattern = r"\s+".join(rf"{key} = (\w+)" for key in keys)
    found = re.findall(pattern, text)
    assert found
    return found


def messages(name, output="MD"):
    for bits, message, digest in cavp(name, "Len", "Msg", output):
        yield bytes.fromhex(message)[: int(bits) // 8], bytes.fromhex(digest)


def data(size):
    return random.Random(size).randbytes(size)


def aes(key, plain):
    return Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(plain)


@pytest.mark.parametrize(
    "name", ["sha224", "sha256", "sha384", "sha512", "sha3_256", "sha3_384", "sha3_512"]
)
def test_hashes(call, name):
    stem = f"hashes/{'SHA3' if '_' in name else 'SHA2'}/{name.upper()}"
    cases = [*messages(f"{stem}ShortMsg.rsp"), *itertools.islice(messages(f"{stem}LongMsg.rsp"), 3)]
    for (message, digest), offset in itertools.product(cases, range(4)):
        call(name, out := bytearray(len(digest)), message, len(message), misalign=offset)
        assert out == digest


@pytest.mark.parametrize("name", ["shake128", "shake256"])
def test_shake(call, name):
    stem = f"hashes/SHAKE/{name.upper()}"
    cases = list(messages(f"{stem}ShortMsg.rsp", "Output"))
    cases += [map(bytes.fromhex, c) for c in cavp(f"{stem}VariableOut.rsp", "Msg", "Output")[::20]]
    for message, digest in cases:
        for offset in range(4):
            call(
                name,
                out := bytearray(len(digest)),
                len(out),
                message,
                len(message),
                misalign=offset,
            )
            assert out == digest


@pytest.mark.parametrize(("name", "rate"), [("shake128", 168), ("shake256", 136)])
def test_shake_in_pieces(call, name, rate):
    state, whole, squeezed = bytearray(208), b"".join(map(data, SIZES)), b""
    reference = hashlib.new(name.replace("shake", "shake_"), whole)
    call(f"{name}_inc_init", state)
    for size in SIZES:
        call(f"{name}_inc_absorb", state, data(size), size)
    call(f"{name}_inc_finalize", state)
    call(f"{name}_inc_ctx_clone", clone := bytearray(208), bytes(state))
    for size in SIZES:
        call(f"{name}_inc_squeeze", out := bytearray(size), size, clone)
        squeezed += out
    assert squeezed == reference.digest(len(whole))

    call(f"{name}_absorb", state := bytearray(data(200)), whole, len(whole))
    call(f"{name}_squeezeblocks", first := bytearray(rate), 1, state)
    call(f"{name}_squeezeblocks", more := bytearray(2 * rate), 2, state)
    assert first + more == reference.digest(3 * rate)


@pytest.mark.parametrize("name", ["sha3_256", "sha3_384", "sha3_512"])
def test_sha3_in_pieces(call, name):
    reference = hashlib.new(name, b"".join(map(data, SIZES)))
    call(f"{name}_inc_init", state := bytearray(208))
    for size in SIZES:
        call(f"{name}_inc_absorb", state, data(size), size)
    call(f"{name}_inc_finalize", out := bytearray(reference.digest_size), state)
    assert out == reference.digest()


@pytest.mark.parametrize("name", ["sha224", "sha256", "sha384", "sha512"])
def test_sha2_in_pieces(call, name):
    block = hashlib.new(name).block_size
    for size, offset in zip(SIZES, itertools.cycle(range(4))):
        reference = hashlib.new(name, data(3 * block) + data(size))
        call(f"{name}_inc_init", state := bytearray(block // 2 + 8), misalign=offset)
        call(f"{name}_inc_blocks", state, data(3 * block), 3, misalign=offset)
        out = bytearray(reference.digest_size)
        call(f"{name}_inc_finalize", out, state, data(size), size, misalign=offset)
        assert out == reference.digest()


@pytest.mark.parametrize(
    ("bits", "start"),  # of NIST's samples 1 and 3 for SP 800-185
    [(128, "c1c36925b6409a04f1b504fcbca9d82b"), (256, "d008828e2b80ac9d2218ffee1d070c48")],
)
def test_cshake(call, bits, start):
    name, custom, message, out = f"cshake{bits}", b"Email Signature", bytes(range(4)), bytearray(16)
    for offset in range(4):
        call(name, out, 16, b"", 0, custom, len(custom), message, 4, misalign=offset)
        assert out.hex() == start
    call(name, out, 16, b"", 0, b"", 0, message, 4)
    assert out == hashlib.new(f"shake_{bits}", message).digest(16)
    call(name, out, 16, b"", 0, b"\x34\x12", 2, message, 4)
    call(f"{name}_simple", simple := bytearray(16), 16, 0x1234, message, 4)
    assert simple == out


@pytest.mark.parametrize("suffix", ["", "_publicinputs"])
@pytest.mark.parametrize("bits", [128, 192, 256])
def test_aes(bits, suffix):
    lib = library(TOYS / "sound/ref")
    schedule = lib.address("__spare_start")  # aligned, wherever the bytes are
    files = (f"ciphers/AES/ECB/ECB{kind}{bits}.rsp" for kind in ("GFSbox", "KeySbox", "MMT"))
    cases = [case for file in files for case in cavp(file, "KEY", "PLAINTEXT", "CIPHERTEXT")]
    for case, offset in itertools.product(cases, range(4)):
        key, plain, cipher = map(bytes.fromhex, case)
        lib.call(f"aes{bits}_ecb_keyexp{suffix}", schedule, key, misalign=offset)
        out = bytearray(len(plain))
        lib.call(f"aes{bits}_ecb{suffix}", out, plain, len(plain) // 16, schedule, misalign=offset)
        assert out == cipher
    lib.call(f"aes{bits}_ctr_keyexp{suffix}", schedule, key)
    stream = aes(key, b"".join(data(12) + k.to_bytes(4) for k in range(300)))
    for size, offset in itertools.product([*SIZES, len(stream)], range(4)):
        out = bytearray(size)
        lib.call(f"aes{bits}_ctr{suffix}", out, size, data(12), schedule, misalign=offset)
        assert out == stream[:size]


def test_only_the_public_input_aes_has_secret_addresses():
    for suffix, kinds in (("", set()), ("_publicinputs", {"address"})):
        lib = library.__wrapped__(TOYS / "sound/ref")
        key = lib.address("__spare_start")
        for step, arguments in (("_keyexp", (key + 64, key)), ("", (key, key, 2, key + 64))):
            lib.board.track_secrets()
            lib.board.mark_registers([])
            lib.board.mark(key, 1024, secret=True)
            lib.call(f"aes256_ecb{step}{suffix}", *arguments)
            assert {kind for kind, _ in lib.board.leaks()} == kinds


def test_seed_expander(call):
    state, key, diversifier, drawn = bytearray(72), data(32), data(8), b""
    assert call("seedexpander_init", state, key, diversifier, 100).value == 0
    for size in (5, 40, 19):
        out = bytearray(size)
        assert call("seedexpander", state, out, size).value == 0
        drawn += out
    counters = (diversifier + (100).to_bytes(4) + k.to_bytes(4) for k in range(4))
    assert drawn == aes(key, b"".join(counters))
    assert call("seedexpander", state, bytearray(36), 36).value == -3


@pytest.mark.parametrize(
    ("function", "size", "most"),
    [
        ("sha256_inc_blocks", 64, 2251),
        ("sha512_inc_blocks", 128, 8815),
        ("aes128_ecb", 16, 1400),
        ("aes128_ecb_publicinputs", 16, 620),
    ],
)
def test_cycles_for_a_block(call, function, size, most):
    context, data = bytearray(480), bytearray(64 * size)
    arguments = (context, data, 64) if "sha" in function else (data, data, 64, context)
    assert call(function, *arguments).cycles <= 64 * most


def test_keccak_takes_under_9000_cycles_and_little_stack(call):
    outcome = call("KeccakF1600_StatePermute", bytearray(200))
    assert outcome.cycles <= 9000 and outcome.stack <= 104
