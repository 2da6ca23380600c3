"""What the tests of the schemes share."""

import functools
import hashlib
import re
import subprocess

import cryptography_vectors
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from support import ROOT

from mupq.build import Builder, Config
from mupq.catalog import Folder
from mupq.checks import rsp

BUILDS = {
    "O3": {},
    "Os": {"opt": "size"},
    "O0": {"opt": "debug"},
    "O3-lto": {"lto": True},
    "Os-lto": {"opt": "size", "lto": True},
}


def words(rng, count):
    """Runs of all zeros and all ones, with a few other words between them."""
    value, word = 0, 0
    for _ in range(count):
        if rng.random() < 0.4:
            word = rng.choice([0, 0, -1, -1, 1, -2, 1 << 31, 1 << 28, rng.getrandbits(32)])
        value = value << 32 | word % 2**32
    return value


def rfc_vectors(*path):
    with cryptography_vectors.open_vector_file("/".join(("asymmetric", *path)), "r") as file:
        records = file.read().split("COUNT")[1:]
    fields = ((line.partition("=") for line in r.splitlines()[1:] if "=" in line) for r in records)
    return [{name.strip(): bytes.fromhex(text) for name, _, text in record} for record in fields]


def packaged_vectors(name):
    with cryptography_vectors.open_vector_file(f"asymmetric/{name}", "r") as file:
        return file.read().replace("\r", "")


def nist_records(name, heading):
    """The fields of each record in the sections whose heading matches."""
    sections = re.findall(rf"(?ms)^\[{heading}\]$(.*?)(?=^\[(?!B\.4)|\Z)", packaged_vectors(name))
    paragraphs = (text for section in sections for text in section.split("\n\n"))
    records = (dict(re.findall(r"(?m)^(\w+) = (.*)$", text)) for text in paragraphs)
    return [record for record in records if len(record) > 1]


@functools.cache
def flash(folder):
    """The larger of the folder's own objects, and what it adds to a firmware."""
    size = Builder(Config()).size(Folder(ROOT / folder))
    assert size.data == size.bss == 0
    return max(size.text, size.linked)


class Drbg:
    """NIST's generator of known answers: CTR_DRBG with AES-256."""

    def __init__(self, seed):
        self.state = bytes(48)
        self._take(0, seed)

    def _take(self, size, data):
        counter = (int.from_bytes(self.state[32:]) + 1).to_bytes(16)
        stream = Cipher(algorithms.AES(self.state[:32]), modes.CTR(counter)).encryptor()
        out = stream.update(bytes(-(-size // 16) * 16))[:size]
        self.state = stream.update(data)
        return out

    def draw(self, size):
        return self._take(size, bytes(48))


def known_answer_digests(record, records=100):
    """`first` and `all`. `record(count, seed, draw)` gives the fields that follow the seed."""
    generator, texts = Drbg(bytes(range(48))), []
    for count in range(records):
        seed = generator.draw(48)
        texts.append(rsp.record_text(count, {"seed": seed, **record(count, seed, generator.draw)}))
    return [hashlib.sha256("\n".join(part).encode()).hexdigest() for part in (texts[:1], texts)]


def listed_digests(folder):
    listed = Folder(ROOT / folder).about().known_answers
    return [listed.first, listed.all]


def rsa_key(numbers):
    """pk and sk, from the `cryptography` package's private numbers."""
    size = numbers.public_numbers.n.bit_length() // 8
    parts = numbers.p, numbers.q, numbers.dmp1, numbers.dmq1, numbers.iqmp
    return numbers.public_numbers.n.to_bytes(size), b"".join(x.to_bytes(size // 2) for x in parts)


@functools.cache
def sizes(folder):
    """The numbers of api.h, which the compiler works out: they may be sums of other macros."""
    command = ["cc", f"-I{folder.path}", f"-I{ROOT / 'common'}", "-include", "api.h", "-xc", "-"]
    names = re.findall(r"#define CRYPTO_(\w*BYTES)", (folder.path / "api.h").read_text())
    source = "".join(
        f'void {n}(void) {{ __asm__("# {n} %c0" :: "i"(CRYPTO_{n})); }}' for n in names
    )
    assembly = subprocess.check_output([*command, "-S", "-o-"], input=source, text=True)
    return {name: int(size) for name, size in re.findall(r"# (\w*BYTES) (\d+)", assembly)}


def operations(folder, rng):
    """Those that handle a secret, each to be run before the next is asked for."""
    size = sizes(folder)
    pk, sk = bytearray(size["PUBLICKEYBYTES"]), bytearray(size["SECRETKEYBYTES"])
    out = bytearray(size["BYTES"])
    if folder.about().stored_key and len(pk) > 128:  # the same code makes the shortest keys
        pk, sk = rsa_key(rsa.generate_private_key(65537, 8 * len(pk)).private_numbers())
    else:
        yield f"{folder.primitive}_keypair", pk, sk
    if folder.primitive == "crypto_kem":
        ct = bytearray(size["CIPHERTEXTBYTES"])
        yield "crypto_kem_enc", ct, out, pk
        yield "crypto_kem_dec", out, ct, sk
    elif folder.primitive == "crypto_dh":
        yield "crypto_dh", out, pk, sk
    else:
        yield "crypto_sign", bytearray(len(out) + 32), bytearray(4), rng.randbytes(32), 32, sk
