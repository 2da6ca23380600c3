"""What every avr folder must pass, and its limits."""

import random

import pytest
from avr_support import LARGER, MEGA, opened
from scheme_support import operations
from support import ROOT, full_unless, pkm4, stored

from mupq import catalog
from mupq.board.cores import AVR_SREG

pytestmark = pytest.mark.slow

FOLDERS = {f.scheme: f for f in catalog.under(ROOT) if f.implementation == "avr"}
# Thousands of cycles for each operation, then bytes of RAM and of flash.
LIMITS = {
    "x25519": ([3_600, 11_950], 1024, 32 << 10),
    "nums256": ([3_600, 11_950], 1024, 32 << 10),
    "ted379": ([9_450, 35_500], 1024, 56 << 10),
    "nums384": ([9_450, 35_650], 1024, 56 << 10),
    "rsa1024-oaep": ([2_760, 51_500], 2800, 42 << 10),
    "rsa2048-oaep": ([8_900, 338_000], 5248, 42 << 10),
    "rsa2048-pss": ([347_000, 9_000], 5776, 42 << 10),
    "rlwe256": ([145, 230, 111], 2609, 13_490),
    "rlwe256ct": ([205, 314, 111], 2609, 13_490),
    "rlwe512": ([338, 532, 246], 6193, 18_780),
    "rlwe512ct": ([458, 706, 246], 6193, 18_780),
}
ABOVE_THE_WIPE = 64  # bytes: the frames of the API's functions


def cases(slow):
    return [full_unless(not any(word in scheme for word in slow), scheme) for scheme in FOLDERS]


def passes(*arguments, env=None):
    done = pkm4(*arguments, env=env)
    assert done.returncode == 0 and "SUCCESSFUL" in done.stdout, done.text[-4000:]
    assert "warning" not in done.stderr, done.stderr
    return done.stdout


def test_every_folder_has_limits():
    assert set(FOLDERS) == set(LIMITS)


@pytest.mark.parametrize("scheme", cases(["2048"]))
def test_its_first_known_answer_and_its_figures(scheme, tmp_path):
    passes("benchmarks", "--nohashing", "--results", tmp_path, FOLDERS[scheme])
    (record,), (cycles, ram, flash) = stored(tmp_path), LIMITS[scheme]
    for samples, limit in zip(record.operations.values(), cycles, strict=True):
        assert 0.9 * limit < samples.cycles[0] / 1000 <= limit
        assert samples.stack + record.size.data + record.size.bss <= ram
    assert max(record.size.text, record.size.linked) <= flash


@pytest.mark.parametrize("scheme", cases(["2048", "nums", "ted", "rlwe512"]))
def test_constant_time_and_memory(scheme):
    said = passes("test", "--constant-time", "--memory", "-i", "1", FOLDERS[scheme])
    declares = scheme in ("rlwe256", "rlwe512") or "rsa" in scheme
    assert "no memory error" in said and ("declared variable-time" in said) == declares


@pytest.mark.parametrize("scheme", cases(["2048", "nums", "ted", "512"]))
def test_it_agrees_with_ref(scheme):
    passes("testvectors", "--seed", "5eed", FOLDERS[scheme])


@pytest.mark.full
@pytest.mark.parametrize("scheme", [scheme for scheme in FOLDERS if "2048" not in scheme])
def test_all_known_answers(scheme):
    assert "100 known answers" in passes("test", "--full", FOLDERS[scheme])


@pytest.mark.parametrize("opt", ["speed", "debug", pytest.param("size", marks=pytest.mark.full)])
@pytest.mark.parametrize("scheme", cases(["2048", "nums", "ted", "512"]))
def test_no_secret_is_left_behind(scheme, opt):
    board = opened(FOLDERS[scheme].path, opt=opt)
    statics = [
        s for s in board.image.symbols.values() if s.name.endswith(("_workspace", "further"))
    ]
    assert statics
    rng, first = random.Random(1), {}
    for _ in range(1 if "2048" in scheme else 2):
        for operation in operations(FOLDERS[scheme], rng):
            board.board.set_register(AVR_SREG, 0)  # the lock saves the caller's
            name, residue = operation[0], board.call(*operation, 0, 0).residue
            assert not any(residue[:-ABOVE_THE_WIPE]), name
            assert not any(any(board.read(symbol.name)) for symbol in statics), name
            left = residue, [board.board.register(k) for k in (0, *range(18, 28), 30, 31)]
            assert left == first.setdefault(name, left), name


@pytest.mark.parametrize("scheme", cases(["rsa", "nums", "ted", "512"]))
def test_ref_is_right_with_a_16_bit_int(scheme):
    if "2048" in scheme:  # its known answer would take an hour to make its key
        passes("testvectors", "-p", LARGER, "--count", "1", "--timeout", "900", f"{scheme}/ref")
    else:
        platform = LARGER if "512" in scheme else MEGA
        env = {"EXTRA_CFLAGS": "-DPKM4_ALLOW_VARIABLE_TIME"} if "rlwe" in scheme else {}
        options = "-p", platform, "-i", "1", "--timeout", "900"
        assert "the first known answer" in passes("test", *options, f"{scheme}/ref", env=env)


@pytest.mark.full
@pytest.mark.parametrize("opt", ["speed", "size", "debug"])
@pytest.mark.parametrize("scheme", ["x25519", "ted379", "rsa1024-oaep"])
def test_a_ref_that_compiles_is_constant_time_and_wipes(scheme, opt):
    options = "-p", MEGA, "-o", opt, "-i", "1", "--timeout", "900"
    passes("test", "--constant-time", *options, f"{scheme}/ref")
    board = opened(f"{scheme}/ref", platform=MEGA, opt=opt)
    for operation in operations(FOLDERS[scheme], random.Random(1)):
        outcome = board.call(*operation, limit=10**12)  # for the search for RSA's primes
        assert not any(outcome.residue[:-ABOVE_THE_WIPE]), operation[0]
