"""Products of transformed polynomials, whose pairs of coefficients are taken modulo x^2 - gamma.

Sums of products wait in 32 bits, and Barrett's method reduces each once."""

from asmgen.lattice.ring import centred
from asmgen.m4 import Function, Shifted, Value
from asmgen.m4.loop import Loop, function
from asmgen.mlkem.ring import ZETAS, N, Q
from asmgen.text import word_table

RECIPROCAL = round(2**32 / Q)
TURN = 8  # pairs
SLACK = 16  # coefficients after a sampled polynomial
PIECE = 64  # coefficients that the small folders take at once
SUM, LEFT, RIGHT, GAMMAS = (f"r{k}" for k in range(4))


def gammas(label: str) -> str:
    """A word has those of two pairs, which are each other's negatives."""
    words = [centred(z, Q) % 2**16 | centred(-z, Q) % 2**16 << 16 for z in ZETAS[64:]]
    return f"    .global {label}\n" + word_table(label, words, "gamma, for every pair")


def _reduced_bound(bound: int) -> int:
    assert bound < 2**31
    return Q // 2 + 1 + (bound * abs(2**32 - RECIPROCAL * Q) >> 32)


def bound(terms: int, left: int, right: int) -> int:
    """Of a sum of that many products, reduced, from the bounds of the factors."""
    tops = _reduced_bound(terms * left * right)
    return _reduced_bound(2 * terms * left * right + tops * Q // 2)


def _loop(coefficients: int, terms: int, adds: bool) -> Loop:
    steps = dict.fromkeys((SUM, LEFT, RIGHT), 4 * TURN) | {GAMMAS: 2 * TURN}
    loop = Loop(coefficients // 2 // TURN, steps)
    q, reciprocal = loop.pinned(Q), loop.pinned(RECIPROCAL)

    def reduced(x: Value) -> Value:
        return loop.op("mls", loop.op("smmulr", x, reciprocal), q, x)

    factors = [loop.word(GAMMAS, k) for k in range(TURN // 2)]
    for pair in range(TURN):
        sums: dict[str, Value] = {}
        for term in range(terms):
            a = loop.word(LEFT, pair + term * (N + SLACK) // 2)
            b = loop.word(RIGHT, pair + term * N // 2)
            for first, later in (("smultt", "smlatt"), ("smulbb", "smlabb"), ("smuadx", "smladx")):
                sums[first] = loop.op(later, a, b, sums[first]) if term else loop.op(first, a, b)
        tops, gamma = reduced(sums["smultt"]), factors[pair // 2]
        low = reduced(loop.op(f"smlab{'bt'[pair % 2]}", tops, gamma, sums["smulbb"]))
        word = loop.op("pkhbt", low, Shifted(reduced(sums["smuadx"]), "lsl #16"))
        loop.set_word(SUM, pair, loop.op("sadd16", word, loop.word(SUM, pair)) if adds else word)
    return loop


def inner_product(name: str, terms: int, adds: bool) -> Function:
    contract = f"""
void {name}(poly *sum, const sampled_poly a[{terms}], const poly b[{terms}], const uint32_t *gammas)
  sum {"+=" if adds else "="} a . b
"""
    return function(name, contract, [_loop(N, terms, adds)])


def add_piece(name: str) -> Function:
    contract = f"""
void {name}(int16_t *sum, const int16_t *a, const int16_t *b, const uint32_t *gammas)
  sum += a b, on {PIECE} coefficients
"""
    return function(name, contract, [_loop(PIECE, 1, adds=True)])
