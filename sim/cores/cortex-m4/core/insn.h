/* A decoded instruction: what to execute, and what the timing model and observers need of it. */
#ifndef SIM_INSN_H
#define SIM_INSN_H

#include <stdbool.h>
#include <stdint.h>

/* One file holds core and FPU registers, so a VMOV is a MOV and a VLDM an LDM. ZERO stands in for
 * an absent source and DISCARD for an absent destination. The flags have numbers only so that a
 * 64-bit mask can name everything that an instruction reads or writes. */
enum {
    SP = 13,
    LR,
    PC,
    ZERO,
    DISCARD,
    FLAG_N,
    FLAG_Z,
    FLAG_C,
    FLAG_V,
    FLAG_Q,
    FLAG_GE,
    FLAG_FP,        /* the result of VCMP */
    FLAG_FP_ERRORS, /* the cumulative exception bits of FPSCR */
    S0 = 32,
    REGISTERS = 64
};

#define BIT(n) (UINT64_C(1) << (n))
#define FLAGS_NZ (BIT(FLAG_N) | BIT(FLAG_Z))
#define FLAGS_NZCV (FLAGS_NZ | BIT(FLAG_C) | BIT(FLAG_V))
#define FLAGS_APSR (FLAGS_NZCV | BIT(FLAG_Q) | BIT(FLAG_GE))
#define FLAGS_FPSCR (BIT(FLAG_FP) | BIT(FLAG_FP_ERRORS))

/* The operations with a handler of their own in execute.c. Each that sets flags follows the one
 * that does not. */
/* clang-format off */
#define FAST_OPS(X)                                                                      \
    X(END) X(GUARD) X(SLOW) X(NOP) X(MOV)                                                \
    X(AND) X(ANDS) X(BIC) X(BICS) X(ORR) X(ORRS) X(ORN) X(ORNS) X(EOR) X(EORS)           \
    X(ADD) X(ADDS) X(ADC) X(ADCS) X(SUB) X(SUBS) X(SBC) X(SBCS) X(RSB) X(RSBS)           \
    X(INSERT) X(MLA) X(UMULL) X(UMLAL) X(UMAAL) X(SMLAXY) X(SMLAWY)                      \
    X(LDR_OFFSET) X(LDR) X(LDRH) X(LDRSH) X(LDRB) X(LDRSB) X(LDRD) X(LDM)                \
    X(STR_OFFSET) X(STR) X(STRH) X(STRB) X(STRD) X(STM)                                  \
    X(B) X(BCOND) X(CBZ) X(CBNZ) X(BL) X(BX) X(BLX)

enum op {
#define X(name) OP_##name,
    FAST_OPS(X)
#undef X
    /* arithmetic.c */
    OP_SHIFT, OP_RRX, OP_MULS, OP_MLS, OP_SMULL, OP_SMLAL, OP_SMLALXY, OP_SMLAD, OP_SMLSD,
    OP_SMLALD, OP_SMMLA, OP_SMMLS, OP_SDIV, OP_UDIV, OP_SBFX, OP_EXTEND, OP_EXTEND16, OP_CLZ,
    OP_RBIT, OP_REV, OP_REV16, OP_REVSH, OP_SAT, OP_SAT16, OP_QADD, OP_PARALLEL, OP_SEL, OP_USADA8,
    /* fpu.c */
    OP_VMLA, OP_VNMLA, OP_VFMA, OP_VFNMA, OP_VMUL, OP_VADD, OP_VDIV, OP_VSQRT, OP_VCMP,
    OP_VCVT_HALF, OP_VCVT_TO_FLOAT, OP_VCVT_TO_FIXED, OP_VMOV_PAIR, OP_VMRS, OP_VMSR,
    /* system.c */
    OP_UNDEFINED, OP_FETCH_FAULT, OP_NO_COPROCESSOR, OP_BKPT, OP_SVC, OP_WAIT, OP_CPS, OP_MRS,
    OP_MSR, OP_LDREX, OP_STREX, OP_CLREX, OP_TABLE_BRANCH, OP_ADD_PC,
};
/* clang-format on */

