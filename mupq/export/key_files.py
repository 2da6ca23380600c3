"""Finds the one key in a PEM or DER file. The `cryptography` package parses it."""

import base64
import contextlib
import functools
from collections.abc import Callable, Iterator

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat import asn1
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes, PublicKeyTypes

from mupq.errors import Failure
from mupq.system import paths

Key = PrivateKeyTypes | PublicKeyTypes
Password = Callable[[], bytes]  # asked for only if a key is encrypted
BEGIN = "-----BEGIN "
MALFORMED = ValueError, x509.InvalidVersion


@asn1.sequence
class _Algorithm:
    name: x509.ObjectIdentifier


@asn1.sequence
class _Pkcs8:
    version: int
    algorithm: _Algorithm
    key: bytes


@asn1.sequence
class _SeedAndKey:
    seed: bytes
    key: bytes


def _as_seed_alone(der: bytes) -> bytes:
    """OpenSSL stores an ML-DSA or ML-KEM key beside its seed, and `cryptography` takes only the
    seed, under the tag [0]. Any other key is left as it is."""
    with contextlib.suppress(ValueError):
        info = asn1.decode_der(_Pkcs8, der)
        seed = asn1.decode_der(_SeedAndKey, info.key).seed
        key = bytes([0x80, len(seed)]) + seed
        return asn1.encode_der(_Pkcs8(version=info.version, algorithm=info.algorithm, key=key))
    return der


def public_half(key: Key) -> PublicKeyTypes:
    return key.public_key() if hasattr(key, "public_key") else key


def _private(load: Callable[..., PrivateKeyTypes], data: bytes, password: Password) -> Key:
    """An RSA key is validated later, once its size shows that this will be quick."""
    load = functools.partial(load, data, unsafe_skip_rsa_key_validation=True)
    try:
        return load(None)
    except TypeError:
        given = password()
    try:
        return load(given)
    except (TypeError, ValueError):
        raise Failure("the password does not decrypt it") from None


def _from_der(data: bytes, password: Password) -> Key:
    loaders: tuple[Callable[[], Key], ...] = (
        lambda: serialization.load_der_public_key(data),
        lambda: x509.load_der_x509_certificate(data).public_key(),
        lambda: x509.load_der_x509_csr(data).public_key(),
        lambda: _private(serialization.load_der_private_key, _as_seed_alone(data), password),
    )
    for load in loaders:
        with contextlib.suppress(*MALFORMED):
            return load()
    raise Failure("it is not a key or a certificate in PEM or DER, or it is damaged")


def _from_pem(text: str, password: Password) -> Iterator[Key]:
    for block in text.split(BEGIN)[1:]:
        label = block.partition("-----")[0][:40]
        data = "\n".join(map(str.strip, (BEGIN + block).splitlines())).encode()
        try:
            if label == "PRIVATE KEY":
                der = _as_seed_alone(base64.b64decode("".join(block.split("-----")[1:2])))
                yield _private(serialization.load_der_private_key, der, password)
            elif label.endswith("PRIVATE KEY") and not label.startswith("OPENSSH"):
                yield _private(serialization.load_pem_private_key, data, password)
            elif label.endswith("PUBLIC KEY"):
                yield serialization.load_pem_public_key(data)
            elif label.endswith("CERTIFICATE"):
                yield x509.load_pem_x509_certificate(data).public_key()
            elif label.endswith("CERTIFICATE REQUEST"):
                yield x509.load_pem_x509_csr(data).public_key()
            elif not label.endswith("PARAMETERS"):
                raise Failure(f"its {label!r} is not a key or a certificate in OpenSSL's form")
        except MALFORMED as error:
            raise Failure(f"its {label!r} is damaged, or in a form not known: {error}") from None


def read(content: bytes, password: Password) -> Key:
    """A private key may be accompanied by its own certificate or public key."""
    text = paths.text_of(content)
    try:
        keys = list(_from_pem(text, password)) if BEGIN in text else [_from_der(content, password)]
    except UnsupportedAlgorithm as error:
        raise Failure(f"its kind of key cannot be read: {error}") from None
    if not keys:
        raise Failure("it holds only parameters, and no key")
    if any(public_half(key) != public_half(keys[0]) for key in keys):
        raise Failure(
            f"it holds {len(keys)} keys or certificates, and not all are of one key; "
            "put the one that you mean in a file of its own"
        )
    return next((key for key in keys if public_half(key) is not key), keys[0])
