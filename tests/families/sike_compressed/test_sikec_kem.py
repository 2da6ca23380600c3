"""The tuned folders on the virtual board: their limits, rejection, and what they leave behind."""

import functools
from statistics import mean

import pytest
import sikec_checkpoints as due
from sikec_support import (
    SETS,
    altered_ciphertexts,
    board,
    by_default,
    changed,
    first_record,
    flipped,
    path,
    records,
    shake,
    sizes,
)
from support import ROOT

from mupq.build import Builder, Config
from mupq.catalog import Folder

OPERATIONS = ("keypair", "encaps", "decaps")
# Key generation's time varies, so each limit is that of the known answers which are tried below.
MILLIONS = {
    "m4": {
        "p434": (32.9, 55.1, 36.9),
        "p503": (49.7, 81.3, 55.0),
        "p610": (84.5, 144.2, 98.4),
        "p751": (145.9, 255.3, 172.6),
    },
    "m4stack": {"p434": (45.5, 65.3, 36.9)},
}
RAM_KIB = {
    "m4": {"p434": 23, "p503": 29, "p610": 41, "p751": 58},
    "m4stack": {"p434": 12, "p503": 14, "p610": 17, "p751": 20},
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "implementation", "count"),
    [(name, "m4", 1) for name in SETS]
    + [("p434", "m4stack", 1)]
    + [pytest.param(s, "m4", 20, marks=pytest.mark.full) for s in SETS]
    + [pytest.param("p434", "m4stack", 20, marks=pytest.mark.full)],
)
def test_mean_cycles(name, implementation, count):
    known = records(name, count, implementation)
    for operation, most in zip(OPERATIONS, MILLIONS[implementation][name], strict=True):
        assert mean(record.numbers[f"{operation} cycles"] for record in known) <= most * 10**6


@functools.cache
def exchange(name, implementation, misalign=0, **config):
    size, call = sizes(name), board(name, implementation, **config).call
    pk, sk, ct, sent, received = map(bytearray, (size.pk, size.sk, size.ct, size.ss, size.ss))
    outcomes = [
        call("crypto_kem_keypair", pk, sk, misalign=misalign),
        call("crypto_kem_enc", ct, sent, bytes(pk), misalign=misalign),
        call("crypto_kem_dec", received, bytes(ct), bytes(sk), misalign=misalign),
    ]
    assert sent == received
    return outcomes


@pytest.mark.slow
@pytest.mark.parametrize("implementation", RAM_KIB)
@pytest.mark.parametrize("name", SETS)
def test_ram_and_flash(name, implementation):
    size = Builder(Config()).size(Folder(ROOT / path(name, implementation)))
    assert size.linked <= 512 * 1024
    assert size.data == size.bss == 0
    assert "malloc" not in board(name, implementation).image.symbols
    stack = max(outcome.stack for outcome in exchange(name, implementation))
    assert stack <= RAM_KIB[implementation][name] * 1024


def test_buffers_need_no_alignment():
    assert exchange("p434", "m4", misalign=1)


def decapsulate(name, ct, sk):
    ss = bytearray(sizes(name).ss)
    return ss, board(name).call("crypto_kem_dec", ss, ct, sk).cycles


@pytest.mark.slow
@pytest.mark.parametrize("name", by_default("p434", "p610"))
def test_altered_ciphertexts(name):
    record = first_record(name)
    secrets = [decapsulate(name, ct, record.sk)[0] for ct in altered_ciphertexts(name, record.ct)]
    assert [ss.hex().upper() for ss in secrets] == due.ALTERED[name]


def test_large_index():
    ss, _ = decapsulate("p434", bytes.fromhex(due.LARGE_INDEX_CT), first_record("p434").sk)
    assert ss.hex().upper() == due.LARGE_INDEX_SS


@pytest.mark.parametrize("implementation", RAM_KIB)
def test_large_counters(implementation):
    pk, m = map(bytes.fromhex, (due.LARGE_COUNTERS_PK, due.LARGE_COUNTERS_M))
    size, call = sizes("p434"), board("p434", implementation).call
    r = 3 * (int.from_bytes(shake(m + pk, size.n3), "little") % 2**215)
    key, j = bytearray(size.ct - size.ss), bytearray(size.element)
    call("sikec_compress3", key, r.to_bytes(size.n3, "little"))
    call("sikec_shared3", j, pk, r.to_bytes(size.n3, "little"))
    masked = bytes(a ^ b for a, b in zip(m, shake(j, size.ss), strict=True))
    assert (key + masked).hex().upper() == due.LARGE_COUNTERS_CT


@pytest.mark.slow
def test_bits_that_mean_nothing_are_accepted_and_change_the_secret():
    name = "p503"  # its scalars leave bits over
    record, size, each = first_record(name), sizes(name), SETS[name]
    at_a = 4 * size.n2
    real = int.from_bytes(record.ct[at_a : at_a + each.fp_bytes], "little")
    for ct in (
        flipped(record.ct, size.n2 - 1, 0x80),
        flipped(record.ct, at_a + size.element, 0xFE),
        changed(record.ct, at_a, (real + each.p).to_bytes(each.fp_bytes, "little")),
    ):
        assert decapsulate(name, ct, record.sk)[0] == shake(first_message(name) + ct, size.ss)


@functools.cache
def first_message(name):
    record, size = first_record(name), sizes(name)
    j, claim = bytearray(size.element), bytearray(1024)
    board(name).call("sikec_shared2", j, claim, record.ct, record.sk[size.ss :])
    m = bytes(a ^ b for a, b in zip(record.ct[-size.ss :], shake(j, size.ss), strict=True))
    assert shake(m + record.ct, size.ss) == record.ss
    return m


def test_a_claim_needs_the_senders_curve_as_well_as_the_point():
    record, size, call = first_record("p434"), sizes("p434"), board("p434").call
    claim, generator = bytearray(1024), record.sk[-size.element :]
    call("sikec_shared2", bytearray(size.element), claim, record.ct, record.sk[size.ss :])
    hashed = int.from_bytes(shake(first_message("p434") + record.pk, size.n3), "little")
    r = (3 * (hashed % 2**215)).to_bytes(size.n3, "little")
    assert call("sikec_confirm", bytes(claim), generator, r).value == 1
    assert call("sikec_confirm", flipped(bytes(claim), 0), generator, r).value == 0  # another A


def test_time_shows_neither_the_secret_key_nor_a_rejection():
    record = first_record("p434")
    cases = [
        (record.ct, record.sk),
        (flipped(record.ct, -1), record.sk),
        (record.ct, bytes(len(record.sk))),
        (record.ct, b"\xff" * len(record.sk)),
    ]
    assert len({decapsulate("p434", *case)[1] for case in cases}) == 1
