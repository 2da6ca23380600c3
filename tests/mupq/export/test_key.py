"""pkm4 key, and that what OpenSSL and `cryptography` sign by default verifies with its bytes."""

import base64
import datetime
import functools
import hashlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric import ec, mldsa, mlkem, padding, rsa
from lattice_support import cases
from scheme_support import rsa_key
from support import library, pkm4

from mupq import cli

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="OpenSSL is not installed")
PEM, DER = forms.Encoding.PEM, forms.Encoding.DER
MESSAGE = b"an image\n" * 99
P256 = ec.derive_private_key(0xC0FFEE, ec.SECP256R1())  # with leading zeros
POINT = P256.public_key().public_bytes(forms.Encoding.X962, forms.PublicFormat.UncompressedPoint)


def private(key, encoding=PEM, password=None, form=forms.PrivateFormat.PKCS8):
    cipher = forms.BestAvailableEncryption(password) if password else forms.NoEncryption()
    return key.private_bytes(encoding, form, cipher)


def public(key, encoding=PEM):
    return key.public_key().public_bytes(encoding, forms.PublicFormat.SubjectPublicKeyInfo)


def certificate(key, encoding=PEM):
    name, day = x509.Name.from_rfc4514_string("CN=x"), datetime.datetime(2020, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day)
    return builder.sign(key, hashes.SHA256()).public_bytes(encoding)


@functools.cache
def openssl(command, given=b""):
    return subprocess.run(
        ["openssl", *command.split()], input=given, capture_output=True, check=True
    ).stdout


@pytest.fixture
def key(tmp_path, monkeypatch, capsysbinary):
    """Runs the command in this process, on a file with those bytes. Gives what it writes, or its
    complaint as text."""
    monkeypatch.chdir(tmp_path)

    def run(content, *options):
        Path("given").write_bytes(content)
        (output := Path("output")).unlink(missing_ok=True)
        status = cli.main(["key", "given", "--format", "raw", *options])
        printed, said = capsysbinary.readouterr()
        assert not (printed and output.exists()) and bool(status) == said.startswith(b"error")
        if status:
            assert not printed and not output.exists()
            return said.decode()
        return printed or output.read_bytes()

    return run


def test_every_container_gives_the_same_key(key):
    pem = private(P256)
    text = public(P256).decode()
    traditional = private(P256, form=forms.PrivateFormat.TraditionalOpenSSL)
    Path("key.pem").write_bytes(pem)
    for content in (
        *(make(P256, encoding) for make in (public, certificate) for encoding in (PEM, DER)),
        openssl("ec -pubout -conv_form compressed", pem),
        openssl("req -new -subj /CN=x -key key.pem"),
        openssl("req -new -subj /CN=x -key key.pem -outform der"),
        openssl("x509 -text", certificate(P256)),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        text.replace("\n", " \n    ").strip().encode("utf-16"),
    ):
        assert key(content) == POINT
    for content in (
        pem,
        private(P256, DER),
        openssl("ecparam -name prime256v1") + traditional,
        certificate(P256) + pem,
    ):
        assert key(content, "--public") == POINT
        assert key(content, "-o", "output") == (0xC0FFEE).to_bytes(32)


def test_an_encrypted_key(key):
    Path("right").write_bytes(b"sesame\r\n")
    Path("wrong").write_bytes(b"barley\n")
    for content in (
        private(P256, PEM, b"sesame"),
        private(P256, DER, b"sesame"),
        private(P256, PEM, b"sesame", forms.PrivateFormat.TraditionalOpenSSL),
    ):
        assert key(content, "--public", "--password-file", "right") == POINT
        assert "does not decrypt" in key(content, "--public", "--password-file", "wrong")
        assert "--password-file" in key(content, "--public")


def test_the_formats_agree(key):
    assert key(public(P256), "--format", "hex") == f"{POINT.hex()}\n".encode()
    Path("key.c").write_bytes(source := key(public(P256), "--format", "c", "--name", "root"))
    assert b" root[65] = {" in source
    assert bytes.fromhex("".join(re.findall(r"0x(..),", source.decode()))) == POINT
    subprocess.run(["cc", "-Wall", "-Wextra", "-Werror", "-c", "key.c"], check=True)


