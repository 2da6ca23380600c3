"""Coefficients to bytes and back, with the rounding that goes before."""

from asmgen.lattice import packing
from asmgen.m4 import Function, Shifted, Value, spare
from asmgen.m4.loop import Loop, function
from asmgen.mldsa.ring import DROPPED, N, Q, Set

POLY, BYTES = "r0", "r1"
T1_BITS = Q.bit_length() - DROPPED


def unpack(name: str, bits: int, offset: int, shift: int = 0) -> Function:
    loop, count = packing.loop_over(N, 4, bits)
    first = loop.pinned(offset)
    for k, field in enumerate(packing.fields(loop, BYTES, bits, count)):
        loop.set_word(
            POLY, k, loop.op("sub", first, Shifted(field, f"lsl #{shift}") if shift else field)
        )
    formula = f"{offset} - {1 << shift} field"
    return function(
        name, f"void {name}(poly *f, const uint8_t bytes[{32 * bits}])\n  f = {formula}", [loop]
    )


def pack(name: str, bits: int, offset: int | None) -> Function:
    """The fields are offset - f, or f itself."""
    loop, count = packing.loop_over(N, 4, bits)
    packer = packing.Packer(loop, BYTES, bits)
    for x in (loop.word(POLY, k) for k in range(count)):
        packer.add(x if offset is None else loop.op("rsb", x, offset))
    return function(name, f"void {name}(const poly *f, uint8_t bytes[{32 * bits}])", [loop])


def _not_negative(loop: Loop, x: Value) -> Value:
    """From (-q, q) to [0, q)."""
    return loop.op("add", x, loop.op("and", loop.pinned(Q), Shifted(x, "asr #31")))


def power2round(name: str) -> Function:
    """With u = t + 2^12 - 1, t1 is u's high bits, and 2^12 - t0 is its low ones inverted."""
    count = packing.turn(T1_BITS, DROPPED)
    steps = {
        "r0": 4 * count,
        "r1": 4 * count,
        "r2": count * T1_BITS // 8,
        "r3": count * DROPPED // 8,
    }
    loop = Loop(N // count, steps)
    high, low = packing.Packer(loop, "r2", T1_BITS), packing.Packer(loop, "r3", DROPPED)
    for k in range(count):
        t = _not_negative(loop, loop.op("add", loop.word("r0", k), loop.word("r1", k)))
        u = loop.op("addw", t, (1 << DROPPED - 1) - 1)
        high.add(loop.op("lsr", u, DROPPED))
        low.add(loop.op("bic", loop.pinned((1 << DROPPED) - 1), u))
    contract = f"void {name}(const poly *a, const poly *b, uint8_t *t1, uint8_t *t0)"
    contract += "\n  of a + b, in (-q, q)"
    return function(name, contract, [loop])


def decompose(name: str, s: Set) -> Function:
    step, shift = 2 * s.gamma2, 17
    reciprocal = -(-(1 << 32 + shift) // step)
    assert (
        reciprocal < 2**32
        and (reciprocal * step - (1 << 32 + shift)) * (Q + step) < 1 << 32 + shift
    )
    loop, count = packing.loop_over(N, 4, s.w1_bits)
    packer = packing.Packer(loop, BYTES, s.w1_bits)
    for k in range(count):
        w = _not_negative(loop, loop.word(POLY, k))
        raised = loop.op("add", w, loop.pinned(s.gamma2 - 1))
        high = loop.op("lsr", loop.high_word(raised, loop.pinned(reciprocal)), shift)
        low = loop.op("mls", high, loop.pinned(step), w)
        # The last step is q - 1, which counts as -1.
        if s.steps == 1 << s.w1_bits:
            low = loop.op("sub", low, Shifted(high, f"lsr #{s.w1_bits}"))
            high = loop.op("and", high, s.steps - 1)
        else:
            is_last = loop.op("rsb", high, s.steps - 1)
            low = loop.op("add", low, Shifted(is_last, "asr #31"))
            high = loop.op("bic", high, Shifted(is_last, "asr #31"))
        loop.set_word(POLY, k, low)
        packer.add(high)
    contract = f"void {name}(poly *w, uint8_t *w1)"
    contract += "\n  from (-q, q) to its low part; the high part is packed"
    return function(name, contract, [loop])


def add_checked(name: str) -> Function:
    loop = Loop(N // 16, {"r0": 64, "r1": 64, "r2": 0, "r3": 0})
    rounding, place = loop.pinned(1 << 21), loop.variable(0)
    count = loop.read(place)
    span = loop.op("add", loop.op("lsl", "r3", 1), 1)
    for k in range(16):
        small = Shifted(loop.op("mla", loop.word("r1", k), "r2", rounding), "asr #22")
        loop.set_word("r0", k, total := loop.op("add", loop.word("r0", k), small))
        count = loop.add(count, 0, loop.subtract(loop.op("add", total, "r3"), span)[1])[0]
    loop.write(place, count)
    loop.after.append(spare.fetch("r0", spare.NAMES[place.register]))
    contract = f"""
uint32_t {name}(poly *sum, const poly *f, int32_t scale, int32_t most)
  sum += the top ten bits of f scale, rounded; returns how many then have a magnitude above `most`
"""
    return function(name, contract, [loop])
