"""The whole ladder, with each step fused into one block whose operands lie in the frame."""

from asmgen.crandall.curves import Curve
from asmgen.crandall.field import Field, Tiling
from asmgen.m4 import Block, Code, Function, compile_block

A, B, C, D, U = ELEMENTS = range(5)
TILINGS = {8: Tiling((5, 3), 4, (4, 4)), 12: Tiling((4, 4, 4), 3, (6, 3, 3))}  # by words


def step(curve: Curve, tiling: Tiling) -> Block:
    """RFC 7748's step and names, begun and ended at A, B, C and D. Exchanging the two points
    changes only the sign of DA - CB, so just the doubling's inputs need choosing."""
    block = Block()
    f, ge, (above, below) = Field(block, curve, tiling), block.ge_on_entry, curve.a24
    a, b, c, d, u = map(f.in_frame, ELEMENTS)
    block.comment("AA")
    aa = f.tighten(f.square(f.select(ge, c, a)))
    block.comment("BB")
    bb = f.tighten(f.square(f.select(ge, d, b)))
    block.comment("DA")
    da = f.multiply(d, a)
    block.comment("CB")
    cb = f.multiply(c, b)
    block.comment("x3 = (DA + CB)^2")
    x3 = f.square(f.add(da, cb))
    block.comment("z3 = u (DA - CB)^2")
    z3 = f.multiply(u, f.square(f.subtract(da, cb)))
    block.comment("C = x3 + z3 and D = x3 - z3")
    f.store_in_frame(C, f.add(x3, z3))
    f.store_in_frame(D, f.subtract(x3, z3))
    block.comment(f"z2 = E ({below} BB + {above} E), with E = AA - BB")
    e = f.subtract(aa, bb)
    if below == 1:
        z2 = f.multiply(f.scale_add(e, above, bb), e)
    else:
        bb = f.tighten(f.scale_add(bb, below))
        z2 = f.multiply(f.add(e, bb), e)
    block.comment(f"x2 = AA ({below} BB)")
    x2 = f.multiply(aa, bb)
    block.comment("A = x2 + z2 and B = x2 - z2")
    f.store_in_frame(A, f.add(x2, z2))
    f.store_in_frame(B, f.subtract(x2, z2))
    return block


def function(curve: Curve) -> Function:
    n, name = curve.words, f"{curve.name}_ladder_steps"
    state, swaps, bit, floor = (4 * (n * len(ELEMENTS) + k) for k in range(4))
    body = compile_block(step(curve, TILINGS[n]), fpu=range(32), floor=floor)

    def copy(to: str, source: str, elements: int) -> list[str]:
        return [f"vldm {source}!, {{s0-s{n - 1}}}", f"vstm {to}!, {{s0-s{n - 1}}}"] * elements

    lines = [
        f"str.w r0, [sp, #{state}]",
        f"str.w r1, [sp, #{swaps}]",
        "mov.w r2, sp",
        *copy("r2", "r0", len(ELEMENTS)),
        f"movw r0, #{curve.bits - 1}",
        "1:",
        "@ The GE flags become bit r0 of swaps",
        "lsr.w r2, r0, #5",
        "and.w r3, r0, #31",
        f"str.w r0, [sp, #{bit}]",
        "ldr.w r2, [r1, r2, lsl #2]",
        "lsr.w r2, r2, r3",
        "sbfx r2, r2, #0, #1",
        "uadd8 r2, r2, r2",
        *body.lines,
        f"ldr.w r0, [sp, #{bit}]",
        f"ldr.w r1, [sp, #{swaps}]",
        "subs.w r0, r0, #1",
        "bpl.w 1b",
        f"ldr.w r0, [sp, #{state}]",
        "mov.w r2, sp",
        *copy("r0", "r2", 2),
    ]
    contract = f"""
void {name}(ladder_state *state, const uint32_t swaps[{n}])
  {curve.bits} steps, from the top bit of swaps down. Each doubles the state's first point, or its
  second if the bit is set, and leaves that first and the sum second. Only the first is given back.
"""
    return Function(name, contract, Code(lines, body.frame, curve.bits * body.cycles))
