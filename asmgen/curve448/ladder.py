"""X448's whole ladder, with each step fused into one block whose operands lie in the frame."""

from asmgen.curve448.curve import A24
from asmgen.curve448.field import BYTES, Field
from asmgen.curve448.kernels import copy
from asmgen.curve448.products import WORDS, Tiling
from asmgen.m4 import Block, Code, Function, compile_block

STEPS = 448
ELEMENTS = 5
A, B, C, D, U = (BYTES * k for k in range(ELEMENTS))
STATE, SWAPS, BIT, FLOOR = (BYTES * ELEMENTS + 4 * k for k in range(4))

IN_FRAME = Tiling((4, 3), (3, 4), (5, 3), (6, 3, 5))

CONTRACT = f"""
void x448_ladder_steps(x448_ladder_state *state, const uint32_t swaps[{WORDS}])
  {STEPS} steps, from the top bit of swaps down. Each doubles the state's first point, or its second
  if the bit is set, and leaves that first and the sum of the two second.
"""


def step() -> Block:
    """RFC 7748's step and names, begun and ended at A, B, C and D. Exchanging the two points
    changes only the sign of DA - CB, so just the doubling's inputs need choosing.

    Three pairs of products are wanted as a sum and a difference. The second of each pair absorbs
    the first, which gives the sum, and the difference is that less twice the first."""
    block = Block()
    f = Field(block, IN_FRAME)
    a, b, c, d, u = (f.in_frame(offset) for offset in (A, B, C, D, U))
    block.comment("BB")
    bb = f.square_tight(f.select(d, b))
    block.comment("AA")
    aa = f.square(f.select(c, a))
    block.comment("z2 = E (AA + a24 E), with E = AA - BB")
    e = f.subtract(aa, bb)
    z2 = f.multiply(f.accumulate(e, block.constant(A24), aa), e)
    block.comment("CB")
    cb = f.multiply(b, c)
    block.comment("DA + CB")
    total = f.multiply_tight(a, d, plus=cb)
    block.comment("z3 = u (DA - CB)^2")
    z3 = f.multiply(f.square(f.subtract_twice(total, cb)), u)
    block.comment("C = x3 + z3 and D = x3 - z3, with x3 = (DA + CB)^2")
    f.store_in_frame(C, c := f.square_tight(total, plus=z3))
    f.store_in_frame(D, f.subtract_twice(c, z3))
    block.comment("A = x2 + z2 and B = x2 - z2, with x2 = AA BB")
    f.store_in_frame(A, a := f.multiply_tight(aa, bb, plus=z2))
    f.store_in_frame(B, f.subtract_twice(a, z2))
    return block


def function() -> Function:
    body = compile_block(step(), fpu=range(32), floor=FLOOR, dense=True)
    lines = [
        f"str.w r0, [sp, #{STATE}]",
        f"str.w r1, [sp, #{SWAPS}]",
        "mov.w r2, sp",
        *copy("r2", "r0", ELEMENTS),
        f"movw r0, #{STEPS - 1}",
        "1:",
        "@ The GE flags become bit r0 of swaps",
        "lsr.w r2, r0, #5",
        "and.w r3, r0, #31",
        f"str.w r0, [sp, #{BIT}]",
        "ldr.w r2, [r1, r2, lsl #2]",
        "lsr.w r2, r2, r3",
        "sbfx r2, r2, #0, #1",
        "uadd8 r2, r2, r2",
        *body.lines,
        f"ldr.w r0, [sp, #{BIT}]",
        f"ldr.w r1, [sp, #{SWAPS}]",
        "subs.w r0, r0, #1",
        "bpl.w 1b",
        f"ldr.w r0, [sp, #{STATE}]",
        "mov.w r2, sp",
        *copy("r0", "r2", ELEMENTS - 1),
    ]
    return Function("x448_ladder_steps", CONTRACT, Code(lines, body.frame, STEPS * body.cycles))
