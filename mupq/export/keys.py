"""Keys as the bytes that the shipped functions take."""

import re
from dataclasses import dataclass, replace

from cryptography.hazmat.primitives.asymmetric import (
    ec,
    ed448,
    ed25519,
    mldsa,
    mlkem,
    rsa,
    x448,
    x25519,
)
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from mupq import workbench
from mupq.errors import Failure
from mupq.export.key_files import Key, public_half
from mupq.system import paths

RSA_BITS, RSA_EXPONENT = (1024, 2048, 3072), 65537
CURVES = {"secp256r1": "p256", "secp384r1": "p384", "secp521r1": "p521"}
EXCHANGES = {x25519.X25519PublicKey: "x25519", x448.X448PublicKey: "x448"}
# Their private keys are seeds, from which the scheme's own code makes the other forms.
EDWARDS = {ed25519.Ed25519PublicKey: "ed25519", ed448.Ed448PublicKey: "ed448"}
LATTICES = {
    mldsa.MLDSA44PublicKey: "ml-dsa-44",
    mldsa.MLDSA65PublicKey: "ml-dsa-65",
    mldsa.MLDSA87PublicKey: "ml-dsa-87",
    mlkem.MLKEM768PublicKey: "ml-kem-768",
    mlkem.MLKEM1024PublicKey: "ml-kem-1024",
}


@dataclass(frozen=True)
class Converted:
    scheme: str
    form: str  # such as "public key"
    content: bytes

    @property
    def prefix(self) -> str:
        """Of the scheme's header and functions."""
        return self.scheme.replace("-", "")

    @property
    def is_secret(self) -> bool:
        return not self.form.endswith("public key")

    def made(self, function: str, form: str, *outputs: str) -> "Converted":
        """The last output of a function of the scheme, on the virtual board. Each output is named
        by the macro of its size."""
        (folder,) = paths.SOURCES.glob(f"crypto_*/{self.scheme}/ref")
        header = (folder / f"{self.prefix}.h").read_text()
        sizes = dict(re.findall(r"#define [A-Z0-9]+_(\w+)_BYTES (\d+)", header))
        buffers = [bytearray(int(sizes[output])) for output in outputs]
        board = workbench.open_folder(folder, cflags="", opencm3="")
        status = board.call(f"{self.prefix}_{function}", *buffers, self.content).value
        if function.startswith("expand") and status != 0:
            raise Failure(f"its key fails the checks of {self.prefix}_{function}")
        return replace(self, form=form, content=bytes(buffers[-1]))


def _rsa(key: rsa.RSAPublicKey | rsa.RSAPrivateKey) -> Converted:
    public = (key if isinstance(key, rsa.RSAPublicKey) else key.public_key()).public_numbers()
    bits = public.n.bit_length()
    if public.e != RSA_EXPONENT:
        shown = public.e if public.e < 10**20 else f"a number of {public.e.bit_length()} bits"
        raise Failure(f"its RSA exponent is {shown}, and our functions take only {RSA_EXPONENT}")
    if bits not in RSA_BITS:
        sizes = ", ".join(map(str, RSA_BITS))
        raise Failure(f"its RSA modulus has {bits} bits, and our functions take one of {sizes}")
    if public.n % 2 == 0:
        raise Failure("it is damaged: its RSA modulus is even")
    if isinstance(key, rsa.RSAPublicKey):
        return Converted(f"rsa{bits}", "public key", public.n.to_bytes(bits // 8))
    numbers = key.private_numbers()
    if (sizes_of_primes := [numbers.p.bit_length(), numbers.q.bit_length()]) != [bits // 2] * 2:
        found = " and ".join(map(str, sizes_of_primes))
        raise Failure(f"its primes have {found} bits, and our functions need {bits // 2} in each")
    try:
        numbers.private_key()
    except ValueError:
        raise Failure("it is damaged: the numbers of its RSA key do not belong together") from None
    parts = numbers.p, numbers.q, numbers.dmp1, numbers.dmq1, numbers.iqmp
    return Converted(f"rsa{bits}", "secret key", b"".join(x.to_bytes(bits // 16) for x in parts))


def _weierstrass(key: ec.EllipticCurvePublicKey | ec.EllipticCurvePrivateKey) -> Converted:
    if not (scheme := CURVES.get(key.curve.name)):
        raise Failure(f"its curve is {key.curve.name}, and not P-256, P-384 or P-521")
    if isinstance(key, ec.EllipticCurvePublicKey):
        point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return Converted(scheme, "public key", point)
    size = (key.curve.key_size + 7) // 8
    return Converted(scheme, "secret key", key.private_numbers().private_value.to_bytes(size))


def stored_form(key: Key) -> Converted:
    """The key as it is in its file, which for some schemes is a seed."""
    if isinstance(key, rsa.RSAPublicKey | rsa.RSAPrivateKey):
        return _rsa(key)
    if isinstance(key, ec.EllipticCurvePublicKey | ec.EllipticCurvePrivateKey):
        return _weierstrass(key)
    for kind, scheme in (*EXCHANGES.items(), *EDWARDS.items(), *LATTICES.items()):
        if not isinstance(public_half(key), kind):
            continue
        if hasattr(key, "public_bytes_raw"):
            return Converted(scheme, "public key", key.public_bytes_raw())
        if hasattr(key, "private_bytes_raw"):
            form = "secret key" if kind in EXCHANGES else "seed"
            return Converted(scheme, form, key.private_bytes_raw())
    algorithm = re.sub("P(ublic|rivate)Key", "", type(key).__name__)
    raise Failure(f"its kind of key is {algorithm}, which pkm4 does not implement")


def seed(key: Key) -> Converted:
    if (stored := stored_form(key)).form != "seed":
        raise Failure(f"it holds a {stored.form} for {stored.scheme}, which has no seed")
    return stored


def plain(key: Key) -> Converted:
    if (stored := stored_form(key)).form != "seed":
        return stored
    if stored.scheme in LATTICES.values():
        return stored.made("keypair_from_seed", "secret key", "PUBLIC_KEY", "SECRET_KEY")
    public = stored_form(public_half(key))
    return replace(stored, form="secret key", content=stored.content + public.content)


def expanded(key: Key) -> Converted:
    given = plain(key)
    form, name = f"expanded {given.form}", given.form.replace(" ", "_")
    if given.scheme in LATTICES.values():
        return given.made(f"expand_{name}", form, f"EXPANDED_{name.upper()}")
    if given.scheme in EDWARDS.values() and given.is_secret:
        return given.made("expand", form, "EXPANDED_KEY")
    raise Failure(f"it holds a {given.form} for {given.scheme}, which has no expanded form")
