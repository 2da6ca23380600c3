"""The Montgomery ladder of RFC 7748, on the state of families/ec/ec_xdh.h."""

from collections.abc import Callable, Sequence

from asmgen.curves.calls import Calls, Name
from asmgen.curves.field import E, Field, Unrolled
from asmgen.curves.kernels import copy
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Block, Code, Function, compile_block, spare

STATE = "abcdu"
Fraction = tuple[int, int]  # (A + 2) / 4 of the Montgomery curve. One of its two parts is 1.

ABOUT = "The steps of the Montgomery ladder. No branch or address depends on a secret."

STEP = """
void {}(ladder_state *state, uint32_t bit)
  doubles the first point, or the second if the bit is 1, and leaves that first and their sum second
"""


def step(f: Field[E], state: Sequence[E], a24: Fraction, give: Callable[[str, E], None]) -> None:
    """The RFC's step and names, begun and ended at A, B, C and D. Exchanging the two points changes
    only the sign of DA - CB, so just the doubling's inputs need choosing."""
    (a, b, c, d, u), (above, below) = state, a24
    plus, minus = f.select((c, d), (a, b))
    f.comment("BB")
    bb = f.square_tight(minus)
    f.comment("AA")
    aa = f.as_first_factor(f.square(plus))
    f.comment("DA + CB and DA - CB")
    total, difference = f.plus_and_minus(a, d, f.multiply(b, c))
    f.comment("x3 + z3 and x3 - z3, with x3 = (DA + CB)^2 and z3 = u (DA - CB)^2")
    c, d = f.plus_and_minus(total, total, f.multiply(f.square(difference), u))
    give("c", c)
    give("d", d)
    f.comment(f"z2 = E ({below} BB + {above} E), with E = AA - BB")
    e = f.subtract(aa, bb)
    if below > 1:
        bb = f.tighten(f.accumulate(bb, below))
    z2 = f.multiply(f.accumulate(e, above, bb), e)
    f.comment(f"x2 + z2 and x2 - z2, with x2 = {below} AA BB")
    a, b = f.plus_and_minus(aa, bb, z2)
    give("a", a)
    give("b", b)


def step_as_calls(calls: Calls, a24: Fraction) -> Calls:
    results: dict[str, Name] = {}
    step(calls, list(map(calls.argument, STATE)), a24, results.__setitem__)
    return calls.finished(results)


def small_step(name: str, routines: Routines, a24: Fraction) -> Function:
    return routines.caller(
        name, STEP.format(name), step_as_calls(Calls(), a24), routines.row(STATE)
    )


def fused_steps(
    name: str,
    field: Callable[[Block], Unrolled],
    a24: Fraction,
    bits: int,
    for_each_build: bool = False,
) -> Function:
    """The whole ladder. Each step is one block, whose operands lie in the frame. It is scheduled
    `for_each_build` where one order would cost 3% without an FPU."""
    f = field(Block())
    state, swaps, bit, floor = (4 * (f.n * len(STATE) + k) for k in range(4))
    elements = [f.in_frame(k) for k in range(len(STATE))]
    step(f, elements, a24, lambda element, value: f.store_in_frame(STATE.index(element), value))
    body = compile_block(f.block, fpu=range(32), floor=floor, dense=True)
    plain = compile_block(f.block, floor=floor, dense=True) if for_each_build else body
    assert plain.frame <= body.frame + 4 * spare.COUNT  # its spills may take the spare words' slots
    lines = [
        f"str.w r0, [sp, #{state}]",
        f"str.w r1, [sp, #{swaps}]",
        "mov.w r2, sp",
        *copy("r2", "r0", len(STATE) * f.n),
        f"movw r0, #{bits - 1}",
        "1:",
        "@ The GE flags become bit r0 of swaps",
        "lsr.w r2, r0, #5",
        "and.w r3, r0, #31",
        f"str.w r0, [sp, #{bit}]",
        "ldr.w r2, [r1, r2, lsl #2]",
        "lsr.w r2, r2, r3",
        "sbfx r2, r2, #0, #1",
        "uadd8 r2, r2, r2",
        *spare.either(body.lines, plain.lines),
        f"ldr.w r0, [sp, #{bit}]",
        f"ldr.w r1, [sp, #{swaps}]",
        "subs.w r0, r0, #1",
        "bpl.w 1b",
        f"ldr.w r0, [sp, #{state}]",
        "mov.w r2, sp",
        *copy("r0", "r2", 2 * f.n),
    ]
    contract = f"""
void {name}(ladder_state *state, const uint32_t swaps[{f.n}])
  {bits} steps, from the top bit of swaps down. Each doubles the state's first point, or its second
  if the bit is set, and leaves that first and the sum second. Only the first is given back.
"""
    code = Code(lines, body.frame, bits * body.cycles)
    return Function(name, contract, code, clobbers=list(spare.NAMES) if for_each_build else ())
