/* Encodings and cycle counts, from the AVR Instruction Set Manual. */
#include "insn.h"

#define INSN(name, ...) ((struct insn){.op = OP_##name, .cycles = 1, .words = 1, __VA_ARGS__})
#pragma GCC diagnostic ignored "-Woverride-init" /* the macro gives the usual values first */

enum { IO_BASE = 0x20, LONGER = PC_BYTES - 2 }; /* cycles, for a call or a return */

static uint16_t word_at(const struct memory *memory, uint32_t address) {
    const uint8_t *bytes = memory->flash + 2 * (address % FLASH_WORDS);
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static uint32_t relative(uint32_t address, unsigned offset, unsigned bits) {
    return (address + 1 + (offset ^ 1u << (bits - 1)) - (1u << (bits - 1))) % FLASH_WORDS;
}

static struct insn with_op(enum op op, struct insn i) {
    i.op = op;
    return i;
}

/* 0000 00xx */
static struct insn decode_pairs(uint16_t w) {
    static const uint8_t kinds[] = {D_IS_SIGNED, DOUBLES, DOUBLES | D_IS_SIGNED | R_IS_SIGNED,
                                    DOUBLES | D_IS_SIGNED};
    uint8_t d = w >> 4 & 15, r = w & 15;
    switch (w >> 8) {
    case 0: return w ? INSN(UNDEFINED) : INSN(NOP);
    case 1: return INSN(MOVW, .d = 2 * d, .r = 2 * r);
    case 2:
        return INSN(MUL_OTHER, .d = 16 + d, .r = 16 + r, .variant = D_IS_SIGNED | R_IS_SIGNED,
                    .cycles = 2);
    default:
        return INSN(MUL_OTHER, .d = 16 + d % 8, .r = 16 + r % 8,
                    .variant = kinds[d / 8 * 2 + r / 8], .cycles = 2);
    }
}

/* 1001 00xx */
static struct insn decode_access(uint16_t w, uint16_t next) {
    uint8_t d = w >> 4 & 31, mode = w & 15;
    bool stores = w >> 9 & 1;
    struct insn i = with_op(stores ? OP_STORE : OP_LOAD, INSN(LOAD, .d = d, .cycles = 2));
    if (mode == 0) {
        i.variant = ABSOLUTE, i.k = next, i.words = 2;
    } else if (mode == 15) {
        i.op = stores ? OP_PUSH : OP_POP;
    } else if (mode >> 2 == 1 && !stores) {
        i = INSN(LPM, .d = d, .variant = (mode & 1) * INCREMENTS | (mode >> 1 & 1) * EXTENDED,
                 .cycles = 3);
    } else if (mode >> 2 == 1 || mode == 3 || mode == 8 || mode == 11) {
        i.op = OP_UNDEFINED;
    } else {
        i.r = mode >= 12 ? X : mode >= 8 ? Y : Z;
        i.variant = mode % 4 == 1 ? INCREMENTS : mode % 4 == 2 ? DECREMENTS : 0;
    }
    /* The manual leaves the result open if the pointer that moves is also the data. */
    bool moves = i.variant & (INCREMENTS | DECREMENTS);
    return moves && d / 2 * 2 == (i.op == OP_LPM ? Z : i.r) ? INSN(UNDEFINED) : i;
}

/* 1001 010x xxxx 100x */
static struct insn decode_control(uint16_t w) {
    uint8_t indirect = THROUGH_Z | (w & 0x10 ? EXTENDED : 0);
    if ((w & 0xFF0F) == 0x9408) {
        return INSN(SET_FLAG, .bit = w >> 4 & 7, .variant = !(w & 0x80));
    }
    if ((w & 0xFEEF) == 0x9409 && (PC_BYTES == 3 || !(w & 0x10))) {
        return w & 0x100 ? INSN(CALL, .variant = indirect, .cycles = 3 + LONGER)
                         : INSN(JUMP, .variant = indirect, .cycles = 2);
    }
    switch (w) {
    case 0x9508:
    case 0x9518:
        return INSN(RETURN, .variant = w & 0x10 ? ENABLES_INTERRUPTS : 0, .cycles = 4 + LONGER);
    case 0x9588: return INSN(SLEEP);
    case 0x9598: /* BREAK, without a debugger */
    case 0x95A8: /* WDR */ return INSN(NOP);
    case 0x95C8:
    case 0x95D8: return INSN(LPM, .variant = w & 0x10 ? EXTENDED : 0, .cycles = 3);
    default: return INSN(UNDEFINED);
    }
}

/* 1001 010x */
static struct insn decode_single(uint16_t w, uint16_t next) {
    static const uint8_t ops[] = {OP_COM, OP_NEG, OP_SWAP, OP_INC, 0,      OP_ASR,
                                  OP_LSR, OP_ROR, 0,       0,      OP_DEC, 0};
    uint8_t d = w >> 4 & 31, low = w & 15;
    uint32_t target = ((uint32_t)(2 * d + (w & 1)) << 16 | next) % FLASH_WORDS;
    if (low >= 12) {
        return w & 2 ? INSN(CALL, .k = target, .cycles = 4 + LONGER, .words = 2)
                     : INSN(JUMP, .k = target, .cycles = 3, .words = 2);
    }
    if (low == 8 || low == 9) {
        return decode_control(w);
    }
    return ops[low] ? with_op(ops[low], INSN(NOP, .d = d)) : INSN(UNDEFINED);
}

/* 1001 xxxx */
static struct insn decode_various(uint16_t w, uint16_t next, struct insn two_registers) {
    struct insn io = INSN(NOP, .k = IO_BASE + (w >> 3 & 31), .bit = w & 7, .variant = w >> 9 & 1);
    struct insn pair =
        INSN(NOP, .d = 24 + 2 * (w >> 4 & 3), .k = (w >> 2 & 48) | (w & 15), .cycles = 2);
    switch (w >> 8 & 15) {
    case 0 ... 3: return decode_access(w, next);
    case 4 ... 5: return decode_single(w, next);
    case 6 ... 7: return with_op(w & 0x100 ? OP_SBIW : OP_ADIW, pair);
    case 8 ... 11:
        io.cycles = w & 0x100 ? 1 : 2;
        return with_op(w & 0x100 ? OP_SKIP_IF_IO_BIT : OP_SET_IO_BIT, io);
    default: two_registers.cycles = 2; return with_op(OP_MUL, two_registers);
    }
}

/* 1111 xxxx */
static struct insn decode_bits(uint16_t w, uint32_t address) {
    static const uint8_t ops[] = {OP_BLD, OP_BST, OP_SKIP_IF_BIT, OP_SKIP_IF_BIT};
    if (!(w & 0x800)) {
        return INSN(BRANCH, .bit = w & 7, .variant = !(w & 0x400),
                    .k = relative(address, w >> 3 & 127, 7));
    }
    return with_op(w & 8 ? OP_UNDEFINED : ops[w >> 9 & 3],
                   INSN(NOP, .d = w >> 4 & 31, .bit = w & 7, .variant = w >> 9 & 1));
}

struct insn decode(const struct memory *memory, uint32_t address) {
    static const uint8_t on_registers[] = {0,     OP_CPC, OP_SBC, OP_ADD, OP_SKIP_IF_EQUAL,
                                           OP_CP, OP_SUB, OP_ADC, OP_AND, OP_EOR,
                                           OP_OR, OP_MOV};
    static const uint8_t on_constants[] = {[3] = OP_CP, OP_SBC, OP_SUB,
                                           OP_OR,       OP_AND, [14] = OP_MOV};
    uint16_t w = word_at(memory, address), next = word_at(memory, address + 1);
    uint8_t d = w >> 4 & 31, r = (w >> 5 & 16) | (w & 15);
    switch (w >> 12) {
    case 0 ... 2:
        if (w >> 10 == 11 && d == r && d >= Z) { /* see common/crypto_declassify.h */
            return INSN(MARK, .variant = d != Z);
        }
        return w >> 10 ? with_op(on_registers[w >> 10], INSN(NOP, .d = d, .r = r))
                       : decode_pairs(w);
    case 3 ... 7:
    case 14:
        return with_op(on_constants[w >> 12],
                       INSN(NOP, .d = 16 | d, .r = CONSTANTS + ((w >> 4 & 0xF0) | (w & 15))));
    case 8:
    case 10:
        return with_op(w & 0x200 ? OP_STORE : OP_LOAD,
                       INSN(NOP, .d = d, .r = w & 8 ? Y : Z, .cycles = 2,
                            .k = (w >> 8 & 32) | (w >> 7 & 24) | (w & 7)));
    case 9: return decode_various(w, next, INSN(NOP, .d = d, .r = r));
    case 11:
        return with_op(
            w & 0x800 ? OP_STORE : OP_LOAD,
            INSN(NOP, .d = d, .variant = ABSOLUTE, .k = IO_BASE + ((w >> 5 & 48) | (w & 15))));
    case 12: return INSN(JUMP, .k = relative(address, w & 0xFFF, 12), .cycles = 2);
    case 13: return INSN(CALL, .k = relative(address, w & 0xFFF, 12), .cycles = 3 + LONGER);
    default: return decode_bits(w, address);
    }
}
