"""RFC 7748 and RFC 8032 in Python integers, sharing nothing with the generator."""

import hashlib

P = 2**448 - 2**224 - 1
L = 2**446 - 0x8335DC163BB124B65129C96FDE933D8D723A70AADC873D6D54A7BB0D
D = -39081
NEUTRAL = (0, 1)
LOW_ORDER = [NEUTRAL, (0, P - 1), (1, 0), (P - 1, 0)]


def number(data):
    return int.from_bytes(data, "little")


def encoded(value, size=56):
    return value.to_bytes(size, "little")


def x448(scalar, u):
    k, x1 = number(scalar) & ~3 | 1 << 447, number(u)
    low, high = (1, 0), (x1, 1)
    for bit in f"{k:b}":
        (x2, z2), (x3, z3) = (high, low) if bit == "1" else (low, high)
        total = (x2 * x3 - z2 * z3) ** 2 % P, x1 * (x2 * z3 - z2 * x3) ** 2 % P
        square = x2 * x2 + 156326 * x2 * z2 + z2 * z2
        twice = (x2 * x2 - z2 * z2) ** 2 % P, 4 * x2 * z2 * square % P
        low, high = (total, twice) if bit == "1" else (twice, total)
    return encoded(low[0] * pow(low[1], P - 2, P) % P)


def _add(first, second):
    (x1, y1, z1), (x2, y2, z2) = first, second
    z, t = z1 * z2 % P, D * (x1 * x2 % P) * (y1 * y2 % P) % P
    f, g = (z * z - t) % P, (z * z + t) % P
    return z * f * (x1 * y2 + y1 * x2) % P, z * g * (y1 * y2 - x1 * x2) % P, f * g % P


def affine(x, y, z):
    inverse = pow(z, -1, P)
    return x * inverse % P, y * inverse % P


def add(first, second):
    return affine(*_add((*first, 1), (*second, 1)))


def times(scalar, point):
    result = (0, 1, 1)
    for bit in f"{scalar:b}":
        result = _add(result, result)
        result = _add(result, (*point, 1)) if bit == "1" else result
    return affine(*result)


def encode_point(point):
    return encoded(point[1] | (point[0] & 1) << 455, 57)


def decode_point(data):
    y, odd = number(data) % 2**455, data[56] >> 7
    square = (y * y - 1) * pow(D * y * y - 1, -1, P) % P
    x = pow(square, (P + 1) // 4, P)
    if y >= P or x * x % P != square or (odd and not x):
        return None
    return x if x % 2 == odd else P - x, y


BASE = decode_point(
    bytes.fromhex(
        "14fa30f25b790898adc8d74e2c13bdfdc4397ce61cffd33ad7c2a0051e9c7887"
        "4098a36c7373ea4b62c7c9563720768824bcb66e71463f6900"
    )
)


def prehash(message):
    return hashlib.shake_256(message).digest(64)


def challenge(context, *parts, ph=False):
    prefix = b"SigEd448" + bytes([ph, len(context)]) + context
    return number(hashlib.shake_256(prefix + b"".join(parts)).digest(114)) % L


def expand(seed):
    """The secret scalar and the prefix."""
    digest = hashlib.shake_256(seed).digest(114)
    return number(digest[:56]) & ~3 | 1 << 447, digest[57:]


def sign(seed, message, context=b"", ph=False):
    (s, prefix), message = expand(seed), prehash(message) if ph else message
    r = challenge(context, prefix, message, ph=ph)
    a, big_r = (encode_point(times(k, BASE)) for k in (s, r))
    return big_r + encoded((r + challenge(context, big_r, a, message, ph=ph) * s) % L, 57)


def verify(signature, message, key, context=b"", ph=False):
    r, a, s = decode_point(signature[:57]), decode_point(key), number(signature[57:])
    if not r or not a or s >= L:
        return False
    k = challenge(context, signature[:57], key, prehash(message) if ph else message, ph=ph)
    return times(4 * s, BASE) == times(4, add(r, times(k, a)))
