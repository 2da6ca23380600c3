"""RSA's arithmetic, its primitives and key generation."""

import hashlib
import itertools
import random
import re
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from rsa_support import FOLDERS, OAEP, E, Rsa, primes_of, private_numbers
from scheme_support import flash, rsa_key, words
from support import ROOT, library, vectors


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
@pytest.mark.parametrize("step", ["half", "whole"])
def test_the_largest_f_that_a_caller_makes_keeps_the_top_carry(bits, kind, step):
    """It comes from a modulus of all ones, but for a lowest word of one."""
    folder, n = Rsa(bits, kind), bits // (64 if step == "half" else 32)
    m, top = 2 ** (32 * n) - 2**32 + 1, 2 ** (32 * n + 32) - 1
    f = (m * (2**32 - 1) + 1) >> 32
    assert 0 <= (2**32 - 1 << 32 * n - 32) - f < 2**32
    for x, y, squarings in itertools.product((top, top - 1, top - 2**32), (top, top - 1), (0, 1)):
        out = bytearray(packed(x, n + 1))
        folder.call(f"{step}_step", out, packed(y, n + 1), packed(f, n), squarings)
        due = x ** (squarings + 1) * y * pow(2, -32 * (n + 2) * (squarings + 1), m)
        assert int.from_bytes(out, "little") % m == due % m
    for x in m - 1, m - 2, m >> 1:
        if step == "whole":
            assert folder.primitive("public", x, m.to_bytes(folder.size)) == pow(x, E, m)
        else:
            sk = b"".join(part.to_bytes(4 * n) for part in (m, m, m - 2, m - 2, 1))
            assert folder.unchecked(x, sk) == pow(x, m - 2, m)


@FOLDERS
def test_rows_and_the_look_up(bits, kind):
    folder, rng = Rsa(bits, kind), random.Random(bits)
    for _ in range(200):
        r, b, (f, g, c) = extreme(rng, 8), extreme(rng, 8), (extreme(rng, 1) for _ in "fgc")
        top = folder.call("combine", out := bytearray(packed(r, 8)), f, packed(b, 8), g, 8, c)
        assert out + packed(top % 2**32, 1) == packed((f * r + g * b + c) % 2**288, 9)
        a, count = extreme(rng, 4), rng.choice([4, 8])
        folder.call(
            "add_product", out := bytearray(packed(r, 8)), packed(a, 4), packed(b, 8), count
        )
        assert out == packed((r + a * b) % 2**256, 8)[: 4 * count] + packed(r, 8)[4 * count :]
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


@pytest.mark.slow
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


def test_key_generation_is_quick_and_skips_no_prime():
    """A new board has the same random bytes each time. With a whole power for each candidate that
    has no factor below 2048, they gave this key in 559 M cycles."""
    board, pk, sk = (
        library.__wrapped__("crypto_kem/rsa2048-oaep/m4"),
        bytearray(256),
        bytearray(640),
    )
    outcome = board.call("rsa2048_key_pair", pk, sk)
    assert hashlib.sha256(pk + sk).hexdigest().startswith("508c7f301d93")
    assert outcome.cycles <= 340_000_000 and not any(outcome.residue[:-160])


# Thousands of cycles at 24 and at 168 MHz, for the public operation and for decapsulation; flash.
LIMITS = {
    (2048, "m4"): ({24: (230, 8_750), 168: (325, 11_200)}, 31_000),
    (3072, "m4"): ({24: (485, 27_400), 168: (700, 35_500)}, 39_000),
    (2048, "m4small"): ({24: (235, 10_150), 168: (330, 11_400)}, 13_500),
    (3072, "m4small"): ({24: (490, 29_700), 168: (700, 43_000)}, 15_500),
}


@pytest.mark.slow
@pytest.mark.parametrize(("bits", "kind"), LIMITS)
def test_limits(bits, kind):
    cycles, most_flash = LIMITS[bits, kind]
    for clock, (public, private) in cycles.items():
        kem = Rsa(bits, kind, clock_mhz=clock)
        kem.primitive("public", 2, kem.pk)
        assert kem.outcome.cycles <= 1000 * public
        kem.result("decapsulate", 32, bytes(kem.size), kem.sk)
        assert kem.outcome.cycles <= 1000 * private
    signer = Rsa(bits, kind, "pss")
    signer.result("sign", signer.size, b"m", 1, signer.sk)
    assert max(kem.outcome.stack, signer.outcome.stack) <= 10240
    assert max(flash(kem.path), flash(signer.path)) <= most_flash


@pytest.mark.parametrize("kind", ["m4", "m4small"])
def test_a_program_that_only_verifies_links_only_that(kind, tmp_path):
    """It is given neither SHA-256 nor randombytes."""
    command = [
        "arm-none-eabi-gcc",
        "-mcpu=cortex-m4",
        "-O1",
        "-ffunction-sections",
        "-nostartfiles",
    ]
    command += [*(ROOT / f"crypto_sign/rsa2048-pss/{kind}").glob("*.[cS]"), f"-I{ROOT}/common"]
    command += ["-Wl,--gc-sections,-e,rsa2048_verify_pkcs1_digest", "-o", tmp_path / "program"]
    subprocess.run(command, check=True)
    listing = subprocess.check_output(["arm-none-eabi-nm", tmp_path / "program"], text=True)
    names = set(re.findall(r"rsa2048_(\w+)", listing))
    assert "whole_step" in names
    assert not names & {"half_step", "look_up", "power", "apply_private", "key_pair", "mask"}
