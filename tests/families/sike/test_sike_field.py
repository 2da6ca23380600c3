"""The generated kernels against Python integers, at their bounds and with aliased arguments."""

import itertools
import random
import subprocess
import sys

import pytest
from sike_numbers import SETS, awkward, m4, pack, unpack
from support import ROOT, library

from asmgen.field import factors
from asmgen.field.__main__ import parse
from asmgen.field.kernels import kernels
from asmgen.field.montgomery import Field
from asmgen.sike import parameters

ROUNDS = 150
OTHER_PRIMES = [
    "5*2^248-1",
    f"{2**192 - 341:#x}*2^64-1",  # no spare bit, and the fewest zero words
    pytest.param("5*2^248-1 --compact", marks=pytest.mark.full),
    pytest.param("65*2^376-1", marks=pytest.mark.full),
    pytest.param("27*2^500-1", marks=pytest.mark.full),
    pytest.param("2^521-1", marks=pytest.mark.full),
    pytest.param("1785*3^438*2^64-1", marks=pytest.mark.full),  # the largest code
]
# The library image wants a scheme round the kernels.
EMPTY_SCHEME = {
    "api.h": "".join(
        f"#define CRYPTO_{name}BYTES 1\n" for name in ("PUBLICKEY", "SECRETKEY", "CIPHERTEXT", "")
    )
    + "int crypto_kem_keypair(), crypto_kem_enc(), crypto_kem_dec();\n",
    "api.c": '#include "other.h"\n'
    + "const uint32_t constants[][OTHER_WORDS] = {OTHER_P, OTHER_R, OTHER_R_SQUARED};\n"
    + "".join(f"int crypto_kem_{name}() {{ return -1; }}\n" for name in ("keypair", "enc", "dec")),
}


def generate(*arguments):
    command = [sys.executable, "-m", "asmgen.field", *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module", params=[*SETS, *OTHER_PRIMES])
def target(request, tmp_path_factory):
    if request.param in SETS:
        return parameters.SETS[request.param].field, m4(request.param)
    prime, *options = request.param.split()
    folder = tmp_path_factory.mktemp("field") / "crypto_kem/other/m4"
    done = generate(prime, "--name", "other", "--output", folder, *options)
    assert done.returncode == 0, done.stderr
    for name, text in EMPTY_SCHEME.items():
        (folder / name).write_text(text)
    field, board = Field("other", parse(prime)), library(folder)
    powers = [pow(field.radix, exponent, field.p) for exponent in (1, 2)]
    assert unpack(board.read("constants"), field.n) == [field.p, *powers]
    return field, board


def check_product(field, results, due):
    for result, wide in zip(results, due, strict=True):
        assert result < field.result * field.p
        assert (result * field.radix - wide) % field.p == 0


def check_mul(field, c, a, b):
    if len(a) == 1:
        check_product(field, c, [a[0] * b[0]])
    else:
        check_product(field, c, [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]])


def check_sqr(field, c, a):
    check_mul(field, c, a, a)


def check_add(field, c, a, b):
    assert c == [x + y if field.lazy else (x + y) % field.p for x, y in zip(a, b, strict=True)]


def check_sub(field, c, a, b):
    due = [x - y + field.subtrahend * field.p for x, y in zip(a, b, strict=True)]
    assert c == [x if field.lazy else x % field.p for x in due]


def check_add_sub(field, c, d, a, b):
    check_add(field, c, a, b)
    check_sub(field, d, a, b)


def check_reduce(field, c, a):
    assert c == [a[0] % field.p]


def contracts(field):
    """For each operation: how many outputs it has, its inputs' limits, and its check."""
    p, operand = field.p, field.operand * field.p
    summand = field.radix // 2 if field.lazy else p
    difference = [field.radix - 4 * p, 4 * p + 1] if field.lazy else [p, p]
    return {
        "mul": (1, [operand, operand], check_mul),
        "sqr": (1, [operand], check_sqr),
        "add": (1, [summand, summand], check_add),
        "sub": (1, difference, check_sub),
        "add_sub": (2, difference, check_add_sub),
        "reduce": (1, [min(2 * p, field.radix)], check_reduce),
    }


