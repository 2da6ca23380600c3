"""RSA's arithmetic, its primitives and key generation."""

import random
import re

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from rsa_support import FOLDERS, OAEP, E, Rsa, primes_of, private_numbers
from scheme_support import flash, rsa_key, words
from support import vectors


def packed(number, count):
    return number.to_bytes(4 * count, "little")


def extreme(rng, count):
    return rng.choice([0, 1, 2 ** (32 * count) - 1, words(rng, count), words(rng, count)])


def modulus(rng, count):
    return extreme(rng, count) | 1 | 1 << 32 * count - 1


@FOLDERS
@pytest.mark.parametrize("step", ["half", "whole"])
def test_montgomery_steps_at_their_bounds(bits, kind, step):
    folder, rng, n = Rsa(bits, kind), random.Random(bits), bits // (64 if step == "half" else 32)
    for turn in range(150):
        m, x, y = modulus(rng, n), extreme(rng, n + 1), extreme(rng, n + 1)
        f, shrink = (m * pow(-m, -1, 2**32) + 1) >> 32, pow(2, -32 * (n + 2), m)
        folder.call(
            f"{step}_step",
            out := bytearray(packed(x, n + 1)),
            packed(y, n + 1),
            packed(f, n),
            turn % 3,
        )
        for _ in range(turn % 3):
            x = x * x * shrink
        assert int.from_bytes(out, "little") % m == x * y * shrink % m


