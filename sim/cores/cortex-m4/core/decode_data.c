/* Encodings of data processing: logic, arithmetic, multiplication and the DSP extension. */
#include "encoding.h"

#include <stddef.h>

enum { LSL, LSR, ASR, ROR };

enum {
    SETS_OUTSIDE_IT = 1, /* 16-bit forms set the flags unless they are in an IT block */
    SETS = 2,
    N_IS_D = 4,
    N_IS_SP = 8,
    D_IS_SP = 16,
    WORDS = 32, /* the immediate counts words */
    SHORT = SETS_OUTSIDE_IT | N_IS_D,
};

static void set_shift(struct insn *i, unsigned type, unsigned amount) {
    if (amount == 0 && (type == LSR || type == ASR)) {
        amount = 32;
    }
    uint32_t low = amount == 32 ? 0 : UINT32_MAX >> amount;
    i->imm = 0;
    i->rotate = (type == LSL ? 32 - amount : amount) & 31;
    i->keep = type == LSL ? UINT32_MAX << amount : type == ROR ? UINT32_MAX : low;
    i->sign = type == ASR ? ~low : 0;
    i->variant = amount == 0 ? CARRY_KEPT : type == LSL ? 32 - amount : amount - 1;
}

static bool alu_flow(struct insn *i, bool sets_flags) {
    bool logical = i->op < OP_ADD;
    plain_flow(i);
    if (i->op == OP_ADC || i->op == OP_SBC) {
        i->reads |= BIT(FLAG_C);
    }
    if (sets_flags) {
        i->op++;
        i->writes |= !logical ? FLAGS_NZCV : FLAGS_NZ | (i->variant != CARRY_KEPT) * BIT(FLAG_C);
    } else if (i->op == OP_ORR && i->n == ZERO && i->m != ZERO && i->variant == CARRY_KEPT) {
        i->op = OP_MOV;
    }
    return !uses_pc(i);
}

static bool sets_flags(const struct insn *i, const struct fields *f, unsigned how) {
    return FIELD('s') || how & SETS || (how & SETS_OUTSIDE_IT && !in_it_block(i));
}

/* A register or a plain immediate, and the 16-bit shifts. */
static bool alu(struct insn *i, const struct fields *f, unsigned how) {
    i->d = how & D_IS_SP ? SP : i->d;
    i->n = how & N_IS_D ? i->d : how & N_IS_SP ? SP : i->n;
    if (HAS('m')) {
        set_shift(i, FIELD('t'), FIELD('i'));
    } else {
        i->imm <<= how & WORDS ? 2 : 0;
        i->variant = CARRY_KEPT;
    }
    if (i->n == PC && !HAS('m')) { /* ADR */
        i->imm = ((i->pc + 4) & ~3u) + (i->op == OP_SUB ? -i->imm : i->imm);
        i->op = OP_ADD;
        i->n = ZERO;
    }
    return alu_flow(i, sets_flags(i, f, how));
}

static bool adr(struct insn *i, const struct fields *f, unsigned how) {
    i->n = PC;
    return alu(i, f, how);
}

/* The 16-bit ADD and MOV of any two registers, the PC among them. */
static bool high_registers(struct insn *i, const struct fields *f, unsigned how) {
    if (i->d == PC) {
        i->imm = how & N_IS_D ? i->pc + 4 : 0;
        i->op = OP_ADD_PC;
        i->jump = JUMP_IN_EXECUTE;
        i->reads = BIT(i->m);
        return i->m != PC;
    }
    if (i->m != PC) {
        return alu(i, f, how);
    }
    i->n = how & N_IS_D ? i->d : ZERO;
    i->m = ZERO;
    i->imm = i->pc + 4;
    return alu_flow(i, false);
}

