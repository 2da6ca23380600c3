"""Every prime field against Python integers, at its bounds and with aliased arguments: the curves',
SIKE's, and what asmgen.field writes for other moduli."""

import itertools
import math
import random
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest
from sike_numbers import SETS, awkward, pack, unpack
from support import ROOT, full_unless, library

from asmgen.field import factors, kernels
from asmgen.field.formula import parse
from asmgen.field.montgomery import Field
from asmgen.sike import parameters

ROUNDS = 200
CURVES = {  # the prefix of its functions, its prime, and the bits of an element
    "crypto_dh/x25519": ("x25519_fe", "2^255-19", 256),
    "crypto_dh/nums256": ("nums256_fe", "2^256-189", 256),
    "crypto_dh/ted379": ("ted379_fe", "2^379-19", 384),
    "crypto_dh/nums384": ("nums384_fe", "2^384-317", 384),
    "crypto_dh/p521": ("fe521", "2^521-1", 523),
    "crypto_sign/ed448": ("fe448", "2^448-2^224-1", 448),
}
CURVE_FOLDERS = [f"{scheme}/{kind}" for scheme in CURVES for kind in ("ref", "m4")]
CURVE_FOLDERS.append("crypto_sign/ed448/m4small")
SIKE = [f"{name}/{kind}" for name in SETS for kind in ("m4", "m4small")]
U = "(-0xd201000000010000)"
BLS12_381 = f"({U}-1)^2*({U}^4-{U}^2+1)/3+{U}"
QUICK_MODULI = [
    "5*2^248-1",
    "2^256-2^224+2^192+2^96-1 --no-fp2",  # P-256
    "2^256-2^32-977",  # secp256k1
    "2^192-237 --fp2",  # no spare bit and no zero word
    "2^200+235 --fp2",  # sums are left unreduced
]
OTHER_MODULI = [
    "5*2^248-1 --compact",
    f"{2**192 - 341:#x}*2^64-1",
    "2^192-2^64-1",
    "2^192-1",  # not a prime
    "2^191+1",
    "2^224-2^96+1",
    "2^255-19 --compact",
    "2^252+27742317777372353535851937790883648493",  # the order of Ed25519
    "0xffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551",  # that of P-256
    "2^384-2^128-2^96+2^32-1 --fp2",
    f"{BLS12_381} --fp2",
    "65*2^376-1",
    "2^448-2^224-1 --compact",
    "27*2^500-1",
    "2^521-1",
    "3^485",
    "2^768-2^704+2^32+1",
    "1785*3^438*2^64-1",  # the largest code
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


@dataclass
class Operation:
    """`due` gives the outputs from the inputs, which lie below `limits`. An output is exact, or
    with a `bound` it is congruent and below that. An element of Fp2 is a pair of numbers."""

    limits: list[int]
    due: Callable
    bound: int | None = None
    outputs: int = 1
    parts: int = 1
    rounds: int = ROUNDS


def each(function):
    return lambda *elements: [[*map(function, *elements)]]


def curve_operations(p, bits):
    top = 1 << bits

    def loose(function, inputs, **more):
        return Operation([top] * inputs, each(function), top, **more)

    yield "mul", loose(lambda a, b: a * b, 2)
    yield "add", loose(lambda a, b: a + b, 2)
    yield "sub", loose(lambda a, b: a - b, 2)
    yield "sqr", loose(lambda a: a * a, 1)
    yield "invert", loose(lambda a: pow(a, p - 2, p), 1, rounds=6)
    yield "reduce", Operation([top], each(lambda a: a % p))


def montgomery_operations(field):
    p, inverse = field.p, pow(field.radix, -1, field.p)
    operand, result = field.operand * p, field.result * p
    summands = [field.radix // 2 if field.lazy else p] * 2
    terms = [field.radix - 4 * p, 4 * p + 1] if field.lazy else [p, p]

    def multiply(a, b):
        if len(a) == 1:
            return [[a[0] * b[0] * inverse]]
        return [[(a[0] * b[0] - a[1] * b[1]) * inverse, (a[0] * b[1] + a[1] * b[0]) * inverse]]

    add = each(lambda a, b: a + b if field.lazy else (a + b) % p)
    subtract = each(lambda a, b: a - b + 4 * p if field.lazy else (a - b) % p)
    for kind, parts in ("fp", 1), ("fp2", 2):
        yield f"{kind}_mul", Operation([operand] * 2, multiply, result, parts=parts)
        yield f"{kind}_sqr", Operation([operand], lambda a: multiply(a, a), result, parts=parts)
        yield f"{kind}_add", Operation(summands, add, parts=parts)
        yield f"{kind}_sub", Operation(terms, subtract, parts=parts)
    yield "fp2_add_sub", Operation(terms, lambda *x: add(*x) + subtract(*x), outputs=2, parts=2)
    yield "fp_mul", Operation([field.radix, p], multiply, result)
    yield "fp_mul", Operation([p, field.radix], multiply, result)
    yield "fp_reduce", Operation([min(2 * p, field.radix)], each(lambda a: a % p))


def aliasings(outputs, inputs):
    """A buffer's number for each argument, in every way that keeps the outputs apart."""
    ways = itertools.product(range(outputs + inputs), repeat=outputs + inputs)
    return sorted({tuple(map(w.index, w)) for w in ways if len(set(w[:outputs])) == outputs})


def operands(rng, operation, p, round_):
    """Every other time, the last is chosen to make the result awkward instead."""
    values = [[awkward(rng, most, p) for _ in range(operation.parts)] for most in operation.limits]
    if round_ % 2 and len(values) == 2 and operation.parts == 1:
        at_0, at_1 = (operation.due(values[0], [b])[0][0] for b in (0, 1))
        if math.gcd(at_1 - at_0, p) == 1:
            wanted = awkward(rng, max(operation.limits), p)
            values[1] = [(wanted - at_0) * pow(at_1 - at_0, -1, p) % p]
    return values


def check(board, function, operation, p, words):
    rng, cycles, outputs = random.Random(function), set(), operation.outputs
    ways = aliasings(outputs, len(operation.limits))
    extremes = [
        itertools.product([0, most - 1], repeat=operation.parts) for most in operation.limits
    ]
    cases = [(ways[-1], corner) for corner in itertools.product(*extremes)]
    cases += [(rng.choice(ways), operands(rng, operation, p, k)) for k in range(operation.rounds)]
    for way, drawn in cases:
        sources = way[outputs:]
        least = min(operation.limits) if len(set(sources)) < len(sources) else 1 << 32 * words
        values = {b: [x % least for x in value] for b, value in zip(sources, drawn, strict=True)}
        stale = [(1 << 32 * words) - 1] * operation.parts
        buffers = {b: pack(values.get(b, stale), words) for b in way}
        buffers |= {b: bytearray(buffers[b]) for b in way[:outputs]}
        cycles.add(board.call(function, *(buffers[b] for b in way)).cycles)
        due = operation.due(*(values[b] for b in sources))
        for b, element in zip(way[:outputs], due, strict=True):
            for got, number in zip(unpack(buffers[b], words), element, strict=True):
                if operation.bound:
                    assert got < operation.bound and (got - number) % p == 0, (function, values)
                else:
                    assert got == number, (function, values)
    assert len(cycles) == 1, function


@pytest.mark.parametrize("folder", CURVE_FOLDERS)
def test_a_curves_field(folder):
    prefix, prime, bits = CURVES[folder.rpartition("/")[0]]
    for name, operation in curve_operations(p := parse(prime), bits):
        check(library(folder), f"{prefix}_{name}", operation, p, -(-bits // 32))


@pytest.fixture(
    scope="module",
    params=[full_unless(m not in OTHER_MODULI, m) for m in (*SIKE, *QUICK_MODULI, *OTHER_MODULI)],
)
def target(request, tmp_path_factory):
    """A Montgomery field, its board, and whether it has Fp2."""
    if request.param in SIKE:
        folder = f"crypto_kem/sike{request.param}"
        return parameters.SETS[request.param[:4]].field, library(folder), True
    modulus, *options = request.param.split()
    folder = tmp_path_factory.mktemp("field") / "crypto_kem/other/m4"
    done = generate(modulus, "--name", "other", "--output", folder, *options)
    assert done.returncode == 0, done.stderr
    for name, text in EMPTY_SCHEME.items():
        (folder / name).write_text(text)
    field, board = Field("other", parse(modulus)), library(folder, float_abi="soft")
    powers = [pow(field.radix, exponent, field.p) for exponent in (1, 2)]
    assert unpack(board.read("constants"), field.n) == [field.p, *powers]
    assert ("not prime" in done.stdout) == (pow(5, field.p - 1, field.p) != 1)
    by_default = field.p % 2**64 == 2**64 - 1 and "not prime" not in done.stdout
    has_fp2 = "--fp2" in options or (by_default and "--no-fp2" not in options)
    assert ("other_fp2_mul" in board.image.symbols) == has_fp2
    return field, board, has_fp2


@pytest.mark.slow
def test_a_montgomery_field(target):
    field, board, has_fp2 = target
    for name, operation in montgomery_operations(field):
        if has_fp2 or operation.parts == 1:
            check(board, f"{field.name}_{name}", operation, field.p, field.n)


def test_a_factor_multiplies_as_its_element_does(target):
    field, board, has_fp2 = target
    if not has_fp2:
        pytest.skip("it has no Fp2")

    def call(function, c, a, b):
        made = board.call(
            f"{field.name}_fp2_prepare", f := bytearray(4 * field.n * factors.PARTS), b
        )
        used = board.call(function, c, a, bytes(f))
        return replace(used, cycles=made.cycles + used.cycles)

    product = dict(montgomery_operations(field))["fp2_mul"]
    check(SimpleNamespace(call=call), f"{field.name}_fp2_mul_by", product, field.p, field.n)


def test_swap(target):
    field, board, _ = target
    rng = random.Random(2)
    for bit in (0, 1, 1, 0):
        before = [rng.randbytes(4 * field.n) for _ in range(2)]
        after = list(map(bytearray, before))
        board.call(f"{field.name}_fp_swap", *after, bit)
        assert after == (before[::-1] if bit else before)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["7*2^248-1", "--fp2"], "a prime that is 3 modulo 4"),
        (["2^255-19", "--fp2"], "a prime that is 3 modulo 4"),
        (["2^255-18"], "must be odd"),
        (["2^191-1"], "192 to 770 bits, and this has 191"),
        (["2^770+1"], "192 to 770 bits, and this has 771"),
        (["1-2^255"], "is negative"),
        (["9^9^9^9"], "at most 4096 bits"),
        (["2^255/3"], "not exact"),
        (["1+" * 600 + "1"], "at most 1000 characters"),
        *(([text], "such as 2^255-19") for text in ("p256", "2^255-", "2.5", "", "abs(3)")),
        (["5*2^248-1", "--name", "a-b"], "C identifier"),
    ],
)
def test_the_command_refuses(arguments, complaint, tmp_path):
    done = generate(*arguments, "--output", tmp_path)
    assert done.returncode == 2 and complaint in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("modulus", ["2^256-2^224+2^192+2^96-1", "2^256-2^32-977"])
def test_a_square_is_faster_than_a_product(modulus):
    made = kernels.functions(Field("f", parse(modulus)), fp2=False)
    assert made["fp_sqr"].cycles < 0.9 * made["fp_mul"].cycles


def test_a_formula_may_be_pasted_from_a_paper():
    assert parse("5 \N{MIDDLE DOT} 2**248 \N{MINUS SIGN} 1") == 5 * 2**248 - 1
    assert parse(BLS12_381) >> 320 == 0x1A0111EA397FE69A
