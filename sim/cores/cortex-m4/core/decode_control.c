/* Encodings of branches, hints and system instructions. A direct branch has its target in imm. */
#include "encoding.h"

#include <stddef.h>

static bool branch_by(struct insn *i, uint32_t halfwords, unsigned bits) {
    i->imm = i->pc + 4 + 2 * (uint32_t)sign_extend(halfwords, bits);
    i->jump = JUMP_IN_DECODE;
    i->writes = i->op == OP_BL ? BIT(LR) : 0;
    return true;
}

/* variant: the condition. */
static bool conditional(struct insn *i, const struct fields *f, unsigned bits) {
    uint32_t top = FIELD('s') << 2 | FIELD('k') << 1 | FIELD('j');
    branch_by(i, top << 17 | i->imm, bits);
    i->variant = FIELD('c');
    return !in_it_block(i) && i->variant < COND_ALWAYS;
}

static bool unconditional(struct insn *i, const struct fields *f, unsigned bits) {
    uint32_t s = FIELD('s'), top = s << 2 | (FIELD('j') == s) << 1 | (FIELD('k') == s);
    return branch_by(i, top << 21 | i->imm, bits);
}

static bool compare_and_branch(struct insn *i, const struct fields *f, unsigned bits) {
    branch_by(i, FIELD('i'), bits);
    i->jump = JUMP_IN_EXECUTE;
    i->reads = BIT(i->n);
    return !in_it_block(i);
}

static bool indirect(struct insn *i, const struct fields *f, unsigned links) {
    i->jump = FIELD('m') == LR && !links ? JUMP_IN_DECODE : JUMP_IN_EXECUTE;
    i->reads = BIT(i->m);
    i->writes = links ? BIT(LR) : 0;
    return i->m != PC;
}

static bool if_then(struct insn *i, const struct fields *f, unsigned unit) {
    unsigned cond = FIELD('i') >> 4, mask = FIELD('i') & 15;
    i->unit = unit;
    return !in_it_block(i) && (cond < COND_ALWAYS || (cond == COND_ALWAYS && !(mask & (mask - 1))));
}

static bool hint(struct insn *i, const struct fields *f, unsigned unit) {
    (void)f;
    i->unit = unit;
    return true;
}

/* An ISB refills the pipeline, as a branch to the next instruction does. */
static bool barrier(struct insn *i, const struct fields *f, unsigned how) {
    (void)f, (void)how;
    i->imm = i->pc + 4;
    i->jump = JUMP_IN_EXECUTE;
    return true;
}

/* imm: the special register. variant: the mask of MSR, or the bits of CPS. */
static bool special(struct insn *i, const struct fields *f, unsigned cycles) {
    i->variant = FIELD('v');
    i->cycles = cycles;
    plain_flow(i);
    if (i->op == OP_MRS && i->imm < 4) {
        i->reads |= FLAGS_APSR;
    } else if (i->op == OP_MSR && i->imm < 4) {
        i->writes |=
            (i->variant & 2 ? FLAGS_NZCV | BIT(FLAG_Q) : 0) | (i->variant & 1) * BIT(FLAG_GE);
    }
    return !uses_pc(i);
}

const struct encoding control_encodings[] = {
    {"010001110 mmmm 000", OP_BX, indirect, false},
    {"010001111 mmmm 000", OP_BLX, indirect, true},
    {"1011 00i1 iiiii nnn", OP_CBZ, compare_and_branch, 7},
    {"1011 10i1 iiiii nnn", OP_CBNZ, compare_and_branch, 7},
    {"10110110 011v 00vv", OP_CPS, special, 2},
    {"10111110 iiiiiiii", OP_BKPT, NULL, 0},
    {"10111111 0011 0000", OP_WAIT, NULL, 0},
    {"10111111 .... 0000", OP_NOP, hint, UNIT_NOP},
    {"10111111 iiiiiiii", OP_NOP, if_then, UNIT_IT},
    {"1101 1111 iiiiiiii", OP_SVC, NULL, 0},
    {"1101 cccc iiiiiiii", OP_BCOND, conditional, 8},
    {"11100 iiiiiiiiiii", OP_B, unconditional, 11},

    {"11110 0 11100 0 nnnn 1000 vv00 iiiiiiii", OP_MSR, special, 2},
    {"11110 0 11111 0 1111 1000 dddd iiiiiiii", OP_MRS, special, 2},
    {"11110 0 11101 0 1111 1000 0000 00000011", OP_WAIT, NULL, 0},
    {"11110 0 11101 0 1111 1000 0000 ........", OP_NOP, hint, UNIT_NOP},
    {"11110 0 11101 1 1111 1000 1111 0010 1111", OP_CLREX, NULL, 0},
    {"11110 0 11101 1 1111 1000 1111 010. ....", OP_NOP, hint, UNIT_ALU},
    {"11110 0 11101 1 1111 1000 1111 0110 ....", OP_B, barrier, 0},
    {"11110 s cccc iiiiii 10j0k iiiiiiiiiii", OP_BCOND, conditional, 20},
    {"11110 s iiiiiiiiii 10j1k iiiiiiiiiii", OP_B, unconditional, 24},
    {"11110 s iiiiiiiiii 11j1k iiiiiiiiiii", OP_BL, unconditional, 24},
    {NULL, OP_UNDEFINED, NULL, 0},
};
