"""common/'s hashes and ciphers on the virtual board, at every alignment."""

import hashlib
import io
import itertools
import random
import re

import cryptography_vectors
import numpy
import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from elftools.elf.elffile import ELFFile
from support import TOYS, image, library

SIZES = [0, 1, 7, 8, 9, 55, 56, 64, 71, 72, 111, 112, 128, 135, 136, 137, 167, 168, 169, 500]
PERMUTE = "KeccakF1600_StatePermute"
SMALL_KERNELS = {PERMUTE: 1800, "sha256_compress": 720, "sha512_compress": 1150}  # bytes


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


@pytest.mark.parametrize(("suffix", "most"), [("", 1400), ("_publicinputs", 620)])
def test_cycles_for_a_block_of_aes(call, suffix, most):
    data = bytearray(64 * 16)
    assert call(f"aes128_ecb{suffix}", data, data, 64, bytearray(480)).cycles <= 64 * most


@pytest.mark.slow
@pytest.mark.parametrize("toolchain", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("opt", "name", "most"),  # cycles at 24 and at 168 MHz
    [
        ("speed", "sha256", (2170, 2550)),
        ("speed", "sha512", (8420, 10200)),
        ("size", "sha256", (2500, 2620)),
        ("size", "sha512", (10560, 10900)),
    ],
)
def test_cycles_for_a_block_of_sha2(opt, name, most, toolchain):
    blocks = bytes(64 * hashlib.new(name).block_size)
    for clock, limit in zip((24, 168), most, strict=True):
        board = library(TOYS / "sound/ref", clock, opt=opt, toolchain=toolchain)
        assert board.call(f"{name}_inc_blocks", bytearray(72), blocks, 64).cycles <= 64 * limit


@pytest.mark.parametrize(
    ("opt", "most", "stack"), [("speed", (8870, 11050), 104), ("size", (9350, 10850), 372)]
)
def test_cycles_and_stack_of_keccak(opt, most, stack):
    for clock, limit in zip((24, 168), most, strict=True):
        board = library(TOYS / "sound/ref", clock, opt=opt)
        _, outcome = (board.call(PERMUTE, bytearray(data(200))) for _ in range(2))  # warm caches
        assert outcome.cycles <= limit and outcome.stack <= stack
        assert not any(outcome.residue[:-104]), "the callers' wipes need not reach deeper"


def test_ml_kem_at_full_clock():
    """Keccak is four fifths of it."""
    call, rounds = library("crypto_kem/ml-kem-768/m4", 168).call, []
    pk, sk, ct, secret = map(bytearray, (1184, 2400, 1088, 32))
    for _ in range(20):
        operations = ("keypair", pk, sk), ("enc", ct, secret, pk), ("dec", secret, ct, sk)
        rounds.append(
            [call(f"crypto_kem_{name}", *buffers).cycles for name, *buffers in operations]
        )
    assert (numpy.mean(rounds, axis=0) <= (580_000, 605_000, 638_000)).all()


def kernel_sizes(folder, **config):
    linked = ELFFile(io.BytesIO(image(folder, "library", **config).content))
    table = linked.get_section_by_name(".symtab")
    return {name: table.get_symbol_by_name(name)[0]["st_size"] for name in SMALL_KERNELS}


@pytest.mark.parametrize(
    ("folder", "config", "is_small"),
    [
        (TOYS / "sound/ref", {"opt": "speed"}, False),
        (TOYS / "sound/ref", {"opt": "size"}, True),
        (TOYS / "sound/ref", {"opt": "size", "toolchain": "clang"}, True),
        (TOYS / "sound/ref", {"opt": "size", "cflags": "-DPKM4_SMALL_HASHES=0"}, False),
        ("crypto_dh/x25519/m4small", {}, True),
    ],
)
def test_small_folders_and_builds_link_the_small_kernels(folder, config, is_small):
    for name, size in kernel_sizes(folder, **config).items():
        assert (size <= SMALL_KERNELS[name]) == is_small, name
