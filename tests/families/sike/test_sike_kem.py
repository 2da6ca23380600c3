"""The m4 folders as a whole: their limits, rejection, hostile bytes, and what they leave behind."""

import functools
import hashlib
import random
from types import SimpleNamespace

import pytest
from sike_numbers import SETS, m4
from support import ROOT, library

from asmgen.sike import parameters
from mupq.build import Builder, Config
from mupq.catalog import Folder

# Millions of cycles for the three operations, bytes of stack, and millions of cycles for
# encapsulation and decapsulation together at 168 MHz.
LIMITS = {
    "p434": ((17.5, 33.8, 35.6), 5860, 86),
    "p503": ((26.0, 50.3, 53.0), 6870, 128),
    "p610": ((46.9, 91.4, 95.7), 8410, 234),
    "p751": ((84.9, 161.9, 171.4), 10360, 423),
}
# Of m4small: millions of cycles for those two together at each clock, and bytes of flash.
SMALL_LIMITS = {
    "p434": ({24: 101, 168: 111}, 13_500),
    "p503": ({24: 146, 168: 160}, 14_500),
    "p610": ({24: 241, 168: 265}, 16_500),
    "p751": ({24: 418, 168: 460}, 18_500),
}

# Of the first known answer: z, k and m; its secret; and the secrets that come from its ciphertext
# with byte 5 changed, with the last byte changed, and with every byte zero.
FIRST_RECORDS = {
    "p434": (
        "7C9935A0B07694AA0C6D10E4DB6B1ADD",
        0x15EEFFE15B3F4EE237BAC5B4D601939D5AC2C7C5EB54C6514222891,
        "CF9297D43C3E763A1B96D658428EC356",
        "35F7F8FF388714DEDC41F139078CEDC9",
        "FCAF39F759815BD332F98FC1B03C83C1",
        "B10A08634E42A6CC3D01F946353E8D11",
        "534B996A15BE2AE9028631EC8C999B0E",
    ),
    "p610": (
        "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB14803",
        0x218589720AAB8FFB2B878B9EFA90DC137D406760550E21F856B9593BE000081451D479ED2686,
        "6255563BA961772146CA0867678D56787CAD77AB4FC8FCFE",
        "0A5CFC45865775D0CC10F89EFAD9FFD33A6C8A7AB868309D",
        "4C4B967126CDA592775920F3B7D8FF62B7A58355BEC0051E",
        "7F020E31A2DBCF8FDF58ECFFD67D0761A92029DF8C004DD5",
        "8864FEC46F895D87621E24D4DE2EFB1F105E449FF912A38F",
    ),
}


def shake(data, size):
    return hashlib.shake_256(data).digest(size)


