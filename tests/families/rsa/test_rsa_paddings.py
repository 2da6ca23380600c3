"""OAEP, PSS and PKCS #1 v1.5, against the `cryptography` package and with damaged blocks."""

import hashlib
import random
import shutil

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding
from rsa_support import FOLDERS, OAEP, PSS, SHA256, E, Rsa
from support import ROOT, passes

SIGNERS = pytest.mark.parametrize(
    ("bits", "kind"), [(2048, "m4"), (3072, "m4"), (2048, "m4small"), (2048, "ref")]
)
DIGEST = hashlib.sha256(b"m").digest()


@FOLDERS
def test_oaep_with_cryptography_in_both_directions(bits, kind):
    folder = Rsa(bits, kind)
    for secret in (bytes(32), b"\xff" * 32, b"\1" * 32):
        ciphertext = folder.theirs.public_key().encrypt(secret, OAEP)
        assert folder.result("decapsulate", 32, ciphertext, folder.sk) == secret
        ciphertext = folder.result("encapsulate", folder.size, shared := bytearray(32), folder.pk)
        assert folder.theirs.decrypt(ciphertext, OAEP) == shared


def masked(content, seed):
    stream = b"".join(hashlib.sha256(seed + k.to_bytes(4)).digest() for k in range(12))
    return bytes(a ^ b for a, b in zip(content, stream, strict=False))


def encrypted(folder, block):
    """The block is all that comes before the seed, and all that comes after it."""
    data = masked(block[1:], b"r" * 32)
    padded = int.from_bytes(block[:1] + masked(b"r" * 32, data) + data)
    return pow(padded, E, folder.n).to_bytes(folder.size)


def decrypted(folder, ciphertext, label=b""):
    size = bytearray(b"????")
    out = folder.result(
        "decrypt", folder.size - 66, size, ciphertext, label, len(label), folder.sk, misalign=0
    )
    count = int.from_bytes(size, "little")
    assert not any(out[count:]) if out else count == 0
    assert not any(folder.outcome.residue[:-160])
    return out and out[:count]


@FOLDERS
def test_oaep_of_messages_with_labels(bits, kind):
    folder, rng, cycles = Rsa(bits, kind), random.Random(bits), set()
    longest, label = folder.size - 66, rng.randbytes(70)
    theirs = padding.OAEP(padding.MGF1(SHA256), SHA256, label)
    for size in range(longest + 1) if (bits, kind) == (1024, "m4") else (0, 5, longest):
        message = bytes(rng.choices(b"\0\1\xff", k=size))
        ciphertext = folder.result("encrypt", folder.size, message, size, label, 70, folder.pk)
        assert not any(folder.outcome.residue[:-160])
        assert folder.theirs.decrypt(ciphertext, theirs) == message
        ciphertext = folder.theirs.public_key().encrypt(message, theirs)
        assert decrypted(folder, ciphertext, label) == message
        cycles.add(folder.outcome.cycles)
    assert decrypted(folder, ciphertext, label[::-1]) is None
    assert cycles == {folder.outcome.cycles}
    for size in longest + 1, -1:
        assert folder.result("encrypt", folder.size, bytes(400), size, 0, 0, folder.pk) is None
    empty = folder.result("encrypt", folder.size, 0, 0, 0, 0, folder.pk)
    assert folder.theirs.decrypt(empty, OAEP) == b""


def test_decryption_refuses_each_kind_of_bad_block():
    folder, hashed = Rsa(1024), hashlib.sha256().digest()
    assert decrypted(folder, encrypted(folder, b"\0" + hashed + bytes(61) + b"\1m")) == b"m"
    cycles = folder.outcome.cycles
    for block in (
        b"\1" + hashed + bytes(61) + b"\1m",
        b"\0" + hashed[::-1] + bytes(61) + b"\1m",
        b"\0" + hashed + bytes(60) + b"\2\1m",
        b"\0" + hashed + bytes(63),
    ):
        assert decrypted(folder, encrypted(folder, block)) is None
        assert folder.outcome.cycles == cycles
    assert decrypted(folder, b"\xff" * 128) is None


def test_every_bad_oaep_padding_gives_one_error_in_the_time_of_a_good_one():
    folder, cycles = Rsa(1024), set()
    sound = b"\0" + hashlib.sha256().digest() + bytes(30) + b"\1"
    for at in range(-1, len(sound)):
        block = bytes(byte ^ (k == at) for k, byte in enumerate(sound))
        secret = folder.result("decapsulate", 32, encrypted(folder, block + b"s" * 32), folder.sk)
        assert secret == (b"s" * 32 if at < 0 else None)
        cycles.add(folder.outcome.cycles)
    assert folder.result("decapsulate", 32, b"\xff" * 128, folder.sk) is None
    assert cycles == {folder.outcome.cycles}


