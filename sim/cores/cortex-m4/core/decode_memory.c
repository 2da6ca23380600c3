/* Encodings of loads and stores, the FPU's among them. Every one accesses n + (m << rotate) + imm
 * and then adds step to n. */
#include "encoding.h"

#include <stddef.h>

enum { BASE_SP = 1, BASE_PC = 2, DOWN = 4 };

static uint32_t directed(const struct fields *f, uint32_t offset) {
    return HAS('u') && !FIELD('u') ? -offset : offset;
}

static bool is_load(const struct insn *i) {
    return i->unit == UNIT_LOAD || i->unit == UNIT_LOAD_MULTIPLE;
}

/* Applies the P, U and W bits to an offset, and resolves a literal's address. */
static bool indexed(struct insn *i, const struct fields *f, uint32_t offset, uint64_t data) {
    offset = directed(f, offset);
    i->imm = HAS('p') && !FIELD('p') ? 0 : offset;
    i->step = FIELD('w') ? offset : 0;
    *(is_load(i) ? &i->writes : &i->reads) = data;
    if (i->n == PC) {
        i->n = ZERO;
        i->imm += (i->pc + 4) & ~3u;
        return is_load(i) && !FIELD('w');
    }
    return !(FIELD('w') && data & BIT(i->n)) && !(HAS('p') && !FIELD('p') && !FIELD('w'));
}

static bool single(struct insn *i, const struct fields *f, unsigned how) {
    static const uint8_t bytes[] = {[OP_LDR] = 4,   [OP_LDRH] = 2, [OP_LDRSH] = 2, [OP_LDRB] = 1,
                                    [OP_LDRSB] = 1, [OP_STR] = 4,  [OP_STRH] = 2,  [OP_STRB] = 1};
    enum op op = i->op;
    i->unit = op <= OP_LDRSB ? UNIT_LOAD : UNIT_STORE;
    i->bytes = bytes[op];
    i->n = how & BASE_SP ? SP : how & BASE_PC ? PC : i->n;
    i->rotate = FIELD('l');
    if (!indexed(i, f, i->size == 2 ? i->imm * i->bytes : i->imm, BIT(i->d)) || i->m == PC) {
        return false;
    }
    if (i->d == PC) {
        i->jump = JUMP_AFTER_LOAD;
        return op == OP_LDR;
    }
    if (i->bytes == 4 && i->m == ZERO && i->step == 0) {
        i->op = op == OP_LDR ? OP_LDR_OFFSET : OP_STR_OFFSET;
    }
    return true;
}

static bool wide_single(struct insn *i, const struct fields *f, unsigned how) {
    static const uint8_t ops[16] = {OP_STRB, OP_LDRB, OP_STRH,        OP_LDRH,
                                    OP_STR,  OP_LDR,  [9] = OP_LDRSB, [11] = OP_LDRSH};
    i->op = ops[FIELD('o')];
    bool plain_offset = !HAS('p') || (FIELD('p') && !FIELD('u') && !FIELD('w'));
    if (i->d == PC && (i->op == OP_LDRB || i->op == OP_LDRSB) && plain_offset) {
        i->op = OP_NOP; /* PLD and PLI */
        return true;
    }
    return i->op && single(i, f, how);
}

static void set_multiple(struct insn *i, bool load, unsigned words) {
    i->unit = load ? UNIT_LOAD_MULTIPLE : UNIT_STORE_MULTIPLE;
    i->bytes = 4 * words;
    i->cycles = 1 + words;
}

static bool dual(struct insn *i, const struct fields *f, unsigned how) {
    (void)how;
    set_multiple(i, i->op == OP_LDRD, 2);
    return indexed(i, f, 4 * i->imm, BIT(i->d) | BIT(i->a)) && !uses_pc(i) &&
           !(i->op == OP_LDRD && i->d == i->a);
}

