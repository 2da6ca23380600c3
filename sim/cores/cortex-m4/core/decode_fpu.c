/* Encodings of FPv4-SP, but for its loads and stores. Capital letters are FPU registers. */
#include "encoding.h"

#include <stddef.h>

static bool registers(struct insn *i, const struct fields *f, unsigned cycles) {
    i->d = HAS('D') ? S0 + (FIELD('D') << 1 | FIELD('x')) : i->d;
    i->n = HAS('N') ? S0 + FIELD('N') : i->n;
    i->m = HAS('M') ? S0 + (FIELD('M') << HAS('y') | FIELD('y')) : i->m;
    i->variant = FIELD('v');
    i->cycles = cycles;
    i->fpu = true;
    plain_flow(i);
    if (i->op >= OP_VMLA && i->op < OP_VMOV_PAIR) {
        i->writes |= BIT(FLAG_FP_ERRORS);
    }
    return !uses_pc(i);
}

static bool accumulating(struct insn *i, const struct fields *f, unsigned cycles) {
    registers(i, f, cycles);
    i->reads |= BIT(i->d);
    return true;
}

/* VABS and VNEG only touch the sign bit. */
static bool sign_bit(struct insn *i, const struct fields *f, unsigned cycles) {
    registers(i, f, cycles);
    i->n = i->m;
    i->m = ZERO;
    i->imm = UINT32_C(1) << 31;
    return true;
}

/* variant: 2 if towards half precision, which keeps d's other half, plus 1 for the top half. */
static bool half(struct insn *i, const struct fields *f, unsigned cycles) {
    return (FIELD('v') & 2 ? accumulating : registers)(i, f, cycles);
}

static bool constant(struct insn *i, const struct fields *f, unsigned cycles) {
    i->imm = FIELD('s') << 31 | (FIELD('b') ? 0x3E000000 : 0x40000000) | i->imm << 19;
    return registers(i, f, cycles);
}

static bool compare(struct insn *i, const struct fields *f, unsigned cycles) {
    accumulating(i, f, cycles);
    i->writes = FLAGS_FPSCR;
    return true;
}

/* variant: 1 if signed, plus 2 if an integer result rounds to zero, plus 4 for fixed point.
 * imm: fraction bits. keep: the width. */
static bool integer(struct insn *i, const struct fields *f, unsigned cycles) {
    registers(i, f, cycles);
    i->variant = FIELD('s') + 2 * FIELD('z');
    i->keep = 32;
    return true;
}

static bool fixed_point(struct insn *i, const struct fields *f, unsigned cycles) {
    accumulating(i, f, cycles);
    i->m = i->d;
    i->variant = !FIELD('u') + 2 + 4;
    i->keep = FIELD('w') ? 32 : 16;
    unsigned point = FIELD('i') << 1 | FIELD('j');
    i->imm = i->keep - point;
    return point <= i->keep;
}

/* Two core registers, d and a, and two FPU registers from m. variant: 1 if towards the core. */
static bool pair(struct insn *i, const struct fields *f, unsigned cycles) {
    unsigned first = FIELD('z') ? 2 * (FIELD('y') << 4 | FIELD('M')) : FIELD('M') << 1 | FIELD('y');
    if (first > 30 || !registers(i, f, cycles)) {
        return false;
    }
    i->m = S0 + first;
    uint64_t core = BIT(i->d) | BIT(i->a), fpu = 3 * BIT(i->m);
    i->reads = i->variant ? fpu : core;
    i->writes = i->variant ? core : fpu;
    return !(i->variant && i->d == i->a);
}

static bool status(struct insn *i, const struct fields *f, unsigned cycles) {
    bool valid = registers(i, f, cycles);
    *(i->op == OP_VMRS ? &i->reads : &i->writes) = FLAGS_FPSCR;
    if (i->d == PC) {
        i->reads = BIT(FLAG_FP);
        i->writes = FLAGS_NZCV;
        return true;
    }
    return valid;
}

const struct encoding fpu_encodings[] = {
    {"11101110 0x00 NNNN DDDD 1010 Nvy0 MMMM", OP_VMLA, accumulating, 3},
    {"11101110 0x01 NNNN DDDD 1010 Nvy0 MMMM", OP_VNMLA, accumulating, 3},
    {"11101110 0x10 NNNN DDDD 1010 Nvy0 MMMM", OP_VMUL, registers, 1},
    {"11101110 0x11 NNNN DDDD 1010 Nvy0 MMMM", OP_VADD, registers, 1},
    {"11101110 1x00 NNNN DDDD 1010 N0y0 MMMM", OP_VDIV, registers, 14},
    {"11101110 1x01 NNNN DDDD 1010 Nvy0 MMMM", OP_VFNMA, accumulating, 3},
    {"11101110 1x10 NNNN DDDD 1010 Nvy0 MMMM", OP_VFMA, accumulating, 3},
    {"11101110 1x11 sbii DDDD 1010 0000 iiii", OP_ORR, constant, 1},
    {"11101110 1x11 0000 DDDD 1010 01y0 MMMM", OP_MOV, registers, 1},
    {"11101110 1x11 0000 DDDD 1010 11y0 MMMM", OP_BIC, sign_bit, 1},
    {"11101110 1x11 0001 DDDD 1010 01y0 MMMM", OP_EOR, sign_bit, 1},
    {"11101110 1x11 0001 DDDD 1010 11y0 MMMM", OP_VSQRT, registers, 14},
    {"11101110 1x11 001v DDDD 1010 v1y0 MMMM", OP_VCVT_HALF, half, 1},
    {"11101110 1x11 0100 DDDD 1010 v1y0 MMMM", OP_VCMP, compare, 1},
    {"11101110 1x11 0101 DDDD 1010 v100 0000", OP_VCMP, compare, 1},
    {"11101110 1x11 1000 DDDD 1010 s1y0 MMMM", OP_VCVT_TO_FLOAT, integer, 1},
    {"11101110 1x11 110s DDDD 1010 z1y0 MMMM", OP_VCVT_TO_FIXED, integer, 1},
    {"11101110 1x11 101u DDDD 1010 w1j0 iiii", OP_VCVT_TO_FLOAT, fixed_point, 1},
    {"11101110 1x11 111u DDDD 1010 w1j0 iiii", OP_VCVT_TO_FIXED, fixed_point, 1},

    {"11101110 0000 DDDD mmmm 1010 x001 0000", OP_MOV, registers, 1},
    {"11101110 0001 MMMM dddd 1010 y001 0000", OP_MOV, registers, 1},
    {"11101110 00x0 DDDD mmmm 1011 0001 0000", OP_MOV, registers, 1},
    {"11101110 00y1 MMMM dddd 1011 0001 0000", OP_MOV, registers, 1},
    {"11101100 010v aaaa dddd 101z 00y1 MMMM", OP_VMOV_PAIR, pair, 2},
    {"11101110 1110 0001 mmmm 1010 0001 0000", OP_VMSR, status, 1},
    {"11101110 1111 0001 dddd 1010 0001 0000", OP_VMRS, status, 1},
    {"111.11.. .... .... .... 101. .... ....", OP_UNDEFINED, NULL, 0},
    {"111.1111 .... .... .... .... .... ....", OP_UNDEFINED, NULL, 0},
    {"111.11.. .... .... .... .... .... ....", OP_NO_COPROCESSOR, NULL, 0},
    {NULL, OP_UNDEFINED, NULL, 0},
};
