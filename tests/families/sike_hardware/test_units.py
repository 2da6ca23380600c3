"""Each unit of the core against Python's integers, with digits at their extremes."""

import hashlib
import random

import pytest
from microcode_model import P, R, from_digits
from rtl_bench import needs_verilator, simulate

from asmgen.sike_hardware.machine import ADDER_STAGES, MULTIPLIER_STAGES, Op

pytestmark = [pytest.mark.slow, needs_verilator]
MOST = R + 2**59 + 8  # of a digit
EDGES = 0, 1, 2, R - 3, R - 2, R - 1, R, R + 1, R // 3 - 1, R // 3, 2**62, MOST - 1, MOST
SUBTRACTS, CLEARS, PERMUTES, ABSORBS = 1, 2, 4, 8


def packed(digits):
    return sum(digit << 63 * k for k, digit in enumerate(digits))


def digits_of(number):
    return [number // R**k % R for k in range(12)]


# The errata's: R as a lowest digit, p - 1, p, p + 1, and what a sum of such reaches.
SPECIAL = [packed(digits_of(x)) for x in (0, 1, P - 1, P, P + 1, 2 * P, 3 * P - 1, 3 * P + 2)]
SPECIAL += [R, R + 1, packed([MOST] * 12), packed([R] * 12), packed([MOST, 0] * 6)]


def pairs():
    rng = random.Random(1)

    def element():
        edgy = rng.random()
        return packed(
            rng.choice(EDGES) if rng.random() < edgy else rng.randint(0, MOST) for _ in range(12)
        )

    return [(a, b) for a in SPECIAL for b in SPECIAL] + [
        (element(), element()) for _ in range(20_000)
    ]


def vector(a=0, b=0, operation=Op.WAIT, position=0, given=0, flags=0):
    return (
        a | b << 768 | int.from_bytes(bytes([operation, position, given, flags]), "little") << 1536
    )


def run(vectors):
    return simulate("units", 196, vectors)


def check(result, due):
    assert (from_digits(result) - due) % (3 * P) == 0
    assert all((result >> 63 * k) % 2**63 <= MOST for k in range(12))


def test_products_sums_and_differences_in_every_cycle():
    given = [(a, b, flag) for a, b in pairs() for flag in (0, SUBTRACTS)]
    out = run([*(vector(a, b, flags=flag) for a, b, flag in given), *[0] * MULTIPLIER_STAGES])
    for now, (a, b, flag) in enumerate(given):
        x, y = from_digits(a), from_digits(b)
        check(out[now + MULTIPLIER_STAGES - 1] % 2**756, x * y)
        check((out[now + ADDER_STAGES - 1] >> 768) % 2**756, x - y if flag else x + y)


def test_digits_become_bytes_below_p():
    """Each pass takes all the numbers at once, since it needs the bytes of the pass before."""
    elements = SPECIAL + [a for a, _ in pairs()[-40:]]
    numbers = [bytes(95)] * len(elements)

    def passes(prelude, operation, start, shift):
        vectors = []
        for element, number in zip(elements, numbers, strict=True):
            vectors += prelude(element, number)
            vectors += [
                vector(operation=operation, position=start + k, given=x)
                for k, x in enumerate(number)
            ]
        out, each = run(vectors), len(vectors) // len(numbers)
        ends = range(each, len(out) + 1, each)
        return [bytes(word >> shift & 255 for word in out[end - 95 : end]) for end in ends]

    def trial(number, start):
        tries = (
            vector(operation=Op.TRY, position=start + k, given=x) for k, x in enumerate(number)
        )
        return [vector(operation=Op.POSITION), *tries, vector(operation=Op.POSITION)]

    for k in reversed(range(12)):
        numbers = passes(
            lambda e, _, k=k: [vector((e >> 63 * k) % 2**63, operation=Op.DIGIT_OF)],
            Op.SCALE,
            0,
            1544,
        )
    assert [int.from_bytes(x, "little") for x in numbers] == [*map(from_digits, elements)]
    for start in (128, 0):
        numbers = passes(
            lambda _, number, start=start: trial(number, start), Op.REDUCE, start, 1552
        )
    assert [int.from_bytes(x, "little") for x in numbers] == [from_digits(e) % P for e in elements]


def test_keccak_gives_shake256():
    message = random.Random(2).randbytes(200)
    padded = message + b"\x1f" + bytes(70) + b"\x80"
    vectors = [vector(flags=CLEARS)]
    for block in (padded[:136], padded[136:]):
        vectors += [vector(position=k, given=byte, flags=ABSORBS) for k, byte in enumerate(block)]
        vectors += [vector(flags=PERMUTES)] * 24
    out = run(vectors + [vector(position=k) for k in range(136)])[-136:]
    assert bytes(word >> 1536 & 255 for word in out) == hashlib.shake_256(message).digest(136)
