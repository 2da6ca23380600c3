/* What watches a run without changing it: the call stack, the profiler and the secret tracker. */
#ifndef SIM_OBSERVERS_H
#define SIM_OBSERVERS_H

#include "../core/insn.h"
#include "../sim.h"

struct cost;
struct profile;

/* Calls */

enum { CALL_DEPTH = 4096 };

struct call {
    uint32_t returns_to;
    uint32_t node; /* the profiler's, for the caller */
};

struct call_stack {
    unsigned depth;
    struct call calls[CALL_DEPTH];
};

void enter_call(struct board *b, uint32_t returns_to);
/* Takes any indirect jump, and unwinds if it goes to where a recent call returns to. */
void leave_call(struct board *b, uint32_t target);
struct sim_backtrace trace_calls(const struct board *b, uint32_t pc);

/* Profile */

void profile_instruction(struct board *b, const struct insn *i, const struct cost *cost);
void profile_wait(struct board *b, uint64_t cycles);
uint32_t profile_call(struct board *b);
void profile_return(struct board *b, uint32_t node);
void profile_free(struct profile *profile);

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

/* Secrets */

void apply_markers(struct board *b, uint32_t pc);
void track_secrets(struct board *b, const struct insn *first, const struct insn *end);
/* An exception frame that is known to lie in RAM: a word for each register, then one of flags. */
void taint_stack(struct board *b, uint32_t address, uint64_t registers, uint64_t flags);
void taint_unstack(struct board *b, uint32_t address, uint64_t registers, uint64_t flags);
void taint_call(struct board *b, uint32_t returns_to);
void taint_return(struct board *b);

#endif