def test_a_private_key_goes_only_to_a_new_file_that_others_cannot_read(tmp_path):
    (given := tmp_path / "key.pem").write_bytes(private(P256))
    (tmp_path / "link").symlink_to(output := tmp_path / "secret.c")
    for options in ((), ("-o", given), ("-o", tmp_path / "link"), ("-o", "/dev/stdout")):
        done = pkm4("key", given, *options)
        assert done.returncode == 2 and not done.stdout and not output.exists()
    assert given.read_bytes() == private(P256)
    assert not pkm4("key", given, "--output", output).stdout
    assert output.stat().st_mode & 0o777 == 0o600 and "p256_sk[32]" in output.read_text()


def unbalanced():
    p, q = 2**521 - 1, 2**503 - 91  # the second need not be prime, as its size is refused first
    numbers = rsa.RSAPrivateNumbers(p, q, 3, 3, 3, 3, rsa.RSAPublicNumbers(65537, p * q))
    return private(numbers.private_key(unsafe_skip_rsa_key_validation=True))


def with_another_last_bit(content):
    return content[:-1] + bytes([content[-1] ^ 1])


REFUSED = {
    "exponent is 3": lambda: private(rsa.generate_private_key(3, 1024)),
    "has 1536 bits": lambda: public(rsa.generate_private_key(65537, 1536)),
    "have 521 and 503 bits": unbalanced,
    "do not belong together": lambda: with_another_last_bit(
        private(rsa.generate_private_key(65537, 1024), DER)
    ),
    "secp256k1": lambda: public(ec.derive_private_key(1, ec.SECP256K1())),
    "cannot be read": lambda: openssl("genpkey -algorithm EC -pkeyopt group:prime239v1"),
    "its kind of key": lambda: openssl("genpkey -algorithm DH -pkeyopt group:ffdhe2048"),
    "only parameters": lambda: openssl("ecparam -name prime256v1"),
    "not all are of one key": lambda: (
        certificate(P256) + certificate(ec.derive_private_key(1, ec.SECP256R1()))
    ),
    "OPENSSH": lambda: private(P256, form=forms.PrivateFormat.OpenSSH),
    "'PUBLIC KEY' is damaged": lambda: public(P256)[:-40],
    "or it is damaged": lambda: with_another_last_bit(public(P256, DER)),
    "not a key": lambda: b"",
    "longer than the limit": lambda: bytes(65537),
}


@pytest.mark.filterwarnings("ignore:Diffie-Hellman")
@pytest.mark.parametrize("reason", REFUSED)
def test_a_key_that_we_cannot_use_is_refused_with_the_reason(reason, key):
    assert reason in key(REFUSED[reason](), "-o", "output")


def test_a_form_that_the_key_lacks_is_refused(key):
    assert "no expanded form" in key(public(P256), "--expanded")
    assert "no seed" in key(private(P256), "--seed", "-o", "output")


def signed_by_openssl(pem, command):
    Path("key.pem").write_bytes(pem)
    Path("message").write_bytes(MESSAGE)
    return openssl.__wrapped__(command)


@pytest.mark.parametrize("bits", [2048, 3072])
def test_rsa(bits, key):
    pem = openssl(f"genrsa {bits}")
    theirs, board = forms.load_pem_private_key(pem, None), library(f"crypto_sign/rsa{bits}-pss/m4")
    pk, sk = key(openssl("rsa -RSAPublicKey_out", pem)), key(pem, "-o", "output")
    assert (pk, sk) == rsa_key(theirs.private_numbers())
    dgst, digest = "dgst -sign key.pem {} message", hashlib.sha256(MESSAGE).digest()
    pss = padding.PSS(padding.MGF1(hashes.SHA256()), padding.PSS.MAX_LENGTH)
    for function, signature in (
        ("verify_pkcs1_digest", signed_by_openssl(pem, dgst.format(""))),
        ("verify_pkcs1_digest", theirs.sign(MESSAGE, padding.PKCS1v15(), hashes.SHA256())),
        ("verify_digest", signed_by_openssl(pem, dgst.format("-sigopt rsa_padding_mode:pss"))),
        ("verify_digest", theirs.sign(MESSAGE, pss, hashes.SHA256())),
    ):
        assert board.call(f"rsa{bits}_{function}", signature, digest, pk).value == 0
        assert board.call(f"rsa{bits}_{function}", signature, bytes(32), pk).value == -1


