"""Arithmetic in the NTT domain, fused with packing and unpacking. A turn takes 32 coefficients,
which fill a whole number of words."""

from collections.abc import Iterator

from asmgen.lattice import packing
from asmgen.lattice.plantard import factor
from asmgen.m4 import Function, Value, rotated
from asmgen.m4.loop import Loop, function
from asmgen.rlwe.ntt import inverse_bound, position
from asmgen.rlwe.parameters import Ring
from asmgen.text import word_table

TURN = 32
HALFWORDS = 2 * TURN  # bytes that a turn moves on by in a polynomial


def pack(ring: Ring) -> Function:
    """Plantard's product without signs ends in [0, q): if 0 <= X < 2^32 and p = X / q mod 2^32, the
    high word of p q is -X / 2^32 mod q. Here X = x b + q 2^15, with b = -2^32 mod q."""
    loop = Loop(ring.n // TURN, {"r0": 4 * ring.bits, "r1": HALFWORDS})
    one, bias, q = map(loop.pinned, (factor(ring, 1), 1 << 15, ring.q))

    def coefficients() -> Iterator[Value]:
        for start in range(0, TURN, 4):
            for x in [loop.halfword("r1", position(start + k)) for k in range(4)]:
                yield loop.high_word(loop.op("mla", x, one, bias), q)

    packing.Packer(loop, "r0", ring.bits).add_all(coefficients())
    contract = "void rlwe_pack(uint8_t *out, const rlwe_poly *y)\n  for any halfwords"
    return function("rlwe_pack", contract, [loop])


def with_a(ring: Ring, sign: int) -> Function:
    """As `pack`, with X = z b + sign y (a b) + a multiple of q. The sum is made with y's sign
    positive, so that one table serves both, and one register is both its start and z's factor."""
    name = f"rlwe_{'plus' if sign > 0 else 'minus'}_a_times"
    loop = Loop(
        ring.n // TURN, {"r0": 4 * ring.bits} | dict.fromkeys(("r1", "r2", "r3"), HALFWORDS)
    )
    loop.point("r3", "rlwe_a_scaled")
    q_inverse, b = pow(ring.q, -1, 1 << 32), ring.centred(-1 << 32)
    bias = ring.q * ((1 << 16) + b * q_inverse % (1 << 16))  # its bottom half is b
    assert ring.q << 15 <= bias < (1 << 32) - (ring.q << 15)
    start, inverse, q = map(loop.pinned, (sign * bias, sign * q_inverse, ring.q))

    def sums(word: int) -> list[Value]:
        z, y, a = (loop.load(pointer, 4 * word) for pointer in ("r1", "r2", "r3"))
        begun = [loop.op(f"smla{half}b", z, start, start) for half in "bt"]
        return [
            loop.op(f"smla{half * 2}", y, a, addend)
            for half, addend in zip("bt", begun, strict=True)
        ]

    def coefficients() -> Iterator[Value]:
        for word in range(0, TURN // 2, 2):
            four = sums(word) + sums(word + 1)
            for total in (four[position(k)] for k in range(4)):
                yield loop.high_word(loop.op("mul", total, inverse), q)

    packing.Packer(loop, "r0", ring.bits).add_all(coefficients())
    contract = f"""
void {name}(uint8_t *out, const rlwe_poly *z, const rlwe_poly *y)
  out = z {"+" if sign > 0 else "-"} a y, for any halfwords"""
    return function(name, contract, [loop])


def a_table(ring: Ring) -> str:
    halves = [ring.centred(-ring.a[position(k)] << 32) & 0xFFFF for k in range(ring.n)]
    words = [low | high << 16 for low, high in zip(halves[::2], halves[1::2], strict=True)]
    return word_table("rlwe_a_scaled", words, "The public polynomial times -2^32, in NTT form")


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
    xs = packing.fields(loop, "r2", ring.bits, TURN)

    def coefficients() -> Iterator[Value]:
        for start in range(0, TURN // 2, 2):
            zs, ys = ([loop.load(p, 4 * (start + k)) for k in range(2)] for p in ("r1", "r3"))
            for word, top in (divmod(position(k), 2) for k in range(4)):
                z = loop.op("sxtah", biased, rotated(zs[word], 16 * top))
                total = loop.op("smlabt" if top else "smlabb", next(xs), ys[word], z)
                quotient = loop.shift("lsr", loop.high_word(total, reciprocal), shift - 32)
                yield loop.op("mls", quotient, q, total)

    packing.Packer(loop, "r0", ring.bits).add_all(coefficients())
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
    zs, xs, ys = (packing.fields(loop, pointer, ring.bits, TURN) for pointer in ("r1", "r2", "r3"))
    for index in range(TURN):
        total = loop.op("mla", next(xs), next(ys), next(zs))
        quotient = loop.op("smmulr", total, reciprocal)
        rest = loop.op("mls", quotient, q, total)
        loop.set_halfword("r0", position(index), rest)
    contract = f"""
void rlwe_unpack_plus_product(rlwe_poly *out, const uint8_t *z, const uint8_t *x, const uint8_t *y)
  out = z + x y, for any packed operands, with magnitudes of at most {inverse_bound(ring)}"""
    return function("rlwe_unpack_plus_product", contract, [loop])
