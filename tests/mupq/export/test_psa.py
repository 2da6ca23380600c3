"""The PSA driver's entry points, on the host. Mbed TLS gives the headers and is the oracle."""

import ctypes
import functools
import hashlib
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, padding, rsa, utils, x448
from support import follow, pkm4

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not Path("/usr/include/psa/crypto.h").exists(), reason="libmbedtls-dev is not installed"
    ),
]
SCHEMES = "x25519 x448 p256 ecdsa-p256 p521 ecdsa-p521 ed25519 ed448 rsa2048-pss ml-kem-512"

# Numbers of the PSA specification.
NOT_SUPPORTED, INVALID_ARGUMENT, TOO_SMALL, INVALID_SIGNATURE = -134, -135, -138, -149
PAIR, SECP, MONTGOMERY, EDWARDS, KOBLITZ, RSA = 0x3000, 0x4112, 0x4141, 0x4142, 0x4117, 0x4001
SHA256, SHA384, SHA512 = 9, 10, 11
ECDH, EDDSA, ED25519PH, ED448PH = 0x09020000, 0x06000800, 0x0600090B, 0x06000915
ECDSA, DETERMINISTIC = 0x06000600, 0x06000700
PKCS1, PSS, ANY_SALT = 0x06000200, 0x06000300, 0x06001300
DIGEST = hashlib.sha256(b"").digest()

SHIM = """
#include <psa/crypto.h>
void describe(psa_key_attributes_t *attributes, size_t type, size_t bits, size_t alg) {
    *attributes = psa_key_attributes_init();
    psa_set_key_type(attributes, type);
    psa_set_key_bits(attributes, bits);
    psa_set_key_algorithm(attributes, alg);
    psa_set_key_usage_flags(attributes, PSA_KEY_USAGE_EXPORT | PSA_KEY_USAGE_DERIVE |
                                        PSA_KEY_USAGE_SIGN_HASH | PSA_KEY_USAGE_VERIFY_HASH);
}
"""


@pytest.fixture(scope="module")
def psa(tmp_path_factory):
    tree = tmp_path_factory.mktemp("psa")
    done = pkm4("export", "--psa", *(f"{name}/ref" for name in SCHEMES.split()), "--to", tree)
    assert done.stderr == "warning: the PSA driver does not serve ml-kem-512\n"
    (tree / "shim.c").write_text(SHIM)
    script = """
        cc -fPIC -O2 -std=c99 -Wall -Wextra -Wpedantic -c psa/pkm4_psa.c
        cc -fPIC -O1 -shared -Iinclude pkm4_psa.o shim.c $(cat sources.txt) -lmbedcrypto \\
            -o psa.so -Wl,--defsym=PQCLEAN_randombytes=0
    """
    follow(script, tree)
    library = ctypes.CDLL(str(tree / "psa.so"))
    assert library.psa_crypto_init() == 0
    return library


class Room(int):
    """An output buffer of that size."""


def call(function, *arguments):
    """Bytes go with their length. Gives the output if it succeeds, and else the status."""
    words, output, length = [], ctypes.create_string_buffer(2000), ctypes.c_size_t()
    for argument in arguments:
        if isinstance(argument, Room):
            words += output, ctypes.c_size_t(argument), ctypes.byref(length)
        elif isinstance(argument, bytes):
            words += argument, ctypes.c_size_t(len(argument))
        else:
            words.append(argument)
    status = function(*words)
    assert not any(output.raw[max((a for a in arguments if isinstance(a, Room)), default=0) :])
    return status or output.raw[: length.value]


class Kind:
    """A type and size of key. `ours` calls the driver, and `theirs` Mbed TLS."""

    def __init__(self, psa, type_, bits):
        self.psa, self.type, self.bits = psa, type_, bits

    @property
    def public(self):
        return Kind(self.psa, self.type & ~PAIR, self.bits)

    def attributes(self, alg=0):
        attributes = (ctypes.c_uint64 * 32)()
        self.psa.describe(attributes, *map(ctypes.c_size_t, (self.type, self.bits, alg)))
        return attributes

    def ours(self, name, *arguments):
        return call(self.psa[f"pkm4_transparent_{name}"], self.attributes(), *arguments)

    def imported(self, data):
        """Its bits are left for the driver to find."""
        bits = ctypes.c_size_t()
        key = Kind(self.psa, self.type, 0).ours("import_key", data, Room(200), ctypes.byref(bits))
        assert isinstance(key, int) or bits.value == self.bits
        return key

    def theirs(self, name, key, alg, *arguments):
        handle = ctypes.c_uint32()
        if status := call(self.psa.psa_import_key, self.attributes(alg), key, ctypes.byref(handle)):
            return status
        heads = {
            "raw_key_agreement": (alg, handle),
            "export_public_key": (handle,),
            "export_key": (handle,),
        }
        result = call(self.psa[f"psa_{name}"], *heads.get(name, (handle, alg)), *arguments)
        self.psa.psa_destroy_key(handle)
        return result

    def key_pair(self):
        sk = self.ours("generate_key", Room(66))
        return sk, self.ours("export_public_key", sk, Room(133))


