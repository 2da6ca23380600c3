"""Montgomery ladders, as families/ec/ec_ladder.h has them: RFC 7748's, and one for prime curves."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from asmgen.curves.calls import Calls, Name
from asmgen.curves.field import E, Field, Unrolled
from asmgen.curves.kernels import copy
from asmgen.curves.subroutines import Routines
from asmgen.m4 import Block, Code, Function, compile_block, spare

Fraction = tuple[int, int]  # (A + 2) / 4 of the Montgomery curve. One of its two parts is 1.
Give = Callable[[str, E], None]  # takes an element of the next state, as soon as it is made

ABOUT = "The steps of the Montgomery ladder. No branch or address depends on a secret."

STEP = """
void {}(ladder_state *state, uint32_t bit)
  doubles the first point, or the second if the bit is 1, and leaves that first and their sum second
"""


def _xdh_step(f: Field[E], state: Sequence[E], give: Give[E], a24: Fraction) -> None:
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


def _co_z_step(f: Field[E], state: Sequence[E], give: Give[E]) -> None:
    """Hamburg's, of 2020. The points Q and R lie on a line with P, so that the three sum to zero.
    With one Z for all, the state is Z^2 (x - x_P) of each, the slope times Z, and 2 y_P Z^3. The
    step takes R to 2 R and Q to Q - R."""
    r, q, m, y = state
    r, q = f.select((q, r), (r, q))
    f.comment("Y = 2 y_R Z^3, and F = Y (Q - R), by which Z is multiplied")
    y_r, e = f.tighten(f.accumulate(f.multiply(m, r), 2, y)), f.tighten(f.subtract(q, r))
    factor, g = f.tighten(f.multiply(y_r, e)), f.square_tight(e)
    y = f.as_first_factor(f.multiply(f.multiply(y, factor), g))
    m, r = f.multiply(m, factor), f.tighten(f.multiply(r, g))
    f.comment("The next state")
    h = f.square_tight(y_r)
    k = f.add(h, m)
    give("q", f.multiply(f.add(k, m), h))
    give("m", f.subtract(r, k))
    give("r", f.add(f.square(r), y))
    give("y", f.multiply(y, h))


@dataclass(frozen=True)
class Ladder:
    state: str  # a letter for each element
    given_back: int  # how many of those the whole ladder gives
    step: Callable[[Field[Any], Sequence[Any], Give[Any]], None]

    def as_calls(self, calls: Calls, is_grouped: bool = False) -> Calls:
        results: dict[str, Name] = {}
        self.step(calls, list(map(calls.argument, self.state)), results.__setitem__)
        if is_grouped:
            calls.group()
        return calls.finished(results)

    def small(self, name: str, calls: Calls, routines: Routines) -> Function:
        """One step."""
        calls = self.as_calls(calls, is_grouped=True)
        return routines.caller(name, STEP.format(name), calls, routines.row(self.state))

    def fused(
        self,
        name: str,
        field: Callable[[Block], Unrolled],
        bits: int,
        for_each_build: bool = False,
        has_spare_words: bool = True,
    ) -> Function:
        """All steps. Each is one block, whose operands lie in the frame. It is scheduled
        `for_each_build` where one order would cost 3% without an FPU. Spare words save cycles at a
        slow clock, but take more bytes than the stack, which a fast clock pays for."""
        f, count = field(Block()), len(self.state)
        state, swaps, bit, floor = (4 * (f.n * count + k) for k in range(4))
        elements = [f.in_frame(k) for k in range(count)]
        self.step(f, elements, lambda letter, x: f.store_in_frame(self.state.index(letter), x))
        body = compile_block(f.block, fpu=range(32 if has_spare_words else 0), floor=floor)
        plain = compile_block(f.block, floor=floor) if for_each_build else body
        assert plain.frame <= body.frame + 4 * spare.COUNT  # it may spill to the spare words' slots
        lines = [
            f"str.w r0, [sp, #{state}]",
            f"str.w r1, [sp, #{swaps}]",
            "mov.w r2, sp",
            *copy("r2", "r0", count * f.n),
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
            *copy("r0", "r2", self.given_back * f.n),
        ]
        contract = f"""
void {name}(ladder_state *state, const uint32_t swaps[{f.n}])
  {bits} steps, from the top bit of swaps down. Each doubles the state's first point, or its second
  if the bit is set, and leaves that first and the sum second.
  The first {self.given_back} elements are given back.
"""
        code = Code(lines, body.frame, bits * body.cycles)
        return Function(name, contract, code, clobbers=list(spare.NAMES) if for_each_build else ())


def xdh(a24: Fraction) -> Ladder:
    return Ladder("abcdu", 2, partial(_xdh_step, a24=a24))


CO_Z = Ladder("rqmy", 4, _co_z_step)