@SIGNERS
def test_pss_with_cryptography_in_both_directions(bits, kind):
    folder = Rsa(bits, kind, "pss")
    signature = folder.result("sign_digest", folder.size, DIGEST, folder.sk, b"s" * 32)
    assert not any(folder.outcome.residue[:-160])
    folder.theirs.public_key().verify(signature, b"m", PSS, SHA256)
    for message in (b"", b"long" * 300):
        signature = folder.result("sign", folder.size, message, len(message), folder.sk)
        folder.theirs.public_key().verify(signature, message, PSS, SHA256)
        signature = folder.theirs.sign(message, PSS, SHA256)
        assert folder.call("verify", signature, message, len(message), folder.pk, misalign=1) == 0
        assert folder.call("verify", signature, message + b"!", len(message) + 1, folder.pk) == -1


@SIGNERS
def test_a_digest_verifies_with_any_salt_and_only_with_its_own_padding(bits, kind):
    folder = Rsa(bits, kind, "pss")

    def verdicts(signature, digest):
        names = "verify_digest", "verify_pkcs1_digest"
        return [folder.call(name, signature, digest, folder.pk, misalign=1) for name in names]

    for salt in 0, 1, 20, 32, folder.size - 35, padding.PSS.MAX_LENGTH:
        signature = folder.theirs.sign(b"m", padding.PSS(padding.MGF1(SHA256), salt), SHA256)
        assert verdicts(signature, DIGEST) == [0, -1]
        assert folder.call("verify", signature, b"m", 1, folder.pk) == 0
        strict = folder.call("verify_strict_digest", signature, DIGEST, folder.pk)
        assert strict == (0 if salt == 32 else -1)
    assert verdicts(signature, DIGEST[::-1]) == [-1, -1]
    signature = folder.theirs.sign(b"m", padding.PKCS1v15(), SHA256)
    assert verdicts(signature, DIGEST) == [-1, 0]
    assert verdicts(signature, DIGEST[::-1]) == [-1, -1]
    other = folder.theirs.sign(b"m", padding.PKCS1v15(), hashes.SHA512_256())
    assert verdicts(other, hashlib.new("sha512_256", b"m").digest()) == [-1, -1]
    assert verdicts(folder.pk, DIGEST) == verdicts(bytes(folder.size), DIGEST) == [-1, -1]


@pytest.mark.parametrize(
    ("function", "pad"), [("verify_digest", PSS), ("verify_pkcs1_digest", padding.PKCS1v15())]
)
def test_every_part_of_a_signed_block_counts(function, pad):
    folder = Rsa(2048, scheme="pss")
    block = pow(int.from_bytes(folder.theirs.sign(b"m", pad, SHA256)), E, folder.n)
    assert folder.call(function, folder.signed(block.to_bytes(256)), DIGEST, folder.pk) == 0
    for byte in 0, 1, 31, 32, 33, 34, 50, 51, 52, 64, 65, 66, 150, 254, 255:
        for bit in 0, 7:
            signature = folder.signed((block ^ 1 << 8 * byte + bit).to_bytes(256))
            assert folder.call(function, signature, DIGEST, folder.pk) == -1


# The checks call NIST's names, so a copy of the folder has the other functions behind those.
REROUTED = {
    "oaep": {
        "return RSA(encapsulate)(ct, ss, pk);": """randombytes(ss, 32);
            return RSA(encrypt)(ct, ss, 32, (const uint8_t *)"label", 5, pk);""",
        "return RSA(decapsulate)(ss, ct, sk);": """uint8_t message[RSA_BITS / 8]; size_t size;
            int status = RSA(decrypt)(message, &size, ct, (const uint8_t *)"label", 5, sk);
            memcpy(ss, message, 32);
            return status;""",
    },
    "pss": {
        "return RSA(sign)(sm, sm + CRYPTO_BYTES, mlen, sk);": """uint8_t digest[32], salt[32];
            randombytes(salt, 32);
            sha256(digest, sm + CRYPTO_BYTES, mlen);
            return RSA(sign_digest)(sm, digest, sk, salt);""",
    },
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        "crypto_kem/rsa1024-oaep/m4",
        "crypto_kem/rsa2048-oaep/m4small",
        "crypto_sign/rsa2048-pss/m4small",
    ],
)
def test_constant_time_and_memory_of_the_functions_beyond_nists(path, tmp_path):
    folder = shutil.copytree(ROOT / path, tmp_path / path)
    for file in (ROOT / path).parent.glob("*.toml"):
        shutil.copy(file, folder.parent)
    source = (folder / "api.c").read_text()
    for old, new in REROUTED[folder.parent.name.split("-")[1]].items():
        assert old in source
        source = source.replace(old, new)
    includes = '#include "randombytes.h"\n#include "sha2.h"\n#include <string.h>\n'
    (folder / "api.c").write_text(includes + source)
    said = passes("test", "--constant-time", "--memory", "-i", "1", folder)
    assert "constant time" in said and "no memory error" in said