def flipped(data):
    return data[:-1] + bytes([data[-1] ^ 1])


@pytest.mark.parametrize(("family", "bits"), [(MONTGOMERY, 255), (SECP, 256), (SECP, 521)])
def test_key_exchange(family, bits, psa):
    kind = Kind(psa, family | PAIR, bits)
    (sk, pk), (other, peer) = kind.key_pair(), kind.key_pair()
    assert sk != other and pk == kind.theirs("export_public_key", sk, 0, Room(133))
    due = kind.theirs("raw_key_agreement", other, ECDH, pk, Room(66))
    agree = functools.partial(kind.ours, "key_agreement", sk, ECDH)
    assert agree(peer, Room(len(sk))) == due and len(due) == len(sk)
    assert agree(peer, Room(len(sk) - 1)) == TOO_SMALL
    assert kind.ours("export_public_key", sk, Room(len(pk) - 1)) == TOO_SMALL
    assert kind.ours("generate_key", Room(len(sk) - 1)) == TOO_SMALL
    for bad in (peer[1:], peer + b"\0", flipped(peer) if family == SECP else bytes(len(peer))):
        assert agree(bad, Room(66)) == INVALID_ARGUMENT
    assert kind.public.ours("key_agreement", pk, ECDH, peer, Room(66)) == INVALID_ARGUMENT
    assert kind.ours("key_agreement", sk, 0x09010000, peer, Room(66)) == NOT_SUPPORTED

    order = (ec.SECP521R1 if bits == 521 else ec.SECP256R1).group_order
    for data in (sk, *(n.to_bytes(len(sk)) for n in (0, 1, order - 1, order, 256 ** len(sk) - 1))):
        assert kind.imported(data) == kind.theirs("export_key", data, 0, Room(66))
    for data in (pk, flipped(pk)):
        assert kind.public.imported(data) == kind.public.theirs("export_key", data, 0, Room(133))


def test_x448(psa):
    """This Mbed TLS does not offer it through PSA."""
    kind, theirs = Kind(psa, MONTGOMERY | PAIR, 448), x448.X448PrivateKey.generate()
    (sk, pk), peer = kind.key_pair(), theirs.public_key().public_bytes_raw()
    due = theirs.exchange(x448.X448PublicKey.from_public_bytes(pk))
    assert kind.ours("key_agreement", sk, ECDH, peer, Room(56)) == due
    assert kind.imported(b"\3" * 56) == b"\0" + b"\3" * 54 + b"\x83"


@pytest.mark.parametrize(("bits", "own_hash"), [(256, SHA256), (521, SHA512)])
def test_ecdsa(bits, own_hash, psa):
    kind = Kind(psa, SECP | PAIR, bits)
    (sk, pk), digest = kind.key_pair(), b"d" * (32 if bits == 256 else 64)
    arguments = sk, DETERMINISTIC | own_hash, digest, Room(132)
    assert kind.ours("sign_hash", *arguments) == kind.theirs("sign_hash", *arguments)
    alg = ECDSA | SHA256
    sign = functools.partial(kind.ours, "sign_hash", sk)
    first, second = (sign(alg, DIGEST, Room(2 * len(sk))) for _ in range(2))
    assert first != second and kind.public.theirs("verify_hash", pk, alg, DIGEST, first) == b""
    signature = kind.theirs("sign_hash", sk, alg, DIGEST, Room(132))
    for holder, key in (kind, sk), (kind.public, pk):
        verify = functools.partial(holder.ours, "verify_hash", key, alg, DIGEST)
        assert verify(signature) == b""
        for bad in (flipped(signature), signature[:-1], signature + b"\0"):
            assert verify(bad) == INVALID_SIGNATURE
    assert sign(alg, DIGEST, Room(2 * len(sk) - 1)) == TOO_SMALL
    assert sign(DETERMINISTIC | SHA384, bytes(48), Room(132)) == NOT_SUPPORTED
    assert kind.ours("sign_message", sk, alg, b"text", Room(132)) == NOT_SUPPORTED
    assert kind.public.ours("sign_hash", pk, alg, DIGEST, Room(132)) == INVALID_ARGUMENT


