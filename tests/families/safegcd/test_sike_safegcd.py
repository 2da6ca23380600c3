"""families/safegcd against Python integers, for SIKE's primes and for others."""

import random

import pytest
from sike_numbers import awkward, m4, pack, unpack

from asmgen.sike.parameters import SETS

MODULI = {name: parameters.p for name, parameters in SETS.items()} | {
    "three": 3,
    "one full limb": 2**30 - 35,
    "one full word": 2**32 - 5,
    "P-256": 2**256 - 2**224 + 2**192 + 2**96 - 1,
    "Curve448": 2**448 - 2**224 - 1,
    "whole limbs and words": 2**480 - 2**240 - 1,
}


@pytest.mark.parametrize("name", MODULI)
def test_inverse(name):
    modulus, rng, board = MODULI[name], random.Random(name), m4("p434")
    bits = modulus.bit_length()
    words, cycles = -(-bits // 32), set()
    cases = [0, 1, modulus - 1, modulus // 2, *(1 << k for k in range(0, bits, 29))]
    for x in cases + [awkward(rng, modulus, modulus) for _ in range(150)]:
        given = pack([x], words)
        result = bytearray(given)
        arguments = (result, rng.choice([given, result]), pack([modulus], words), bits)
        cycles.add(board.call("safegcd_invert", *arguments).cycles)
        assert unpack(result, words) == [x and pow(x, -1, modulus)]
    assert len(cycles) == 1
