/* The cycle model. docs/platforms/virtual-board.md gives each rule with its source. */
#ifndef SIM_TIMING_H
#define SIM_TIMING_H

#include "../core/insn.h"
#include "chip.h"
#include "flash.h"
#include "sim.h"

struct block;

#define NEVER UINT64_MAX

/* The fetch of a branch's target takes the last cycles of the branch, and of what came before. */
enum { FETCH_CYCLES = 3 };

enum { VARIATION_MISSES = 0x40, VARIATION_SKIPPED = 0x80 };

/* What the last instruction left for the next to meet. It is small, so that it can key a cache. */
struct pipeline {
    union {
        struct {
            uint8_t ready;    /* halfwords that can be decoded */
            uint8_t arriving; /* halfwords in flight */
            uint8_t busy;     /* cycles for which it holds the execute stage */
            uint8_t last;     /* its enum tail, and above that its bank and two flags */
            uint16_t results; /* core registers that are not yet fit to form an address */
            uint16_t base;    /* the base register that it wrote back */
        };
        uint64_t word;
    };
};

/* What a block took, up to the fetch of a branch's target. */
struct remembered_timing {
    uint64_t entry, signature, exit;
    uint32_t cycles; /* zero while the slot is empty */
    struct flash_change flash;
    uint64_t passage; /* the profiler's record of it */
};

static inline uint64_t mix(uint64_t hash, uint64_t word) {
    uint64_t mixed = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return mixed ^ mixed >> 29;
}

/* One instruction's cycles, and how many of them are stalls of each kind. */
struct cost {
    unsigned cycles, stalls[STALL_KINDS];
};

/* If it jumped, fetch_target must follow, which gives the cycles that flash adds. */
struct cost time_instruction(struct board *b, const struct insn *i, bool jumped);
unsigned fetch_target(struct board *b);
unsigned division_cycles(uint32_t dividend, uint32_t divisor, bool is_signed);
void refill_pipeline(struct board *b, uint32_t target);

/* Brings the count up to the start of `end`; jumped says that the one before it branched. */
void time_until(struct board *b, struct insn *end, bool jumped);
void time_block(struct board *b, struct block *block, struct insn *end, bool jumped);
void spend_cycles(struct board *b, uint64_t cycles);

#endif
