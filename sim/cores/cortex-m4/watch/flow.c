/* A word can hold public and secret bits. Where code packs such words and takes them apart again,
 * the rules here keep the bits apart: copies, shifts, logic, sums and packed arithmetic. Any other
 * operation makes all that it writes secret if anything that it reads is. */
#include "flow.h"

#include "../core/core.h"

/* Where each flag lies in APSR, and then in FPSCR. */
static const uint32_t flag_bits[] = {
    [FLAG_N] = 1u << 31, [FLAG_Z] = 1 << 30,   [FLAG_C] = 1 << 29,    [FLAG_V] = 1 << 28,
    [FLAG_Q] = 1 << 27,  [FLAG_GE] = 15 << 16, [FLAG_FP] = 15u << 28, [FLAG_FP_ERRORS] = 0x9F,
};

uint32_t get_flags(const struct register_taint *t, uint64_t flags) {
    uint32_t bits = 0;
    for (flags &= t->secret; flags; flags &= flags - 1) {
        bits |= flag_bits[__builtin_ctzll(flags)];
    }
    return bits;
}

void set_flags(struct register_taint *t, uint64_t flags, uint32_t bits) {
    for (; flags; flags &= flags - 1) {
        unsigned flag = (unsigned)__builtin_ctzll(flags);
        set(t, flag, bits & flag_bits[flag]);
    }
}

/* Carries only go up. */
static uint32_t from_lowest_up(uint32_t bits) {
    return bits | -bits;
}

/* A public zero decides a bit of an AND, and a public one a bit of an OR. */
static void logic(struct register_taint *t, const struct insn *i) {
    uint32_t n = get(t, i->n), m = get(t, i->m), operand = shifted(i, m), result = n | operand;
    uint32_t x = i->left, y = shifted(i, i->right) | i->imm;
    switch (i->op) {
    case OP_AND ... OP_ANDS: result &= (x | n) & (y | operand); break;
    case OP_BIC ... OP_BICS: result &= (x | n) & (~y | operand); break;
    case OP_ORR ... OP_ORRS: result &= (~x | n) & (~y | operand); break;
    case OP_ORN ... OP_ORNS: result &= (~x | n) & (y | operand); break;
    default: result = i->n == i->m && i->variant == CARRY_KEPT ? 0 : result; break;
    }
    if (i->writes & FLAGS_NZ) {
        bool is_masked_by_register =
            i->n != ZERO && i->m != ZERO; /* which another run may change */
        set_all(t, BIT(FLAG_N), result && (is_masked_by_register ? n | operand : result) >> 31);
        set_all(t, BIT(FLAG_Z), result != 0);
        set_all(t, i->writes & BIT(FLAG_C), i->variant < 32 && m >> i->variant & 1);
    }
    set(t, i->d, result);
}

/* Without the carry flag. A bit is public if it is the same in the least and the greatest sum. */
static uint32_t sum(const struct register_taint *t, const struct insn *i) {
    uint32_t n = get(t, i->n), operand = shifted(i, get(t, i->m)), carry = i->op >= OP_SUB;
    uint32_t x = i->left, y = shifted(i, i->right) | i->imm;
    x = i->op >= OP_RSB ? ~x : x;
    y = i->op == OP_SUB || i->op == OP_SUBS ? ~y : y;
    uint32_t least = (x & ~n) + (y & ~operand) + carry, most = (x | n) + (y | operand) + carry;
    return n | operand | (least ^ most);
}

static uint32_t half(uint32_t bits, bool top) {
    return top ? bits >> 16 : bits & 0xFFFF;
}

/* All the bits of each lane that has a secret one. */
static uint32_t whole_lanes(uint32_t bits, unsigned width) {
    uint32_t result = 0;
    for (uint32_t lane = (1u << width) - 1; lane; lane <<= width) {
        result |= bits & lane ? lane : 0;
    }
    return result;
}

/* An operation that only moves bits moves their marks in the same way. */
static uint32_t moved(const struct insn *i, uint32_t n, uint32_t m) {
    struct core marks;
    marks.c = 0;
    marks.r[i->n] = n, marks.r[i->m] = m, marks.r[i->a] = 0;
    execute_arithmetic(&marks, i);
    return marks.r[i->d];
}

