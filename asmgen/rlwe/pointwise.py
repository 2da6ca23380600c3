"""Arithmetic in the NTT domain, fused with packing and unpacking. A turn takes 32 coefficients,
which fill a whole number of words."""

from collections.abc import Iterable, Iterator

from asmgen.m4 import Function, Value
from asmgen.m4.block import Shifted
from asmgen.rlwe.loop import Loop, function
from asmgen.rlwe.ntt import inverse_bound, position
from asmgen.rlwe.parameters import Ring
from asmgen.rlwe.plantard import factor
from asmgen.text import word_table

TURN = 32
HALFWORDS, WORDS = 2 * TURN, 4 * TURN  # bytes that a turn moves on by


def _unpacked(ring: Ring, loop: Loop, pointer: str) -> Iterator[Value]:
    words = [loop.word(pointer, k) for k in range(ring.bits)]
    for start in range(0, TURN * ring.bits, ring.bits):
        k, shift = divmod(start, 32)
        if (over := shift + ring.bits - 32) <= 0:
            yield loop.op(f"ubfx {{0}}, {{1}}, #{shift}, #{ring.bits}", words[k])
        else:
            low = loop.shift("lsr", words[k], shift)
            yield loop.op(f"bfi {{0}}, {{2}}, #{32 - shift}, #{over}", low, words[k + 1], tied=1)


def _pack(ring: Ring, loop: Loop, coefficients: Iterable[Value]) -> None:
    """Writes coefficients in [0, q) to r0."""
    word = Value()
    for index, x in enumerate(coefficients):
        k, shift = divmod(index * ring.bits, 32)
        word = loop.alu("orr", word, Shifted(x, f"lsl #{shift}")) if shift else x
        if (over := shift + ring.bits - 32) >= 0:
            loop.set_word("r0", k, word)
            word = loop.shift("lsr", x, 32 - shift) if over else word


class _Canonical:
    """Plantard's product without signs, which ends in [0, q). Let X be a sum of products x b, plus
    q 2^15, and p = X / q mod 2^32. Two halfwords x keep X in [0, 2^32), and then the high word of
    p q is -X / 2^32 mod q."""

    def __init__(self, ring: Ring, loop: Loop) -> None:
        self.loop = loop
        self.one, self.bias, self.q = map(loop.pinned, (factor(ring, 1), 1 << 15, ring.q))

    def start(self, x: Value) -> Value:
        return self.loop.op(f"mla {{0}}, {{1}}, {self.one}, {self.bias}", x)

    def finish(self, p: Value) -> Value:
        return self.loop.high_word(p, self.q)


