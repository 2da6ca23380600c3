"""Rejection sampling straight from a Keccak state, whose lanes are bit-interleaved.

A turn puts three lanes back in order, which is a whole number of candidates. It uses them all, so
the output needs room for a turn's worth more. The candidates are public."""

from collections.abc import Iterator

from asmgen.m4 import Code, Function
from asmgen.m4.loop import constant
from asmgen.symmetric.lanes import MASKS, exchange

RATE, TURN = 168, 24  # bytes
OUT, END, LANES, CANDIDATE, Q = "r0", "r1", "r2", "r5", "r6"
LOW, HIGH, EARLIER = "r4", "r12", "r7"  # a lane's words, and the last word of the lane before


def candidates(stride: int, bits: int) -> Iterator[list[str]]:
    """For each of a turn's candidates, the lines that put it in its register."""
    lanes = 0
    for start in range(0, 8 * TURN, stride):
        lines = []
        if start + bits > 64 * lanes:
            if start < 64 * lanes:
                lines.append(f"mov.w {EARLIER}, {HIGH}")
            lines += [f"ldr.w r12, [{LANES}, #4]", f"ldr.w r3, [{LANES}], #8"]
            lines += [line for by in reversed(MASKS) for line in exchange(by)]
            lines += [f"pkhbt {LOW}, r3, r12, lsl #16", f"pkhtb {HIGH}, r12, r3, asr #16"]
            lanes += 1
        word, at = divmod(start - 64 * (lanes - 1), 32)
        first, *later = [EARLIER, LOW, HIGH][word + 1 :]
        if at + bits <= 32:
            lines.append(f"ubfx {CANDIDATE}, {first}, #{at}, #{bits}")
        else:
            lines.append(f"lsr.w {CANDIDATE}, {first}, #{at}")
            lines.append(f"bfi {CANDIDATE}, {later[0]}, #{32 - at}, #{at + bits - 32}")
        yield lines


def function(
    name: str, contract: str, q: int, stride: int, take: list[str], before: list[str]
) -> Function:
    """Runs turns from LANES on until OUT reaches END or LANES reaches the address in r3."""
    lines = [*before, "mov.w lr, r3", *constant(Q, q), "1:"]
    for fetch in candidates(stride, q.bit_length()):
        lines += [*fetch, *take]
    lines += [f"cmp.n {OUT}, {END}", "bhs.n 2f", f"cmp.w {LANES}, lr", "bne.w 1b", "2:"]
    return Function(name, contract, Code(lines, 0, 0))


def sampler(name: str, q: int, stride: int, size: int) -> Function:
    """For coefficients of `size` bytes."""
    kind, store = f"int{8 * size}_t", "strhlo" if size == 2 else "strlo"
    contract = f"""
uint64_t {name}({kind} *out, const {kind} *end, const uint64_t *lanes, const uint64_t *last)
  Takes lanes in threes, until they reach `last` or the coefficients reach `end`.
  There may be {8 * TURN // stride - 1} more.
  Returns the next `out` in its low word, and the next lane in its high one.
"""
    take = [f"cmp.n {CANDIDATE}, {Q}", "it lo", f"{store}.w {CANDIDATE}, [{OUT}], #{size}"]
    lines = function(name, contract, q, stride, take, []).body.lines
    return Function(name, contract, Code([*lines, f"mov.w r1, {LANES}"], 0, 0))