static bool list(struct insn *i, uint64_t registers, bool down, bool write_back) {
    bool load = i->op == OP_LDM;
    set_multiple(i, load, __builtin_popcountll(registers));
    *(load ? &i->writes : &i->reads) = registers;
    i->imm = down ? -i->bytes : 0;
    i->step = !write_back ? 0 : down ? -i->bytes : i->bytes;
    i->jump = registers & BIT(PC) ? JUMP_AFTER_LOAD : JUMP_NONE;
    return registers && i->n != PC && !(registers & BIT(SP)) && (load || !i->jump);
}

static bool short_multiple(struct insn *i, const struct fields *f, unsigned how) {
    uint64_t registers = FIELD('r') | FIELD('x') << (i->op == OP_LDM ? PC : LR);
    i->n = how & BASE_SP ? SP : i->n;
    return list(i, registers, how & DOWN, i->op == OP_STM || !(registers & BIT(i->n)));
}

static bool wide_multiple(struct insn *i, const struct fields *f, unsigned how) {
    uint64_t registers = FIELD('r');
    return list(i, registers, how & DOWN, FIELD('w')) && i->bytes > 4 &&
           !(FIELD('w') && registers & BIT(i->n)) && registers >> LR != 3;
}

/* The first register of an FPU transfer: z says that it counts doubles. */
static unsigned first_fpu(const struct fields *f) {
    return FIELD('z') ? 2 * (FIELD('x') << 4 | FIELD('v')) : FIELD('v') << 1 | FIELD('x');
}

static bool fpu_multiple(struct insn *i, const struct fields *f, unsigned how) {
    unsigned first = first_fpu(f), words = i->imm;
    i->fpu = true;
    return first + words <= 32 && !(FIELD('z') && words & 1) &&
           list(i, (BIT(words) - 1) << first << S0, how & DOWN, how & DOWN || FIELD('w'));
}

static bool fpu_single(struct insn *i, const struct fields *f, unsigned how) {
    (void)how;
    unsigned first = first_fpu(f), words = 1 + FIELD('z');
    i->fpu = true;
    set_multiple(i, i->op == OP_LDM, words);
    return first < 32 && indexed(i, f, 4 * i->imm, (BIT(words) - 1) << first << S0);
}

/* STREX leaves its status in a. */
static bool exclusive(struct insn *i, const struct fields *f, unsigned bytes) {
    i->unit = i->op == OP_LDREX ? UNIT_LOAD : UNIT_STORE_MULTIPLE;
    i->cycles = 2;
    i->bytes = bytes;
    i->writes = BIT(i->a);
    return !uses_pc(i) && indexed(i, f, 4 * i->imm, BIT(i->d));
}

static bool table_branch(struct insn *i, const struct fields *f, unsigned how) {
    (void)how;
    i->unit = UNIT_LOAD_MULTIPLE;
    i->jump = JUMP_AFTER_LOAD;
    i->cycles = 3;
    i->rotate = FIELD('h');
    i->bytes = 1 + FIELD('h');
    if (i->n == PC) {
        i->n = ZERO;
        i->imm = i->pc + 4;
    }
    return i->m != PC;
}

