/* Tells the observers how data flows through the Cortex-M4's instructions. */
#ifndef SIM_WATCH_H
#define SIM_WATCH_H

#include "../core/insn.h"

#include <stddef.h>

struct board;

/* The core's one hook. While each_instruction is set, it runs an instruction at a time and calls
 * after_instruction for each. Otherwise it runs whole blocks, which have no test for the hook. */

struct instruction_watch {
    bool each_instruction;
    const struct sim_watchpoint *points;
    size_t count;
    void (*hook)(uint32_t address);
};

void after_instruction(struct board *b, const struct insn *i);

/* Markers: what crypto_declassify and crypto_classify leave in an ELF file */

struct operand {
    uint8_t reg; /* or ZERO */
    uint32_t offset;
};

struct marker {
    uint32_t pc;
    bool secret, in_memory;
    struct operand object, size; /* object: a register, or an address if in_memory */
};

struct markers {
    struct marker *all; /* by rising pc */
    size_t count;
};

bool read_markers(struct markers *markers, const uint8_t *section, size_t size);
const struct marker *marker_at(const struct markers *markers, uint32_t pc);

static inline bool has_marker(const struct markers *markers, uint32_t pc) {
    return markers->count && marker_at(markers, pc);
}

/* Marked bits in registers and flags. The tracker holds those in memory. */

struct register_taint {
    uint64_t secret; /* registers and flags with a secret bit */
    uint64_t partly; /* those of them for which `bits` says which */
    uint32_t bits[REGISTERS];
};

/* The shortest way to follow an instruction, which is chosen when it is decoded. */
enum flow {
    FLOW_ANY,   /* it may leak, or has a rule of its own */
    FLOW_LOADS, /* one word */
    FLOW_STORES,
    FLOW_MOVES,    /* any other data, from or to memory */
    FLOW_COMPUTES, /* from registers, and makes nothing secret unless it reads a secret */
    FLOW_SPREADS,  /* likewise, and an operand that is all secret makes all that it writes so */
    FLOW_MIXES,    /* likewise, for any secret bit */
};

enum flow flow_of(const struct insn *i);

void apply_markers(struct board *b, uint32_t pc);
/* Takes a block that has just run, and SP as it was before. */
void track_block(struct board *b, const struct insn *first, const struct insn *end, uint32_t sp);
/* An exception frame that is known to lie in RAM: a word for each register, then one of flags. */
void taint_stack(struct board *b, uint32_t address, uint64_t registers, uint64_t flags);
void taint_unstack(struct board *b, uint32_t address, uint64_t registers, uint64_t flags);

#endif