@FOLDERS
def test_rows_and_the_look_up(bits, kind):
    folder, rng = Rsa(bits, kind), random.Random(bits)
    for _ in range(200):
        r, b, (f, g, c) = extreme(rng, 8), extreme(rng, 8), (extreme(rng, 1) for _ in "fgc")
        top = folder.call("combine", out := bytearray(packed(r, 8)), f, packed(b, 8), g, 8, c)
        assert out + packed(top % 2**32, 1) == packed((f * r + g * b + c) % 2**288, 9)
    entries = [rng.randbytes(bits // 16 + 4) for _ in range(16)]
    for index, entry in enumerate(entries):
        folder.call("look_up", out := bytearray(len(entry)), b"".join(entries), index)
        assert out == entry


@FOLDERS
def test_the_primitives_with_extreme_moduli(bits, kind):
    """Neither needs a prime, so these reach the ends of the reduction's estimate."""
    folder, rng, half = Rsa(bits, kind), random.Random(bits), bits // 64
    for _ in range(40):
        n = modulus(rng, 2 * half)
        x = rng.choice([n - 1, extreme(rng, 2 * half) % n])
        assert folder.primitive("public", x, n.to_bytes(folder.size)) == pow(x, E, n)
    for _ in range(30 if bits == 1024 else 4):
        p, q, (dp, dq, inverse) = (
            modulus(rng, half),
            modulus(rng, half),
            (extreme(rng, half) for _ in "abc"),
        )
        x = rng.choice([p * q - 1, extreme(rng, 2 * half) % (p * q)])
        sk = b"".join(part.to_bytes(4 * half) for part in (p, q, dp, dq, inverse))
        b = pow(x, dq, q)
        assert folder.unchecked(x, sk) == b + q * ((pow(x, dp, p) - b) * inverse % p)


@FOLDERS
def test_numbers_out_of_range_and_bad_public_keys_are_refused(bits, kind):
    folder = Rsa(bits, kind)
    for x in (folder.n, 2**bits - 1):
        assert (
            folder.primitive("public", x, folder.pk)
            is folder.primitive("private", x, folder.sk)
            is None
        )
    for n in (folder.n - 1, folder.n >> 1 | 1, 0):
        shared, pk = bytearray(32), n.to_bytes(folder.size)
        assert folder.result("encapsulate", folder.size, shared, pk) is None and not any(shared)


def nist_cases(name):
    for case in vectors(f"classical/{name}").read_text().split("COUNT")[1:]:
        yield {
            key: int(digits, 16)
            for key, digits in re.findall(r"(?m)^(\w+) = +([0-9a-f]+)\s*$", case)
        }


def test_nists_signature_primitive():
    folder, cases = Rsa(2048), list(nist_cases("RSASP1.fax"))
    assert len(cases) == 30
    for case in cases:
        pk, sk = rsa_key(private_numbers(case["p"], case["q"], case["e"]))
        assert folder.unchecked(case["EM"], sk) == case.get("S")
        assert "S" not in case or folder.primitive("public", case["S"], pk) == case["EM"]


def test_nists_decryption_primitive():
    cases = list(nist_cases("RSADPComponent800_56B.txt"))
    assert len(cases) == 60 and sum("k" not in case for case in cases) == 20
    folders = {bits: Rsa(bits) for bits in (1024, 2048)}
    for case in cases:
        p, q = rsa.rsa_recover_prime_factors(case["n"], case["e"], case["d"])
        _, sk = rsa_key(private_numbers(p, q, case["e"]))
        assert folders[case["n"].bit_length()].unchecked(case["c"], sk) == case.get("k")


def damaged(sk):
    """A bit flipped in each part, the primes exchanged, and erased and zeroed flash."""
    size = len(sk) // 5
    for part in range(5):
        yield (int.from_bytes(sk) ^ 4 << 8 * (size * part + 50)).to_bytes(len(sk))
    yield sk[size : 2 * size] + sk[:size] + sk[2 * size :]
    yield from (b"\xff" * len(sk), bytes(len(sk)))


def test_a_faulty_signature_is_not_given_out():
    folder = Rsa(2048, scheme="pss")
    for sk in damaged(folder.sk):
        assert folder.result("sign", 256, b"m", 1, sk) is None


@pytest.mark.parametrize(("bits", "kind"), [(2048, "m4"), (1024, "ref")])
def test_a_damaged_key_gives_no_private_result(bits, kind):
    folder = Rsa(bits, kind)
    ciphertext = folder.theirs.public_key().encrypt(bytes(32), OAEP)
    in_place = bytearray(ciphertext)
    assert folder.call("private", in_place, in_place, folder.sk) == 0
    assert in_place == folder.signed(ciphertext)
    for sk in damaged(folder.sk):
        assert folder.primitive("private", int.from_bytes(ciphertext) >> 8, sk) is None
        assert folder.result("decapsulate", 32, ciphertext, sk) is None


@pytest.mark.parametrize("bits", [1, 8, 40])
def test_a_short_prime_gives_the_right_result_or_none(bits):
    folder, x = Rsa(1024), 3**500
    p, q = primes_of(folder.sk)[0], 2 ** (512 - bits) - 1
    while pow(3, q - 1, q) != 1:
        q -= 2
    for first, second in ((p, q), (q, p)):
        key = private_numbers(first, second)
        sk = b"".join(part.to_bytes(64) for part in (key.p, key.q, key.dmp1, key.dmq1, key.iqmp))
        assert folder.primitive("private", pow(x, E, p * q), sk) in (x, None)


@pytest.mark.parametrize("bits", [1024, 2048, pytest.param(3072, marks=pytest.mark.full)])
def test_a_new_key_meets_fips_186_5(bits):
    folder = Rsa(bits)
    pk, sk = bytearray(bits // 8), bytearray(5 * bits // 16)
    assert folder.call("key_pair", pk, sk, misalign=1) == 0
    p, q = primes_of(sk)
    numbers = private_numbers(p, q)
    numbers.private_key()  # which tests both for primality
    assert rsa_key(numbers) == (pk, sk) and folder.outcome.stack <= 10240
    assert min(p, q) ** 2 > 2 ** (bits - 1) and abs(p - q) > 2 ** (bits // 2 - 100)
    assert numbers.d > 2 ** (bits // 2)


@pytest.mark.parametrize(("bits", "cycles"), [(2048, 9_000_000), (3072, 28_000_000)])
def test_limits(bits, cycles):
    kem, signer = Rsa(bits), Rsa(bits, scheme="pss")
    kem.result("decapsulate", 32, bytes(kem.size), kem.sk)
    signer.result("sign", signer.size, b"m", 1, signer.sk)
    assert kem.outcome.cycles <= cycles and max(kem.outcome.stack, signer.outcome.stack) <= 10240
    assert max(flash(kem.path), flash(signer.path)) <= 48 * 1024
