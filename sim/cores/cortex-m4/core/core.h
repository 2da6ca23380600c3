/* The Cortex-M4F: registers, blocks of decoded instructions, and exceptions. */
#ifndef SIM_CORE_H
#define SIM_CORE_H

#include "../timing/timing.h"
#include "insn.h"

#include <stddef.h>

struct board;

enum { CONTROL_NPRIV = 1, CONTROL_SPSEL = 2, CONTROL_FPCA = 4 };

struct core {
    uint32_t r[REGISTERS]; /* r[PC] is current between blocks, and in the slow paths */
    uint32_t n, z;         /* N is the top bit of n; Z is set when z is zero */
    uint32_t c, v, q, ge;
    uint32_t fpscr;
    uint32_t other_sp; /* whichever of MSP and PSP is not in r[SP] */
    uint32_t ipsr, control, primask, faultmask, basepri;
    uint8_t itstate;
    bool thumb, exclusive, asleep;
};

static inline uint32_t get_apsr(const struct core *c) {
    return (c->n & 1u << 31) | (c->z == 0) << 30 | c->c << 29 | c->v << 28 | c->q << 27 |
           c->ge << 16;
}

static inline void set_nzcv(struct core *c, uint32_t bits) {
    c->n = bits;
    c->z = !(bits >> 30 & 1);
    c->c = bits >> 29 & 1;
    c->v = bits >> 28 & 1;
}

static inline bool holds(const struct core *c, unsigned cond) {
    bool n = c->n >> 31, z = c->z == 0, result;
    switch (cond >> 1) {
    case 0: result = z; break;
    case 1: result = c->c; break;
    case 2: result = n; break;
    case 3: result = c->v; break;
    case 4: result = c->c && !z; break;
    case 5: result = n == c->v; break;
    case 6: result = n == c->v && !z; break;
    default: return true;
    }
    return result ^ (cond & 1);
}

uint32_t get_xpsr(const struct core *c);
void set_xpsr(struct core *c, uint32_t xpsr);

static inline uint32_t add_with_carry(struct core *c, uint32_t x, uint32_t y, uint32_t carry) {
    uint64_t sum = (uint64_t)x + y + carry;
    c->n = c->z = (uint32_t)sum;
    c->c = (uint32_t)(sum >> 32);
    c->v = ((x ^ c->n) & (y ^ c->n)) >> 31;
    return c->n;
}

/* Blocks */

enum { BLOCK_LENGTH = BLOCK_BYTES / 2 + 4, BLOCK_TIMINGS = 8, BLOCK_STARTS = FLASH_SIZE / 2 };

struct block {
    unsigned next_timing, length;
    bool breakpoint, marker; /* at its first instruction */
    bool is_kept;            /* only then are its timings remembered */
    struct remembered_timing timings[BLOCK_TIMINGS];
    struct insn insns[]; /* length of them, then an OP_END whose pc is the next address */
};

struct blocks {
    struct block *scratch; /* for what is never kept: code in RAM, the middle of an IT block */
    size_t kept;
    struct block **singles;         /* as `at`, of one instruction each; NULL until one is needed */
    struct block *at[BLOCK_STARTS]; /* by halfword of flash */
};

bool blocks_init(struct blocks *blocks);
void forget_code(struct board *b);
struct block *block_at_pc(struct board *b);
/* A block of that instruction alone, so that a step does not decode all that follows it. */
struct block *instruction_at_pc(struct board *b);

/* Execution */

/* Runs from i until the block ends, a branch is taken or something needs attention. Returns the
 * instruction after the last that completed, and leaves the address to go on from in r[PC]. */
struct insn *execute(struct board *b, struct insn *i, bool *jumped);

void execute_arithmetic(struct core *c, const struct insn *i);
void execute_fpu(struct core *c, const struct insn *i);
/* These return false after raising a fault. */
bool execute_system(struct board *b, struct insn *i);
bool bus_load(struct board *b, struct insn *i, uint32_t address, unsigned size, uint32_t *value);
bool bus_store(struct board *b, struct insn *i, uint32_t address, unsigned size, uint32_t value);
bool claim_fpu(struct board *b, struct insn *i);

/* Exceptions */

enum {
    NMI = 2,
    HARD_FAULT,
    MEM_MANAGE,
    BUS_FAULT,
    USAGE_FAULT,
    SVCALL = 11,
    PENDSV = 14,
    SYSTICK,
    FIRST_IRQ,
    EXCEPTIONS = FIRST_IRQ + INTERRUPTS,
};

/* Each is its bit in CFSR. */
enum fault {
    FAULT_EXECUTE_NEVER = 0,
    FAULT_FETCH = 8,
    FAULT_BUS = 9,
    FAULT_UNSTACKING = 11,
    FAULT_STACKING = 12,
    FAULT_UNDEFINED = 16,
    FAULT_ARM_STATE = 17,
    FAULT_RETURN = 18,
    FAULT_COPROCESSOR = 19,
    FAULT_UNALIGNED = 24,
    FAULT_DIVIDE = 25,
    FAULT_BREAKPOINT = 32, /* a hard fault at once, with no bit */
};

enum { CCR_UNALIGN_TRP = 8, CCR_DIV_0_TRP = 16, FPCCR_LSPACT = 1 };

struct exceptions {
    bool pending[EXCEPTIONS], active[EXCEPTIONS], enabled[EXCEPTIONS];
    uint8_t priority[EXCEPTIONS];
    uint32_t vtor, prigroup, ccr, cfsr, hfsr, bfar, cpacr, fpccr, fpcar, fpdscr;
};

void reset_core(struct board *b);
/* Both return false, for the instruction to give up with. */
bool raise_fault(struct board *b, enum fault fault);
bool raise_fault_at(struct board *b, enum fault fault, uint32_t address);
void swap_stacks(struct core *c);
void raise_svc(struct board *b);
unsigned pending_exception(const struct board *b);
void take_pending_exception(struct board *b);
void return_from_exception(struct board *b, uint32_t exc_return);

#endif