@pytest.mark.slow
@pytest.mark.parametrize("bits", [256, 384, 521])
def test_ecdsa(bits, key):
    pem = openssl(f"genpkey -algorithm EC -pkeyopt group:P-{bits}")
    board, pk, sk = (
        library(f"crypto_sign/ecdsa-p{bits}/m4"),
        key(pem, "--public"),
        key(pem, "-o", "output"),
    )
    assert board.call(f"p{bits}_public_key", again := bytearray(len(pk)), sk).value == 0
    der, signature = signed_by_openssl(pem, "dgst -sign key.pem message"), bytearray(2 * len(sk))
    assert (
        again == pk
        and board.call(f"p{bits}_signature_from_der", signature, der, len(der)).value == 0
    )
    assert (
        board.call(
            f"p{bits}_verify_digest", signature, hashlib.sha256(MESSAGE).digest(), 32, pk
        ).value
        == 0
    )


@pytest.mark.slow
@pytest.mark.parametrize(("name", "context"), [("ed25519", ()), ("ed448", (0, 0))])
def test_eddsa(name, context, key):
    pem, board = openssl(f"genpkey -algorithm {name}"), library(f"crypto_sign/{name}/m4")
    due = signed_by_openssl(pem, "pkeyutl -sign -rawin -inkey key.pem -in message")
    text, signature = (MESSAGE, len(MESSAGE), *context), bytearray(len(due))
    assert board.call(f"{name}_verify", due, *text, key(pem, "--public")).value == 0
    for function, options in ("sign", ()), ("sign_expanded", ("--expanded",)):
        assert (
            board.call(
                f"{name}_{function}", signature, *text, key(pem, "-o", "output", *options)
            ).value
            == 0
        )
        assert signature == due


@pytest.mark.parametrize("name", ["x25519", "x448"])
def test_montgomery_curves(name, key):
    pem = openssl(f"genpkey -algorithm {name}")
    pk = bytearray(len(sk := key(pem, "-o", "output")))
    library(f"crypto_dh/{name}/m4").call(f"{name}_public_key", pk, sk)
    assert pk == key(pem, "--public")


def test_ml_dsa(key):
    case, board = cases("MLDSA/kat_MLDSA_65_det_pure.rsp")[0], library("crypto_sign/ml-dsa-65/m4")
    theirs = mldsa.MLDSA65PrivateKey.from_seed_bytes(case["xi"])
    assert key(public(theirs)) == case["pk"]
    assert key(private(theirs), "-o", "output") == case["sk"]
    assert key(private(theirs), "-o", "output", "--seed") == case["xi"]
    arguments = theirs.sign(MESSAGE), MESSAGE, len(MESSAGE), 0, 0, key(public(theirs), "--expanded")
    assert board.call("mldsa65_verify_expanded", *arguments).value == 0


def test_ml_dsa_in_the_form_that_openssl_writes(key):
    """It has the seed, and then the key."""

    def element(tag, *parts):
        size = len(content := b"".join(parts))
        return (
            bytes([tag]) + (bytes([size]) if size < 128 else b"\x82" + size.to_bytes(2)) + content
        )

    case = cases("MLDSA/kat_MLDSA_44_det_pure.rsp")[0]
    algorithm = element(0x30, element(6, bytes.fromhex("608648016503040311")))
    both = element(0x30, element(4, case["xi"]), element(4, case["sk"]))
    der = element(0x30, element(2, b"\0"), algorithm, element(4, both))
    pem = b"-----BEGIN PRIVATE KEY-----\n%s-----END PRIVATE KEY-----\n" % base64.encodebytes(der)
    assert key(der, "--public") == key(pem, "--public") == case["pk"]


def test_ml_kem(key):
    theirs, board = (
        mlkem.MLKEM768PrivateKey.from_seed_bytes(bytes(64)),
        library("crypto_kem/ml-kem-768/m4"),
    )
    due, ct = theirs.public_key().encapsulate()
    expanded = key(private(theirs), "-o", "output", "--expanded")
    assert board.call("mlkem768_decapsulate_expanded", ss := bytearray(32), ct, expanded).value == 0
    assert ss == due and Path("output").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("kind", ["ecdsa-p256", "ed25519", "rsa-2048"])
def test_imgtools_keys(kind, key):
    imgtool = sys.executable, "-m", "imgtool.main"
    subprocess.run([*imgtool, "keygen", "-k", "key.pem", "-t", kind], check=True)
    subprocess.run([*imgtool, "getpub", "-k", "key.pem", "-e", "raw", "-o", "key.der"], check=True)
    pk = key(Path("key.pem").read_bytes(), "--public")
    assert pk == key(der := Path("key.der").read_bytes()) and pk in der