def aliasings(outputs, inputs):
    """A buffer's number for each argument, in every way that keeps the outputs apart."""
    ways = itertools.product(range(outputs + inputs), repeat=outputs + inputs)
    return sorted({tuple(map(w.index, w)) for w in ways if len(set(w[:outputs])) == outputs})


def test_every_kernel_keeps_its_contract(target):
    field, board = target
    tested_apart = ("fp_swap", "fp2_prepare", "fp2_mul_by")
    for name in (spec.name for spec in kernels(field) if spec.name not in tested_apart):
        kind, operation = name.split("_", 1)
        outputs, limits, check = contracts(field)[operation]
        parts, rng, cycles = 2 if kind == "fp2" else 1, random.Random(name), set()
        ways = aliasings(outputs, len(limits))
        corners = itertools.product([False, True], repeat=parts * len(limits))
        for round_, corner in itertools.zip_longest(range(ROUNDS), corners):
            way = ways[-1] if corner else ways[round_ % len(ways)]
            values = {}
            for k, buffer in enumerate(way[outputs:]):
                limit = min(limits) if way[outputs:].count(buffer) > 1 else limits[k]
                values[buffer] = [
                    corner[k * parts + j] * (limit - 1) if corner else awkward(rng, limit, field.p)
                    for j in range(parts)
                ]
            buffers = {b: pack(values.get(b, [field.radix - 1] * parts), field.n) for b in way}
            buffers |= {b: bytearray(buffers[b]) for b in way[:outputs]}
            cycles.add(board.call(f"{field.name}_{name}", *(buffers[b] for b in way)).cycles)
            results = [unpack(buffers[b], field.n) for b in way[:outputs]]
            check(field, *results, *(values[b] for b in way[outputs:]))
        assert len(cycles) == 1, name


def test_a_factor_multiplies_as_its_element_does(target):
    field, board = target
    rng, limit, cycles = random.Random(3), field.operand * field.p, set()
    cases = [*itertools.product([0, limit - 1], repeat=4)]
    cases += [[awkward(rng, limit, field.p) for _ in range(4)] for _ in range(ROUNDS // 2)]
    for round_, case in enumerate(cases):
        a, b, factor = case[:2], case[2:], bytearray(4 * field.n * factors.PARTS)
        made = board.call(f"{field.name}_fp2_prepare", factor, pack(b, field.n))
        c = bytearray(pack(a, field.n))
        used = board.call(
            f"{field.name}_fp2_mul_by", c, c if round_ % 2 else bytes(c), bytes(factor)
        )
        check_mul(field, unpack(c, field.n), a, b)
        cycles.add((made.cycles, used.cycles))
    assert len(cycles) == 1


def test_fp_mul_takes_any_number_times_a_residue(target):
    field, board = target
    rng = random.Random(1)
    for _ in range(ROUNDS):
        a, b = awkward(rng, field.radix, field.p), awkward(rng, field.p, field.p)
        for x, y in ((a, b), (b, a)):
            c = bytearray(4 * field.n)
            board.call(f"{field.name}_fp_mul", c, pack([x], field.n), pack([y], field.n))
            check_product(field, unpack(c, field.n), [a * b])


def test_swap(target):
    field, board = target
    rng = random.Random(2)
    for bit in (0, 1, 1, 0):
        before = [rng.randbytes(4 * field.n) for _ in range(2)]
        after = list(map(bytearray, before))
        board.call(f"{field.name}_fp_swap", *after, bit)
        assert after == (before[::-1] if bit else before)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["7*2^248-1"], "not prime"),
        (["2^255-19"], "like 5*2^248-1"),
        ([hex(2**255 - 19)], "k >= 64"),
        (["2^127-1"], "250 to 770 bits"),
        (["2^999-1"], "250 to 770 bits"),
        (["5*2^248-1", "--name", "a-b"], "C identifier"),
    ],
)
def test_the_command_refuses(arguments, complaint, tmp_path):
    done = generate(*arguments, "--output", tmp_path)
    assert done.returncode == 2 and complaint in done.stderr
    assert not list(tmp_path.iterdir())