/* While bits are tracked, logic and addition get handlers that keep their operands' values. */
#define WATCHED(op) (OP_SHIFT + (op) - OP_AND)

/* How an instruction uses the pipeline. */
enum unit {
    UNIT_ALU, /* one cycle; also anything with a fixed count in .cycles */
    UNIT_NOP,
    UNIT_IT,
    UNIT_DIVIDE,
    UNIT_LOAD,
    UNIT_STORE,
    UNIT_LOAD_MULTIPLE, /* LDM, LDRD, VLDR, VLDM: nothing overlaps these */
    UNIT_STORE_MULTIPLE,
};

/* When the target of a branch is known. */
enum jump { JUMP_NONE, JUMP_IN_DECODE, JUMP_IN_EXECUTE, JUMP_AFTER_LOAD };

/* Where a logical operation's carry comes from; 0 to 31 is that bit of Rm. */
enum { CARRY_CLEAR = 32, CARRY_SET, CARRY_KEPT };

enum { COND_ALWAYS = 14 };

/* A block of instructions ends at a multiple of this, or with the IT block that crosses one. */
enum { BLOCK_BYTES = 2048 };

struct insn {
    uint8_t handler; /* OP_GUARD, or what guarded holds */
    uint8_t d, n, m, a;
    uint8_t rotate;  /* operand: rotation of Rm. Access: left shift of Rm */
    uint8_t variant; /* by operation: carry source, halves, lanes... */
    uint8_t guarded; /* the handler to run once the condition and the FPU are checked */
    uint32_t imm;
    union {
        uint32_t address; /* left by an access: its lowest address */
        uint32_t latency; /* left by a division: its cycles */
        uint32_t field;   /* INSERT: the bits that change */
        uint32_t left;    /* left by watched arithmetic: the value of Rn */
    };
    union {
        struct {
            uint32_t keep, sign; /* operand: bits kept of the rotated Rm; bits set by its sign */
        };
        struct {
            uint32_t step;  /* access: what write-back adds to Rn */
            uint32_t bytes; /* access: how many are moved */
        };
    };
    uint64_t reads, writes; /* for an access, its data alone: not Rn or Rm */
    uint32_t pc;
    union {
        uint32_t right;  /* left by watched or slow arithmetic: the value of Rm */
        uint32_t misses; /* left by a load from flash with wait states: lines not in the cache */
    };
    uint8_t op, unit, cycles, size, cond, itstate;
    uint8_t jump : 2;
    bool fpu : 1;
    uint8_t flow : 3; /* its enum flow, while bits are tracked */
    bool skipped;
};

static inline uint32_t ror32(uint32_t x, unsigned n) {
    return x >> (n & 31) | x << (-n & 31);
}

static inline int32_t sign_extend(uint32_t x, unsigned bits) {
    return (int32_t)(x << (32 - bits)) >> (32 - bits);
}

/* Every immediate shift, zero extension and unsigned bit field is this one formula. */
static inline uint32_t shifted(const struct insn *i, uint32_t m) {
    return (ror32(m, i->rotate) & i->keep) | ((uint32_t)((int32_t)m >> 31) & i->sign);
}

static inline bool accesses_memory(const struct insn *i) {
    return i->unit >= UNIT_LOAD;
}

static inline uint64_t address_registers(const struct insn *i) {
    return accesses_memory(i) ? (BIT(i->n) | BIT(i->m)) & ~BIT(ZERO) : 0;
}

/* Each word of a bit-band alias stands for one bit of SRAM or of a peripheral. */
static inline bool is_bit_band(uint32_t address) {
    return address >> 25 == 0x11 || address >> 25 == 0x21;
}

static inline uint32_t bit_band_byte(uint32_t alias) {
    return (alias & 0xF0000000) | (alias >> 5 & 0xFFFFF);
}

static inline bool is_wide(uint16_t first) {
    return first >= 0xE800;
}

/* Decodes the instruction at pc, and returns the IT state that follows it. */
uint8_t decode(struct insn *i, uint32_t pc, uint16_t first, uint16_t second, uint8_t itstate);

#endif
