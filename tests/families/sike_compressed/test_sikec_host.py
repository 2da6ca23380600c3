"""On the host: ref on hostile bytes under ASan and UBSan, and the formulas' bounds."""

import functools
import os
import random
import subprocess
from pathlib import Path

import pytest
import sikec_checkpoints as due
from sikec_support import (
    SETS,
    altered_ciphertexts,
    by_default,
    changed,
    first_record,
    flipped,
    path,
    shake,
    sizes,
    with_coordinates,
)
from support import ROOT

pytestmark = pytest.mark.slow

CC = [os.environ.get("HOST_CC", "cc"), f"-I{ROOT}/common", "-fno-sanitize-recover"]
SHAKE = [ROOT / "common/symmetric" / f"{n}.c" for n in ("fips202", "sponge", "keccak_portable")]


class Sanitized:
    def __init__(self, name, program):
        self.size, self.program = sizes(name), program
        folder = ROOT / path(name, "ref")
        sources = [*folder.glob("*.c"), *SHAKE, Path(__file__).with_name("sikec_host.c")]
        flags = ["-O2", "-fsanitize=address,undefined", f"-I{folder}"]
        subprocess.run([*CC, *flags, *sources, "-o", program], check=True)

    def _run(self, request, first):
        done = subprocess.run([self.program], input=request, capture_output=True)
        assert done.returncode == 0 and not done.stderr, (request.hex(), done.stderr.decode())
        return done.stdout[:first], done.stdout[first:]

    def keypair(self, randomness):
        return self._run(b"k" + randomness, self.size.pk)

    def encapsulate(self, pk, m):
        return self._run(b"e" + pk + m, self.size.ct)

    def decapsulate(self, ct, sk):
        return self._run(b"d" + ct + sk, 0)[1]

    def rejects(self, ct, sk):
        return self.decapsulate(ct, sk) == shake(sk[: self.size.ss] + ct, self.size.ss)


@pytest.fixture(scope="module")
def ref(tmp_path_factory):
    return functools.cache(lambda name: Sanitized(name, tmp_path_factory.mktemp(name) / "ref"))


@pytest.mark.slow
def test_large_counters_and_index(ref):
    pk, m = map(bytes.fromhex, (due.LARGE_COUNTERS_PK, due.LARGE_COUNTERS_M))
    ct, ss = ref("p434").encapsulate(pk, m)
    assert (ct.hex().upper(), ss.hex().upper()) == (due.LARGE_COUNTERS_CT, due.LARGE_COUNTERS_SS)
    ss = ref("p434").decapsulate(bytes.fromhex(due.LARGE_INDEX_CT), first_record("p434").sk)
    assert ss.hex().upper() == due.LARGE_INDEX_SS


@pytest.mark.parametrize("name", by_default("p434"))
def test_altered_ciphertexts(name, ref):
    record = first_record(name)
    secrets = [ref(name).decapsulate(ct, record.sk) for ct in altered_ciphertexts(name, record.ct)]
    assert [ss.hex().upper() for ss in secrets] == due.ALTERED[name]


def odd_curves(name):
    """A = 0, 2, -2, 6, 2i, p, p + 2 and the largest that fits."""
    p, size = SETS[name].p, SETS[name].fp_bytes
    top = 256**size - 1
    parts = [(0, 0), (2, 0), (p - 2, 0), (6, 0), (0, 2), (p, p), (p + 2, 0), (top, top)]
    return [re.to_bytes(size, "little") + im.to_bytes(size, "little") for re, im in parts]


@pytest.mark.parametrize("name", by_default("p434"))
def test_chosen_ciphertexts_are_rejected(name, ref):
    record, size = first_record(name), sizes(name)
    ct, at_a, at_q = record.ct, 4 * size.n2, 4 * size.n2 + size.element
    cases = [changed(ct, at_a, a) for a in odd_curves(name)]
    cases += [changed(ct, at_q, ending) for ending in ([0, 16], [1, 17], [0, 255], [255, 255])]
    cases += [
        with_coordinates(name, ct, change)
        for change in (
            lambda *old: [2 * number for number in old],
            lambda *old: [3 * number for number in old],  # the same kernel, and so the same m
            lambda a0, b0, a1, b1: [a0, b0, a1 + 2, b1],
            lambda *_: [1, 0, 0, 0],
            lambda *_: [0, 1, 0, 0],
            lambda *_: [1, -1, 0, 0],
        )
    ]
    for case in [*cases, flipped(ct, at_q), b"\xff" * size.ct]:
        assert ref(name).rejects(case, record.sk), case.hex()


