#!/usr/bin/env python3
"""Makes an ML-DSA-65 key, and adds its signature to an image that imgtool has signed."""

import argparse
import hashlib
import os
import struct
from pathlib import Path

from cryptography.hazmat.primitives import serialization as forms
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA65PrivateKey

IMAGE_MAGIC, RECORDS_MAGIC, ML_DSA_RECORD = 0x96F3B83D, 0x6907, 0xA0


def keygen(file: Path) -> None:
    key = MLDSA65PrivateKey.generate()
    pem = key.private_bytes(forms.Encoding.PEM, forms.PrivateFormat.PKCS8, forms.NoEncryption())
    with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as stream:
        stream.write(pem)


def signed(image: bytes, pem: bytes) -> bytes:
    key = forms.load_pem_private_key(pem, None)
    if not isinstance(key, MLDSA65PrivateKey):
        raise ValueError("the key is not an ML-DSA-65 key")
    magic, _, *sizes = struct.unpack_from("<IIHHI", image)
    if magic != IMAGE_MAGIC:
        raise ValueError("the image has no MCUboot header; sign it with imgtool first")
    hashed, records = image[: sum(sizes)], image[sum(sizes) :]
    if not records.startswith(struct.pack("<HH", RECORDS_MAGIC, len(records) % 2**16)):
        raise ValueError("the image does not end with its records; it is cut short or padded")
    signature = key.sign(hashlib.sha256(hashed).digest())
    records = records[4:] + struct.pack("<HH", ML_DSA_RECORD, len(signature)) + signature
    return hashed + struct.pack("<HH", RECORDS_MAGIC, 4 + len(records)) + records


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("keygen").add_argument("key", type=Path)
    sign = commands.add_parser("sign")
    for name in ("key", "image", "output"):
        sign.add_argument(name, type=Path)
    options = parser.parse_args()
    try:
        if options.command == "keygen":
            keygen(options.key)
        else:
            options.output.write_bytes(signed(options.image.read_bytes(), options.key.read_bytes()))
    except (OSError, TypeError, ValueError, struct.error) as error:
        parser.exit(1, f"error: {error}\n")


if __name__ == "__main__":
    main()
