"""The ways in which FIPS 204 makes what is signed, mu, from a message. A folder that takes mu can
be checked on all of them."""

import hashlib
from collections.abc import Mapping

# By ACVP's names: hashlib's, the last byte of the object identifier, and a SHAKE's length.
HASHES = {
    "SHA2-256": ("sha256", 1, 0),
    "SHA2-384": ("sha384", 2, 0),
    "SHA2-512": ("sha512", 3, 0),
    "SHA2-224": ("sha224", 4, 0),
    "SHA2-512/224": ("sha512_224", 5, 0),
    "SHA2-512/256": ("sha512_256", 6, 0),
    "SHA3-224": ("sha3_224", 7, 0),
    "SHA3-256": ("sha3_256", 8, 0),
    "SHA3-384": ("sha3_384", 9, 0),
    "SHA3-512": ("sha3_512", 10, 0),
    "SHAKE-128": ("shake_128", 11, 32),
    "SHAKE-256": ("shake_256", 12, 64),
}
PURE, INTERNAL, EXTERNAL_MU = "pure", "internal", "mu"  # the other interfaces are the hashes' names
NIST_HASHES = bytes.fromhex("06096086480165030402")  # the start of an object identifier, in DER
LONGEST_CONTEXT = 255
NO_COINS = bytes(32)  # deterministic signing

# By a signature's length: where z starts, the bits of its coefficients, and its polynomials.
RESPONSES = {2420: (32, 18, 4), 3309: (48, 20, 5), 4627: (64, 20, 7)}
MOST_ATTEMPTS, MOST_DISTANCE = 256, 196

Values = Mapping[str, bytes]


def _shake(data: bytes, size: int = 64) -> bytes:
    return hashlib.shake_256(data).digest(size)


def _formatted(interface: str, message: bytes, context: bytes) -> bytes:
    if interface == INTERNAL:
        return message
    if interface == PURE:
        return bytes([0, len(context)]) + context + message
    name, last, size = HASHES[interface]
    digest = hashlib.new(name, message).digest(*([size] if size else []))
    return bytes([1, len(context)]) + context + NIST_HASHES + bytes([last]) + digest


def mu(interface: str, v: Values) -> bytes:
    if interface == EXTERNAL_MU:
        return v["mu"]
    key_hash = v["sk"][64:128] if "sk" in v else _shake(v["pk"])
    return _shake(key_hash + _formatted(interface, v["msg"], v.get("ctx", b"")))


def _is_made_with(interface: str, v: Values) -> bool:
    """The response is a mask, which follows from mu and the coins, plus something small."""
    start, bits, polynomials = RESPONSES[len(v["signature"])]
    seed = _shake(v["sk"][32:64] + v.get("rnd", NO_COINS) + mu(interface, v))

    def first_eight(packed: bytes) -> list[int]:
        return [
            int.from_bytes(packed[:bits], "little") >> bits * k & (1 << bits) - 1 for k in range(8)
        ]

    response = first_eight(v["signature"][start:])
    for attempt in range(MOST_ATTEMPTS):
        mask = first_eight(_shake(seed + (attempt * polynomials).to_bytes(2, "little"), bits))
        if all(abs(z - y) <= MOST_DISTANCE for z, y in zip(response, mask, strict=True)):
            return True
    return False


def interface_of(v: Values) -> str | None:
    """For a file that does not say. It runs no folder, so a wrong one cannot choose its test."""
    if len(v["signature"]) not in RESPONSES:
        return None
    return next((one for one in (PURE, INTERNAL, *HASHES) if _is_made_with(one, v)), None)