/* The 32-bit forms, with a shifted register or a modified immediate. */
static bool wide(struct insn *i, const struct fields *f, unsigned how) {
    static const uint8_t ops[16] = {[0] = OP_AND,  [1] = OP_BIC, [2] = OP_ORR,  [3] = OP_ORN,
                                    [4] = OP_EOR,  [8] = OP_ADD, [10] = OP_ADC, [11] = OP_SBC,
                                    [13] = OP_SUB, [14] = OP_RSB};
    static const uint32_t repeat[] = {1, 0x00010001, 0x01000100, 0x01010101};
    i->op = ops[FIELD('o')];
    if (i->d == PC && FIELD('s') &&
        (i->op == OP_AND || i->op == OP_EOR || i->op == OP_ADD || i->op == OP_SUB)) {
        i->d = DISCARD; /* TST, TEQ, CMN, CMP */
    }
    if (i->n == PC && (i->op == OP_ORR || i->op == OP_ORN)) {
        i->n = ZERO; /* MOV, MVN */
    }
    if (HAS('m')) {
        set_shift(i, FIELD('t'), FIELD('i'));
    } else if (i->imm < 0x400) {
        i->imm = (i->imm & 0xFF) * repeat[i->imm >> 8];
        i->variant = CARRY_KEPT;
    } else {
        i->imm = ror32(0x80 | (i->imm & 0x7F), i->imm >> 7);
        i->variant = i->imm >> 31 ? CARRY_SET : CARRY_CLEAR;
    }
    if (!i->op || !alu_flow(i, sets_flags(i, f, how))) {
        return false;
    }
    if (FIELD('t') == ROR && FIELD('i') == 0) {
        i->variant = i->op == OP_MOV ? OP_ORR : i->op;
        i->op = OP_RRX;
        i->reads |= BIT(FLAG_C);
        i->writes |= FIELD('s') * BIT(FLAG_C);
    }
    return true;
}

static bool plain(struct insn *i, const struct fields *f, unsigned writes_flag) {
    i->a = i->a == PC ? ZERO : i->a; /* a multiplication that accumulates nothing */
    i->variant = FIELD('v');
    plain_flow(i);
    if (writes_flag) { /* Q is sticky; the flag is no source of the result */
        i->writes |= BIT(writes_flag);
    }
    return !uses_pc(i);
}

/* variant: the type of shift, plus 4 if it sets the flags. */
static bool register_shift(struct insn *i, const struct fields *f, unsigned how) {
    i->n = how & N_IS_D ? i->d : i->n;
    bool valid = plain(i, f, 0), sets = sets_flags(i, f, how);
    i->variant = (HAS('t') ? FIELD('t') : how >> 8) + 4 * sets;
    i->writes |= sets * (FLAGS_NZ | BIT(FLAG_C));
    return valid;
}

static bool short_multiply(struct insn *i, const struct fields *f, unsigned how) {
    i->m = i->d;
    if (sets_flags(i, f, how)) {
        i->op = OP_MULS;
        i->writes = FLAGS_NZ;
    }
    return plain(i, f, 0);
}

/* d is the low word and a the high one. */
static bool long_multiply(struct insn *i, const struct fields *f, unsigned accumulates) {
    i->variant = FIELD('v');
    i->writes = BIT(i->d) | BIT(i->a);
    i->reads = BIT(i->n) | BIT(i->m) | (accumulates ? i->writes : 0);
    return !uses_pc(i) && i->d != i->a;
}

static bool divide(struct insn *i, const struct fields *f, unsigned how) {
    i->unit = UNIT_DIVIDE;
    return plain(i, f, how);
}

static bool extend(struct insn *i, const struct fields *f, unsigned keep) {
    i->n = i->n == PC ? ZERO : i->n;
    i->rotate = 8 * FIELD('r');
    i->keep = keep;
    if (i->op == OP_ADD && i->n == ZERO) {
        i->op = OP_ORR;
    }
    return plain(i, f, 0);
}

/* MOVT, BFI, BFC and PKH are all INSERT: the bits of `field` come from the shifted operand or
 * from imm, and the others from n. */
