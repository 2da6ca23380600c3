"""Kernels that call others, for folders that have no flash to spare for their own products."""

from asmgen.bignum.words import once
from asmgen.field.montgomery import Field, Writer
from asmgen.m4 import REGISTERS, Block, Code, Function, Place, compile_block

CALL_CYCLES = 5  # three arguments and a branch


def fp_sqr(_: Field, fp_mul: Function) -> Code:
    return Code(["mov.w r2, r1", f"bl {fp_mul.name}"], 0, CALL_CYCLES + fp_mul.cycles)


def fp2_sqr(field: Field, fp_mul: Function) -> Code:
    """Puts a0 - a1, a0 + a1 and 2 a0 on the stack in one pass, and multiplies twice."""
    w, size = Writer(field), 4 * field.n
    a0, a1 = once(w.part(w.a, 0)), once(w.part(w.a, 1))
    factors = (
        w.difference(a0, a1, field.operand),
        w.sum_beside_chain(a1, a0),
        w.sum_beside_chain(a0, a0),
    )
    for k in range(field.n):
        for row, factor in enumerate(factors):
            w.block.write(Place("sp", row * size + 4 * k), factor(k))
    w.block.results = {"r4": w.c, "r5": w.a}
    first = compile_block(w.block, REGISTERS, floor=3 * size)
    products = [
        "@ 2 a0 a1",
        f"addw r0, r4, #{size}",
        f"addw r1, sp, #{2 * size}",
        f"addw r2, r5, #{size}",
        f"bl {fp_mul.name}",
        "@ (a0 - a1) (a0 + a1)",
        "mov.w r0, r4",
        "mov.w r1, sp",
        f"addw r2, sp, #{size}",
        f"bl {fp_mul.name}",
    ]
    cycles = first.cycles + 2 * (CALL_CYCLES + fp_mul.cycles)
    return Code([*first.lines, *products], first.frame, cycles)


def fp2_prepare(field: Field) -> Block:
    """A plain factor is a copy of the element."""
    w = Writer(field)
    for part in range(2):
        w.store(w.part(w.a, part), part)
    return w.block


def fp2_mul_by(fp2_mul: Function) -> Code:
    return Code([f"bl {fp2_mul.name}"], 0, CALL_CYCLES + fp2_mul.cycles)


SQUARINGS = {"fp_sqr": fp_sqr, "fp2_sqr": fp2_sqr}