def pack(ring: Ring) -> Function:
    loop = Loop(ring.n // TURN, {"r0": 4 * ring.bits, "r1": HALFWORDS})
    canonical = _Canonical(ring, loop)

    def coefficients() -> Iterator[Value]:
        for start in range(0, TURN, 4):
            for x in [loop.halfword("r1", position(start + k)) for k in range(4)]:
                yield canonical.finish(canonical.start(x))

    _pack(ring, loop, coefficients())
    contract = "void rlwe_pack(uint8_t *out, const rlwe_poly *x)\n  any halfwords"
    return function("rlwe_pack", contract, [loop])


def with_a(ring: Ring, sign: str) -> Function:
    name, mnemonic = {"+": ("rlwe_plus_a_times", "mla"), "-": ("rlwe_minus_a_times", "mls")}[sign]
    steps = {"r0": 4 * ring.bits, "r1": HALFWORDS, "r2": HALFWORDS, "r3": WORDS}
    loop = Loop(ring.n // TURN, steps)
    loop.point("r3", "rlwe_a_factors")
    canonical = _Canonical(ring, loop)

    def coefficients() -> Iterator[Value]:
        for pair in (range(k, k + 2) for k in range(0, TURN, 2)):
            addends = [loop.halfword("r1", position(k)) for k in pair]
            ys = [loop.halfword("r2", position(k)) for k in pair]
            factors = [loop.loaded("r3", k) for k in pair]
            for z, y, a in zip(addends, ys, factors, strict=True):
                p = loop.op(f"{mnemonic} {{0}}, {{1}}, {{2}}, {{3}}", a, y, canonical.start(z))
                yield canonical.finish(p)

    _pack(ring, loop, coefficients())
    contract = f"""
void {name}(uint8_t *out, const rlwe_poly *z, const rlwe_poly *y)
  out = z {sign} a y, for any halfwords"""
    return function(name, contract, [loop])


def a_table(ring: Ring) -> str:
    factors = [factor(ring, a) for a in ring.a]
    return word_table("rlwe_a_factors", factors, "The public polynomial, as Plantard's factors")


def plus_product(ring: Ring) -> Function:
    """Neither factor is a constant, so this one divides by q, after a bias has made the sum
    positive."""
    steps = {"r0": 4 * ring.bits, "r1": HALFWORDS, "r2": 4 * ring.bits, "r3": HALFWORDS}
    loop = Loop(ring.n // TURN, steps)
    largest = 1 << ring.bits + 15  # of x y + z
    bias = -(-largest // ring.q) * ring.q
    assert bias + largest < 1 << 31
    multiplier, shift = ring.reciprocal
    biased, reciprocal, q = map(loop.pinned, (bias, multiplier, ring.q))
    xs = _unpacked(ring, loop, "r2")

    def coefficients() -> Iterator[Value]:
        for start in range(0, TURN // 2, 2):
            zs, ys = ([loop.loaded(p, start + k) for k in range(2)] for p in ("r1", "r3"))
            for word, top in (divmod(position(k), 2) for k in range(4)):
                z = loop.op(f"sxtah {{0}}, {biased}, {{1}}{', ror #16' * top}", zs[word])
                text = f"smlab{'bt'[top]} {{0}}, {{1}}, {{2}}, {{3}}"
                total = loop.op(text, next(xs), ys[word], z)
                quotient = loop.shift("lsr", loop.high_word(total, reciprocal), shift - 32)
                yield loop.op(f"mls {{0}}, {{1}}, {q}, {{2}}", quotient, total)

    _pack(ring, loop, coefficients())
    contract = """
void rlwe_plus_product(uint8_t *out, const rlwe_poly *z, const uint8_t *x, const rlwe_poly *y)
  out = z + x y, for any halfwords and any packed x"""
    return function("rlwe_plus_product", contract, [loop])


def unpack_plus_product(ring: Ring) -> Function:
    """Barrett's reduction. The rounded reciprocal is off by at most a half, which moves the
    quotient by at most sum / 2^33."""
    loop = Loop(
        ring.n // TURN, {"r0": HALFWORDS} | dict.fromkeys(("r1", "r2", "r3"), 4 * ring.bits)
    )
    largest = 1 << 2 * ring.bits
    assert ring.q * ((1 << 32) + largest) >> 33 <= inverse_bound(ring)
    reciprocal, q = map(loop.pinned, (round((1 << 32) / ring.q), ring.q))
    zs, xs, ys = (_unpacked(ring, loop, pointer) for pointer in ("r1", "r2", "r3"))
    for index in range(TURN):
        total = loop.op("mla {0}, {1}, {2}, {3}", next(xs), next(ys), next(zs))
        quotient = loop.op(f"smmulr {{0}}, {{1}}, {reciprocal}", total)
        rest = loop.op(f"mls {{0}}, {{1}}, {q}, {{2}}", quotient, total)
        loop.set_halfword("r0", position(index), rest)
    contract = f"""
void rlwe_unpack_plus_product(rlwe_poly *out, const uint8_t *z, const uint8_t *x, const uint8_t *y)
  out = z + x y, for any packed operands, with magnitudes of at most {inverse_bound(ring)}"""
    return function("rlwe_unpack_plus_product", contract, [loop])