static bool move_top(struct insn *i, const struct fields *f, unsigned how) {
    i->n = i->d;
    i->imm = (FIELD('j') << 12 | i->imm) << 16;
    i->field = 0xFFFF0000;
    return plain(i, f, how);
}

static bool move_wide(struct insn *i, const struct fields *f, unsigned how) {
    i->imm |= FIELD('j') << 12;
    return plain(i, f, how);
}

static bool insert_field(struct insn *i, const struct fields *f, unsigned how) {
    unsigned low = FIELD('l'), high = FIELD('h');
    i->n = i->d;
    i->m = i->m == PC ? ZERO : i->m;
    i->rotate = -low & 31;
    i->field = i->keep = UINT32_MAX << low & UINT32_MAX >> (31 - high);
    return plain(i, f, how) && high >= low;
}

static bool extract_field(struct insn *i, const struct fields *f, unsigned how) {
    i->rotate = FIELD('l');
    i->keep = UINT32_MAX >> (31 - FIELD('v'));
    return plain(i, f, how) && FIELD('l') + FIELD('v') < 32;
}

static bool pack(struct insn *i, const struct fields *f, unsigned how) {
    set_shift(i, FIELD('t') ? ASR : LSL, FIELD('i'));
    i->field = FIELD('t') ? 0xFFFF : 0xFFFF0000;
    return plain(i, f, how);
}

/* variant: 1 if unsigned. imm: the width. */
static bool saturate(struct insn *i, const struct fields *f, unsigned how) {
    set_shift(i, FIELD('t') ? ASR : LSL, FIELD('i'));
    i->imm = FIELD('w') + !FIELD('v');
    return plain(i, f, how);
}

/* variant: the operation in bits 3-5, unsigned in bit 2, then 0 plain, 1 saturating, 2 halving. */
static bool parallel(struct insn *i, const struct fields *f, unsigned how) {
    unsigned kind = FIELD('v') & 3, operation = FIELD('v') >> 3;
    return plain(i, f, kind == 0 ? how : 0) && kind != 3 && operation % 4 != 3;
}

static bool select_bytes(struct insn *i, const struct fields *f, unsigned how) {
    i->reads = BIT(FLAG_GE);
    return plain(i, f, how);
}

/* The unary operations name their operand twice. */
static bool unary(struct insn *i, const struct fields *f, unsigned how) {
    return plain(i, f, how) && i->n == i->m;
}