@pytest.mark.parametrize("name", by_default("p434"))
def test_chosen_keys(name, ref):
    record, size = first_record(name), sizes(name)
    endings = ([0, 0, 0], [5, 5, 0], [20, 21, 3], [127, 255, 0], [255, 255, 255])
    keys = [changed(record.pk, size.pk - 3, ending) for ending in endings]
    keys += [changed(record.pk, 3 * size.n3, a) for a in odd_curves(name)[:3]]
    for pk in [*keys, bytes(size.pk), b"\xff" * size.pk]:
        ct, ss = ref(name).encapsulate(pk, bytes(size.ss))
        assert ss == shake(bytes(size.ss) + ct, size.ss)
    for sk in (
        bytes(size.sk),
        b"\xff" * size.sk,
        flipped(record.sk, size.ss),  # an odd scalar
        flipped(record.sk, -size.element),
        changed(record.sk, size.sk - size.element, bytes(size.element)),
    ):
        assert ref(name).rejects(record.ct, sk)


@pytest.mark.parametrize("name", by_default("p434"))
@pytest.mark.parametrize("byte", [0, 0xFF])
def test_the_least_and_greatest_scalars_make_keys(name, byte, ref):
    size = sizes(name)
    pk, sk = ref(name).keypair(bytes([byte]) * (size.ss + size.n2))
    ct, ss = ref(name).encapsulate(pk, bytes([byte]) * size.ss)
    assert ref(name).decapsulate(ct, sk) == ss


def mutated(rng, data):
    at = rng.randrange(len(data))
    length = rng.choice([1, 1, rng.randint(1, len(data) - at)])
    new = rng.choice([rng.randbytes(length), bytes(length), b"\xff" * length])
    return rng.choice([changed(data, at, new), changed(data, at, new), rng.randbytes(len(data))])


def meaning(name, ct):
    """What decapsulation reads from a ciphertext."""
    each, size = SETS[name], sizes(name)
    at_a, at_q = 4 * size.n2, 4 * size.n2 + size.element
    parts = [ct[at : at + each.fp_bytes] for at in (at_a, at_a + each.fp_bytes)]
    a = [int.from_bytes(part, "little") % each.p for part in parts]
    return with_coordinates(name, ct, lambda *old: old)[:at_a], a, ct[at_q] & 1, ct[at_q + 1 :]


@pytest.mark.parametrize(
    ("name", "rounds"),
    [("p434", 5), *(pytest.param(name, 20, marks=pytest.mark.full) for name in SETS)],
)
def test_fuzz(name, rounds, ref):
    record, size, rng = first_record(name), sizes(name), random.Random(f"{name} {rounds}")
    for _ in range(rounds):
        ct = mutated(rng, record.ct)
        genuine = meaning(name, ct) == meaning(name, record.ct)
        assert ref(name).rejects(ct, record.sk) != genuine, ct.hex()
        assert ref(name).rejects(flipped(ct, -1, 2) if genuine else ct, mutated(rng, record.sk))
        m = rng.randbytes(size.ss)
        ct, ss = ref(name).encapsulate(mutated(rng, record.pk), m)
        assert ss == shake(m + ct, size.ss)


# p610 alone has a step of degree 2, and an odd number of Miller lines.
@pytest.mark.parametrize(
    ("name", "implementation"),
    [
        ("p434", "m4"),
        ("p610", "m4stack"),
        pytest.param("p503", "m4stack", marks=pytest.mark.full),
        pytest.param("p610", "m4", marks=pytest.mark.full),
        pytest.param("p751", "m4", marks=pytest.mark.full),
    ],
)
def test_the_formulas_keep_the_kernels_bounds(name, implementation, tmp_path):
    """With the kernels of sike_bounds.c. A tighter bound shows that they can object."""
    folder, field = ROOT / path(name, implementation), SETS[name].field

    def compile_(*arguments):
        subprocess.run([*CC, "-O1", f"-I{folder}", *arguments], cwd=tmp_path, check=True)

    def run(operand):
        bounds = {"OPERAND": operand, "RESULT": field.result, "SUBTRAHEND": field.subtrahend}
        defines = [f"-D{key}={value}" for key, value in bounds.items()]
        compile_(
            *defines, ROOT / "tests/families/sike/sike_bounds.c", *tmp_path.glob("*.o"), "-o", "a"
        )
        done = subprocess.run([tmp_path / "a"], capture_output=True, text=True)
        return done.stdout + done.stderr

    kernels = ["mul", "sqr", "add", "sub", "reduce", "swap", "add_sub", "prepare", "mul_by"]
    renamed = [f"-Dsike_fp{two}_{k}=portable{two}_{k}" for k in kernels for two in ("", "2")]
    renamed.remove("-Dsike_fp2_swap=portable2_swap")
    compile_("-c", *renamed, ROOT / "families/sike/sike_field_portable.c")
    compile_("-c", *folder.glob("*.c"), *SHAKE)
    assert run(field.operand) == "the secrets agree\n"
    assert "may reach" in run(field.operand - 1)