def sizes(name):
    each = parameters.SETS[name]
    pk, ss, scalar = 6 * each.fp_bytes, each.message_bytes, -(-each.scalar3_bits // 8)
    return SimpleNamespace(pk=pk, ss=ss, scalar=scalar, ct=pk + ss, sk=ss + scalar + pk)


def decapsulate(name, board, ct, sk, **options):
    ss = bytearray(sizes(name).ss)
    return ss, board.call("crypto_kem_dec", ss, bytes(ct), bytes(sk), 0, **options)


def exchange(name, board, misalign=0):
    """Unused argument registers are zero, as a function may push them to align the stack."""
    size = sizes(name)
    pk, sk, ct, ss = map(bytearray, (size.pk, size.sk, size.ct, size.ss))
    keypair = board.call("crypto_kem_keypair", pk, sk, 0, 0, misalign=misalign)
    encaps = board.call("crypto_kem_enc", ct, ss, bytes(pk), 0, misalign=misalign)
    received, decaps = decapsulate(name, board, ct, sk, misalign=misalign)
    assert received == ss
    return SimpleNamespace(sk=sk, ct=ct, outcomes=(keypair, encaps, decaps))


@functools.cache
def usual(name):
    return exchange(name, m4(name))


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_cycles_and_stack(name):
    millions, stack, _ = LIMITS[name]
    for outcome, most in zip(usual(name).outcomes, millions, strict=True):
        assert outcome.cycles <= most * 10**6
        assert outcome.stack <= stack


@pytest.mark.slow
@pytest.mark.parametrize("name", SETS)
def test_flash_and_static_ram(name):
    for kind, most in ("m4", 64 * 1024), ("m4small", SMALL_LIMITS[name][1]):
        size = Builder(Config()).size(Folder(ROOT / f"crypto_kem/sike{name}/{kind}"))
        assert size.text <= most and size.data == size.bss == 0


def only_p434_by_default():
    return [pytest.param(s, marks=() if s == "p434" else pytest.mark.full) for s in SETS]


@pytest.mark.parametrize("name", only_p434_by_default())
def test_cycles_at_168_mhz(name):
    _, encaps, decaps = exchange(name, m4(name, clock_mhz=168)).outcomes
    assert encaps.cycles + decaps.cycles < LIMITS[name][2] * 10**6


@pytest.mark.parametrize("name", only_p434_by_default())
def test_cycles_of_the_small_folder(name):
    for clock, millions in SMALL_LIMITS[name][0].items():
        _, encaps, decaps = exchange(
            name, library(f"crypto_kem/sike{name}/m4small", clock)
        ).outcomes
        assert encaps.cycles + decaps.cycles <= millions * 10**6


@pytest.mark.parametrize("name", FIRST_RECORDS)
def test_altered_ciphertexts(name):
    z, k, m, *secrets = (v if isinstance(v, int) else bytes.fromhex(v) for v in FIRST_RECORDS[name])
    board, size = m4(name), sizes(name)
    k, pk, head = k.to_bytes(size.scalar, "little"), bytearray(size.pk), bytearray(size.pk)
    j = bytearray(size.pk // 3)
    board.call("sike_sidh_key3", pk, k)
    r = shake(m + pk, 48)
    board.call("sike_sidh_key2", head, r)
    board.call("sike_sidh_shared2", j, pk, r)
    ct = head + bytes(a ^ b for a, b in zip(m, shake(j, size.ss), strict=True))
    early, late = bytearray(ct), bytearray(ct)
    early[5] ^= 1
    late[-1] ^= 1
    for case, due in zip((ct, early, late, bytes(size.ct)), secrets, strict=True):
        assert decapsulate(name, board, case, z + k + pk)[0] == due


def test_a_coordinate_of_p_or_more_is_reduced_in_a_key_and_rejected_in_a_ciphertext():
    board, size, each = m4("p434"), sizes("p434"), parameters.SETS["p434"]
    sk, ct = usual("p434").sk, usual("p434").ct
    first = int.from_bytes(ct[: each.fp_bytes], "little")
    lifted = (first + 100 * each.p).to_bytes(each.fp_bytes, "little") + ct[each.fp_bytes :]
    invariants = [bytearray(size.pk // 3) for _ in range(2)]
    for j, key in zip(invariants, (ct, lifted), strict=True):
        board.call("sike_sidh_shared3", j, key, sk[size.ss :])
    assert invariants[0] == invariants[1]
    assert decapsulate("p434", board, lifted, sk)[0] == shake(sk[: size.ss] + lifted, size.ss)


@pytest.mark.parametrize("name", only_p434_by_default())
def test_any_bytes_take_the_usual_time(name):
    board, size, rng = m4(name), sizes(name), random.Random(name)
    _, encaps, decaps = usual(name).outcomes
    for fill in (bytes, lambda count: b"\xff" * count, rng.randbytes):
        ct, sk = fill(size.ct), fill(size.sk)
        ss, outcome = decapsulate(name, board, ct, sk)
        assert ss == shake(sk[: size.ss] + ct, size.ss)
        assert outcome.cycles == decaps.cycles
        outcome = board.call("crypto_kem_enc", bytearray(ct), ss, fill(size.pk))
        assert abs(outcome.cycles - encaps.cycles) < 1000  # the wait for random bytes varies


def test_buffers_need_no_alignment():
    exchange("p434", m4("p434"), misalign=1)