/* The secret bits of Rd, given that an operand has some. */
static uint32_t result_bits(const struct register_taint *t, const struct insn *i) {
    uint32_t n = get(t, i->n), m = get(t, i->m), a = get(t, i->a);
    switch (i->op) {
    case OP_ADD ... OP_ADDS:
    case OP_SUB ... OP_SUBS:
    case OP_RSB ... OP_RSBS: return sum(t, i);
    case OP_MLA:
    case OP_MLS:
    case OP_MULS: return from_lowest_up(n | m | a);
    case OP_SMLAXY: return half(n, i->variant & 2) | half(m, i->variant & 1) | a ? ALL : 0;
    case OP_SMLAWY: return n | half(m, i->variant & 1) | a ? ALL : 0;
    case OP_SHIFT: return m & 0xFF || i->n == i->m ? ALL : moved(i, n, i->right);
    case OP_EXTEND: return i->n == ZERO ? moved(i, 0, m) : ALL;
    case OP_EXTEND16: return i->n == ZERO ? moved(i, 0, m) : whole_lanes(n | shifted(i, m), 16);
    case OP_SBFX:
    case OP_RBIT:
    case OP_REV ... OP_REVSH: return moved(i, m, m);
    case OP_SEL: return t->secret & BIT(FLAG_GE) ? ALL : n | m;
    case OP_PARALLEL: {
        unsigned lanes = i->variant >> 3 & 3;
        return whole_lanes(n | (lanes == 2 ? ror32(m, 16) : m), lanes ? 16 : 8);
    }
    default: return ALL;
    }
}

static void arithmetic(struct register_taint *t, const struct insn *i) {
    uint64_t reads = i->reads, carry = t->secret & BIT(FLAG_C);
    if (i->op >= OP_SUB && i->op <= OP_SBCS && i->n == i->m && i->variant == CARRY_KEPT) {
        reads &= BIT(FLAG_C); /* x - x does not depend on x */
    }
    uint32_t bits = t->secret & reads ? result_bits(t, i) : 0;
    bool is_shift = i->op == OP_SHIFT; /* its carry is a bit that has left, or is kept */
    set_all(t, i->writes, is_shift ? t->secret & reads : bits);
    if (bits != ALL && i->writes & BIT(i->d)) {
        set(t, i->d, bits);
    }
    t->secret |= is_shift ? carry : 0;
}

void compute(struct register_taint *t, const struct insn *i) {
    if (i->op == OP_MOV) {
        set(t, i->d, get(t, i->m));
    } else if (i->op >= OP_AND && i->op < OP_ADD) {
        logic(t, i);
    } else if (i->op == OP_INSERT) {
        set(t, i->d, (get(t, i->n) & ~i->field) | (shifted(i, get(t, i->m)) & i->field));
    } else if (i->op == OP_VMOV_PAIR) {
        set(t, i->variant ? i->d : i->m, get(t, i->variant ? i->m : i->d));
        set(t, i->variant ? i->a : i->m + 1, get(t, i->variant ? i->m + 1 : i->a));
    } else if (i->op == OP_MRS || (i->op == OP_VMRS && i->d != PC)) {
        set(t, i->d, get_flags(t, i->reads));
    } else if (i->op == OP_MSR || i->op == OP_VMSR) {
        set_flags(t, i->writes, get(t, i->n) | get(t, i->m));
    } else {
        arithmetic(t, i);
    }
}

/* It must agree with compute and result_bits. */
static enum flow arithmetic_flow(const struct insn *i) {
    bool keeps_every_bit = i->m == ZERO || i->keep == ALL, is_twice = i->n == i->m;
    switch (i->op) {
    case OP_MOV: return FLOW_SPREADS;
    case OP_EOR:
    case OP_ADD ... OP_ADDS:
    case OP_SUB ... OP_SUBS:
    case OP_RSB ... OP_RSBS: return keeps_every_bit && !is_twice ? FLOW_SPREADS : FLOW_COMPUTES;
    case OP_MLA:
    case OP_SMLAXY:
    case OP_SMLAWY:
    case OP_PARALLEL: return FLOW_SPREADS;
    case OP_SBC ... OP_SBCS: return is_twice ? FLOW_COMPUTES : FLOW_MIXES;
    case OP_ADC ... OP_ADCS:
    case OP_UMULL ... OP_UMAAL:
    case OP_SMULL ... OP_SMMLS: return FLOW_MIXES;
    default: return FLOW_COMPUTES;
    }
}

enum flow flow_of(const struct insn *i) {
    bool is_special = i->op == OP_SHIFT || i->op >= OP_VMLA || i->unit == UNIT_DIVIDE;
    if (is_special || i->jump || i->cond != COND_ALWAYS || i->writes & (BIT(SP) | BIT(PC))) {
        return FLOW_ANY;
    }
    if (!accesses_memory(i)) {
        return arithmetic_flow(i);
    }
    if (i->bytes == 4 && i->unit < UNIT_LOAD_MULTIPLE) {
        return i->unit == UNIT_LOAD ? FLOW_LOADS : FLOW_STORES;
    }
    return FLOW_MOVES;
}
