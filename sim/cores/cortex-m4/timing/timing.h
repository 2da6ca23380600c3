/* The cycle model. docs/virtual-board.md gives each rule with its source. */
#ifndef SIM_TIMING_H
#define SIM_TIMING_H

#include "../core/insn.h"
#include "chip.h"
#include "sim.h"

struct block;

#define NEVER UINT64_MAX

enum { VARIATION_SKIPPED = 0x80 };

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

struct remembered_timing {
    uint64_t entry, signature, exit;
    uint32_t cycles; /* zero while the slot is empty */
};

/* The flash interface with wait states: one line at a time, a prefetch buffer and two caches. */
struct flash_port {
    unsigned wait_states;
    bool prefetch, instruction_cache, data_cache;
    uint32_t next_fetch;                      /* the core's next word */
    uint64_t word_due;                        /* when the word in flight can be decoded */
    uint32_t line, ahead;                     /* the line in use and the prefetched one, or 0 */
    uint64_t ahead_due, free_at;              /* cycles */
    uint32_t instructions[INSTRUCTION_LINES]; /* most recently used first */
    uint32_t data[DATA_LINES];
};

/* Wait cycles for a fetch or a load that is requested at `now`. */
unsigned flash_fetch(struct flash_port *port, uint32_t address, uint64_t now);
unsigned flash_load(struct flash_port *port, uint32_t address, uint64_t now);

/* One instruction's cycles, and how many of them are stalls of each kind. */
struct cost {
    unsigned cycles, stalls[STALL_KINDS];
};

struct cost time_instruction(struct board *b, const struct insn *i, bool jumped);
unsigned division_cycles(uint32_t dividend, uint32_t divisor, bool is_signed);
void refill_pipeline(struct board *b, uint32_t target);

/* Brings the count up to the start of `end`; jumped says that the one before it branched. */
void time_until(struct board *b, struct insn *end, bool jumped);
void time_block(struct board *b, struct block *block, struct insn *end, bool jumped);
void spend_cycles(struct board *b, uint64_t cycles);

#endif