const struct encoding memory_encodings[] = {
    {"01001 ddd iiiiiiii", OP_LDR, single, BASE_PC},
    {"0101000 mmm nnn ddd", OP_STR, single, 0},
    {"0101001 mmm nnn ddd", OP_STRH, single, 0},
    {"0101010 mmm nnn ddd", OP_STRB, single, 0},
    {"0101011 mmm nnn ddd", OP_LDRSB, single, 0},
    {"0101100 mmm nnn ddd", OP_LDR, single, 0},
    {"0101101 mmm nnn ddd", OP_LDRH, single, 0},
    {"0101110 mmm nnn ddd", OP_LDRB, single, 0},
    {"0101111 mmm nnn ddd", OP_LDRSH, single, 0},
    {"01100 iiiii nnn ddd", OP_STR, single, 0},
    {"01101 iiiii nnn ddd", OP_LDR, single, 0},
    {"01110 iiiii nnn ddd", OP_STRB, single, 0},
    {"01111 iiiii nnn ddd", OP_LDRB, single, 0},
    {"10000 iiiii nnn ddd", OP_STRH, single, 0},
    {"10001 iiiii nnn ddd", OP_LDRH, single, 0},
    {"10010 ddd iiiiiiii", OP_STR, single, BASE_SP},
    {"10011 ddd iiiiiiii", OP_LDR, single, BASE_SP},
    {"1011010 x rrrrrrrr", OP_STM, short_multiple, BASE_SP | DOWN},
    {"1011110 x rrrrrrrr", OP_LDM, short_multiple, BASE_SP},
    {"11000 nnn rrrrrrrr", OP_STM, short_multiple, 0},
    {"11001 nnn rrrrrrrr", OP_LDM, short_multiple, 0},

    {"1110100 010 w0 nnnn rrrrrrrrrrrrrrrr", OP_STM, wide_multiple, 0},
    {"1110100 010 w1 nnnn rrrrrrrrrrrrrrrr", OP_LDM, wide_multiple, 0},
    {"1110100 100 w0 nnnn rrrrrrrrrrrrrrrr", OP_STM, wide_multiple, DOWN},
    {"1110100 100 w1 nnnn rrrrrrrrrrrrrrrr", OP_LDM, wide_multiple, DOWN},
    {"1110100 001 00 nnnn dddd aaaa iiiiiiii", OP_STREX, exclusive, 4},
    {"1110100 001 01 nnnn dddd 1111 iiiiiiii", OP_LDREX, exclusive, 4},
    {"1110100 011 00 nnnn dddd 1111 0100 aaaa", OP_STREX, exclusive, 1},
    {"1110100 011 00 nnnn dddd 1111 0101 aaaa", OP_STREX, exclusive, 2},
    {"1110100 011 01 nnnn dddd 1111 0100 1111", OP_LDREX, exclusive, 1},
    {"1110100 011 01 nnnn dddd 1111 0101 1111", OP_LDREX, exclusive, 2},
    {"1110100 011 01 nnnn 1111 0000 000h mmmm", OP_TABLE_BRANCH, table_branch, 0},
    {"1110100 pu1 w0 nnnn dddd aaaa iiiiiiii", OP_STRD, dual, 0},
    {"1110100 pu1 w1 nnnn dddd aaaa iiiiiiii", OP_LDRD, dual, 0},

    {"1111100 o u ooo 1111 dddd iiiiiiiiiiii", OP_LDR, wide_single, BASE_PC},
    {"1111100 o 1 ooo nnnn dddd iiiiiiiiiiii", OP_LDR, wide_single, 0},
    {"1111100 o 0 ooo nnnn dddd 1puw iiiiiiii", OP_LDR, wide_single, 0},
    {"1111100 o 0 ooo nnnn dddd 000000 ll mmmm", OP_LDR, wide_single, 0},

    {"1110110 1u x 00 nnnn vvvv 101z iiiiiiii", OP_STM, fpu_single, 0},
    {"1110110 1u x 01 nnnn vvvv 101z iiiiiiii", OP_LDM, fpu_single, 0},
    {"1110110 01 x w0 nnnn vvvv 101z iiiiiiii", OP_STM, fpu_multiple, 0},
    {"1110110 01 x w1 nnnn vvvv 101z iiiiiiii", OP_LDM, fpu_multiple, 0},
    {"1110110 10 x 10 nnnn vvvv 101z iiiiiiii", OP_STM, fpu_multiple, DOWN},
    {"1110110 10 x 11 nnnn vvvv 101z iiiiiiii", OP_LDM, fpu_multiple, DOWN},
    {NULL, OP_UNDEFINED, NULL, 0},
};