const struct encoding data_encodings[] = {
    {"0001100 mmm nnn ddd", OP_ADD, alu, SETS_OUTSIDE_IT},
    {"0001101 mmm nnn ddd", OP_SUB, alu, SETS_OUTSIDE_IT},
    {"0001110 iii nnn ddd", OP_ADD, alu, SETS_OUTSIDE_IT},
    {"0001111 iii nnn ddd", OP_SUB, alu, SETS_OUTSIDE_IT},
    {"000tt iiiii mmm ddd", OP_ORR, alu, SETS_OUTSIDE_IT},
    {"00100 ddd iiiiiiii", OP_ORR, alu, SETS_OUTSIDE_IT},
    {"00101 nnn iiiiiiii", OP_SUB, alu, SETS},
    {"00110 ddd iiiiiiii", OP_ADD, alu, SHORT},
    {"00111 ddd iiiiiiii", OP_SUB, alu, SHORT},
    {"010000 0000 mmm ddd", OP_AND, alu, SHORT},
    {"010000 0001 mmm ddd", OP_EOR, alu, SHORT},
    {"010000 0010 mmm ddd", OP_SHIFT, register_shift, SHORT | LSL << 8},
    {"010000 0011 mmm ddd", OP_SHIFT, register_shift, SHORT | LSR << 8},
    {"010000 0100 mmm ddd", OP_SHIFT, register_shift, SHORT | ASR << 8},
    {"010000 0101 mmm ddd", OP_ADC, alu, SHORT},
    {"010000 0110 mmm ddd", OP_SBC, alu, SHORT},
    {"010000 0111 mmm ddd", OP_SHIFT, register_shift, SHORT | ROR << 8},
    {"010000 1000 mmm nnn", OP_AND, alu, SETS},
    {"010000 1001 nnn ddd", OP_RSB, alu, SETS_OUTSIDE_IT},
    {"010000 1010 mmm nnn", OP_SUB, alu, SETS},
    {"010000 1011 mmm nnn", OP_ADD, alu, SETS},
    {"010000 1100 mmm ddd", OP_ORR, alu, SHORT},
    {"010000 1101 nnn ddd", OP_MLA, short_multiply, SETS_OUTSIDE_IT},
    {"010000 1110 mmm ddd", OP_BIC, alu, SHORT},
    {"010000 1111 mmm ddd", OP_ORN, alu, SETS_OUTSIDE_IT},
    {"01000100 d mmmm ddd", OP_ADD, high_registers, N_IS_D},
    {"01000101 n mmmm nnn", OP_SUB, alu, SETS},
    {"01000110 d mmmm ddd", OP_ORR, high_registers, 0},
    {"10100 ddd iiiiiiii", OP_ADD, adr, WORDS},
    {"10101 ddd iiiiiiii", OP_ADD, alu, N_IS_SP | WORDS},
    {"10110000 0 iiiiiii", OP_ADD, alu, D_IS_SP | N_IS_SP | WORDS},
    {"10110000 1 iiiiiii", OP_SUB, alu, D_IS_SP | N_IS_SP | WORDS},
    {"10110010 00 mmm ddd", OP_EXTEND, extend, 0xFFFF},
    {"10110010 01 mmm ddd", OP_EXTEND, extend, 0xFF},
    {"10110010 10 mmm ddd", OP_ADD, extend, 0xFFFF},
    {"10110010 11 mmm ddd", OP_ADD, extend, 0xFF},
    {"10111010 00 mmm ddd", OP_REV, plain, 0},
    {"10111010 01 mmm ddd", OP_REV16, plain, 0},
    {"10111010 11 mmm ddd", OP_REVSH, plain, 0},

    {"1110101 0110 0 nnnn 0 iii dddd ii t0 mmmm", OP_INSERT, pack, 0},
    {"1110101 oooo s nnnn 0 iii dddd ii tt mmmm", OP_AND, wide, 0},
    {"11110 i 0 oooo s nnnn 0 iii dddd iiiiiiii", OP_AND, wide, 0},
    {"11110 i 1 00000 nnnn 0 iii dddd iiiiiiii", OP_ADD, alu, 0},
    {"11110 i 1 01010 nnnn 0 iii dddd iiiiiiii", OP_SUB, alu, 0},
    {"11110 i 1 00100 jjjj 0 iii dddd iiiiiiii", OP_ORR, move_wide, 0},
    {"11110 i 1 01100 jjjj 0 iii dddd iiiiiiii", OP_INSERT, move_top, 0},
    {"11110 0 1 1v010 mmmm 0 000 dddd 0000 wwww", OP_SAT16, saturate, FLAG_Q},
    {"11110 0 1 1v010 .... 0 000 .... 00.. ....", OP_UNDEFINED, NULL, 0},
    {"11110 0 1 1v0t0 mmmm 0 iii dddd ii0 wwwww", OP_SAT, saturate, FLAG_Q},
    {"11110 0 1 10100 mmmm 0 lll dddd ll0 vvvvv", OP_SBFX, extract_field, 0},
    {"11110 0 1 11100 mmmm 0 lll dddd ll0 vvvvv", OP_ORR, extract_field, 0},
    {"11110 0 1 10110 mmmm 0 lll dddd ll0 hhhhh", OP_INSERT, insert_field, 0},

    {"11111010 0tts nnnn 1111 dddd 0000 mmmm", OP_SHIFT, register_shift, 0},
    {"11111010 0000 nnnn 1111 dddd 10rr mmmm", OP_EXTEND, extend, 0xFFFF},
    {"11111010 0001 nnnn 1111 dddd 10rr mmmm", OP_ADD, extend, 0xFFFF},
    {"11111010 001v nnnn 1111 dddd 10rr mmmm", OP_EXTEND16, extend, 0x00FF00FF},
    {"11111010 0100 nnnn 1111 dddd 10rr mmmm", OP_EXTEND, extend, 0xFF},
    {"11111010 0101 nnnn 1111 dddd 10rr mmmm", OP_ADD, extend, 0xFF},
    {"11111010 1vvv nnnn 1111 dddd 0vvv mmmm", OP_PARALLEL, parallel, FLAG_GE},
    {"11111010 1000 nnnn 1111 dddd 10vv mmmm", OP_QADD, plain, FLAG_Q},
    {"11111010 1001 nnnn 1111 dddd 1000 mmmm", OP_REV, unary, 0},
    {"11111010 1001 nnnn 1111 dddd 1001 mmmm", OP_REV16, unary, 0},
    {"11111010 1001 nnnn 1111 dddd 1010 mmmm", OP_RBIT, unary, 0},
    {"11111010 1001 nnnn 1111 dddd 1011 mmmm", OP_REVSH, unary, 0},
    {"11111010 1010 nnnn 1111 dddd 1000 mmmm", OP_SEL, select_bytes, 0},
    {"11111010 1011 nnnn 1111 dddd 1000 mmmm", OP_CLZ, unary, 0},

    {"11111011 0000 nnnn aaaa dddd 0000 mmmm", OP_MLA, plain, 0},
    {"11111011 0000 .... 1111 .... 0001 ....", OP_UNDEFINED, NULL, 0},
    {"11111011 0000 nnnn aaaa dddd 0001 mmmm", OP_MLS, plain, 0},
    {"11111011 0001 nnnn aaaa dddd 00vv mmmm", OP_SMLAXY, plain, FLAG_Q},
    {"11111011 0011 nnnn aaaa dddd 000v mmmm", OP_SMLAWY, plain, FLAG_Q},
    {"11111011 0110 .... 1111 .... 000. ....", OP_UNDEFINED, NULL, 0},
    {"11111011 0010 nnnn aaaa dddd 000v mmmm", OP_SMLAD, plain, FLAG_Q},
    {"11111011 0100 nnnn aaaa dddd 000v mmmm", OP_SMLSD, plain, FLAG_Q},
    {"11111011 0101 nnnn aaaa dddd 000v mmmm", OP_SMMLA, plain, 0},
    {"11111011 0110 nnnn aaaa dddd 000v mmmm", OP_SMMLS, plain, 0},
    {"11111011 0111 nnnn aaaa dddd 0000 mmmm", OP_USADA8, plain, 0},
    {"11111011 1000 nnnn dddd aaaa 0000 mmmm", OP_SMULL, long_multiply, false},
    {"11111011 1001 nnnn 1111 dddd 1111 mmmm", OP_SDIV, divide, 0},
    {"11111011 1010 nnnn dddd aaaa 0000 mmmm", OP_UMULL, long_multiply, false},
    {"11111011 1011 nnnn 1111 dddd 1111 mmmm", OP_UDIV, divide, 0},
    {"11111011 1100 nnnn dddd aaaa 0000 mmmm", OP_SMLAL, long_multiply, true},
    {"11111011 1100 nnnn dddd aaaa 10vv mmmm", OP_SMLALXY, long_multiply, true},
    {"11111011 110v nnnn dddd aaaa 110v mmmm", OP_SMLALD, long_multiply, true},
    {"11111011 1110 nnnn dddd aaaa 0000 mmmm", OP_UMLAL, long_multiply, true},
    {"11111011 1110 nnnn dddd aaaa 0110 mmmm", OP_UMAAL, long_multiply, true},
    {NULL, OP_UNDEFINED, NULL, 0},
};