@pytest.mark.parametrize(
    ("bits", "oracle"), [(255, ed25519.Ed25519PrivateKey), (448, ed448.Ed448PrivateKey)]
)
def test_eddsa(bits, oracle, psa):
    """Mbed TLS has none, so here `cryptography` is the oracle."""
    kind = Kind(psa, EDWARDS | PAIR, bits)
    sk, pk = kind.key_pair()
    theirs = oracle.from_private_bytes(sk)
    assert pk == theirs.public_key().public_bytes_raw() and kind.imported(sk) == sk
    signature = kind.ours("sign_message", sk, EDDSA, b"text", Room(114))
    assert signature == theirs.sign(b"text")
    assert kind.ours("sign_message", sk, EDDSA, b"text", Room(len(signature) - 1)) == TOO_SMALL
    verify = functools.partial(kind.public.ours, "verify_message", pk, EDDSA)
    assert verify(b"text", signature) == b""
    assert verify(b"test", signature) == verify(b"text", signature[:-1]) == INVALID_SIGNATURE
    assert kind.ours("sign_hash", sk, ED25519PH, bytes(64), Room(114)) == NOT_SUPPORTED


def test_ed448ph(psa):
    """The first case of RFC 8032, section 7.5."""
    kind, digest = Kind(psa, EDWARDS | PAIR, 448), hashlib.shake_256(b"abc").digest(64)
    sk = bytes.fromhex(
        "833fe62409237b9d62ec77587520911e9a759cec1d19755b7da901b96dca3d42"
        "ef7822e0d5104127dc05d6dbefde69e3ab2cec7c867c6e2c49"
    )
    signature = kind.ours("sign_hash", sk, ED448PH, digest, Room(114))
    assert signature.hex().startswith("822f6901f7480f3d5f562c592994d969")
    assert kind.ours("verify_hash", sk, ED448PH, digest, signature) == b""
    assert kind.ours("verify_hash", sk, ED448PH, digest[:-1], signature) == INVALID_SIGNATURE


def rsa_keys(key):
    der, forms = serialization.Encoding.DER, serialization
    sk = key.private_bytes(der, forms.PrivateFormat.TraditionalOpenSSL, forms.NoEncryption())
    return sk, key.public_key().public_bytes(der, forms.PublicFormat.PKCS1)


def test_rsa(psa):
    kind, key = Kind(psa, RSA | PAIR, 2048), rsa.generate_private_key(65537, 2048)
    sk, pk = rsa_keys(key)
    for alg in (PKCS1 | SHA256, PSS | SHA256, ANY_SALT | SHA256):
        ours = kind.ours("sign_hash", sk, alg, DIGEST, Room(256))
        assert kind.public.theirs("verify_hash", pk, alg, DIGEST, ours) == b""
        theirs = kind.theirs("sign_hash", sk, alg, DIGEST, Room(256))
        for holder, data in (kind, sk), (kind.public, pk):
            verify = functools.partial(holder.ours, "verify_hash", data, alg)
            assert verify(DIGEST, theirs) == b""
            assert (
                verify(flipped(DIGEST), theirs) == verify(DIGEST, theirs[1:]) == INVALID_SIGNATURE
            )
            assert verify(DIGEST[1:], theirs) == INVALID_ARGUMENT
        assert kind.ours("sign_hash", sk, alg, DIGEST, Room(255)) == TOO_SMALL
    short_salt = padding.PSS(padding.MGF1(hashes.SHA256()), 20)
    salted = key.sign(DIGEST, short_salt, utils.Prehashed(hashes.SHA256()))
    assert kind.ours("verify_hash", sk, ANY_SALT | SHA256, DIGEST, salted) == b""
    assert kind.ours("verify_hash", sk, PSS | SHA256, DIGEST, salted) == INVALID_SIGNATURE
    assert kind.ours("sign_hash", flipped(sk), PKCS1 | SHA256, DIGEST, Room(256)) == -151

    others = (rsa_keys(rsa.generate_private_key(*shape))[0] for shape in ((3, 2048), (65537, 1024)))
    for other in (*others, *(sk[:size] for size in (0, 1, 3, 5, 300, len(sk) - 1))):
        assert kind.ours("sign_hash", other, PSS | SHA256, DIGEST, Room(256)) == NOT_SUPPORTED
    assert kind.ours("sign_hash", sk, PSS | SHA384, bytes(48), Room(256)) == NOT_SUPPORTED


def test_what_the_tree_lacks_is_left_to_the_core(psa):
    for family, bits in (SECP, 384), (KOBLITZ, 256), (RSA, 2048):
        kind, key = Kind(psa, family | PAIR, bits), b"\1" * (bits // 8)
        assert kind.imported(key) == kind.ours("generate_key", Room(999)) == NOT_SUPPORTED
        assert kind.ours("export_public_key", key, Room(999)) == NOT_SUPPORTED
        assert kind.ours("key_agreement", key, ECDH, key, Room(999)) == NOT_SUPPORTED
        assert kind.ours("sign_hash", key, ECDSA | SHA256, DIGEST, Room(999)) == NOT_SUPPORTED


def test_a_driver_that_would_do_nothing_is_refused(tmp_path):
    done = pkm4("export", "--psa", "ml-kem-512/ref", "--to", tmp_path)
    assert done.returncode == 2 and "serves none" in done.stderr and not any(tmp_path.iterdir())
