/* A Cortex-M4 for each lane of the leakage check. They share one board, for the decoded code, the
 * peripherals and the state that each trace starts from, and they count no cycles. */
#ifndef SIM_LANES_H
#define SIM_LANES_H

#include "../board.h"
#include "observers/leakage.h"

enum { MEMORY_WORDS = sizeof(struct memory) / 4 };

struct tracer {
    _Alignas(64) lanes r[REGISTERS]; /* r[PC] is current after a jump, and has the Thumb bit */
    lanes apsr, fpscr;
    struct recorder recorder;

    struct board *board;
    struct core start;
    struct sim_call call;
    uint32_t pc;         /* of the instruction under way */
    uint64_t steps_left; /* of the call's limit */
    uint64_t stream;     /* the state of randombytes */
    uint32_t truth[16];  /* for each condition, a bit for each value of NZCV */

    /* Excluded code may leave unmasked values behind. To use one is a leak, but not to replace it.
     */
    uint64_t leftovers, replaced; /* registers and flags; those that this instruction writes */
    uint32_t lowest_sp;

    /* A word is copied from the board when a batch first uses it, so no batch restores memory. */
    uint64_t batch, copied_in[MEMORY_WORDS];
    _Alignas(64) lanes words[MEMORY_WORDS];
};

static inline bool has_stopped(const struct tracer *t) {
    return t->board->stop != SIM_RUNNING;
}

/* Sets the active lanes. */
static inline void put(const struct tracer *t, lanes to, const lanes value) {
    EACH_LANE (l) {
        to[l] = blend(t->recorder.active[l], value[l], to[l]);
    }
}

static inline void fill(lanes to, uint32_t value) {
    EACH_LANE (l) {
        to[l] = value;
    }
}

/* Whether the lanes of the mask all have that value. */
static inline bool all_are(const lanes values, uint32_t value, const lanes mask) {
    uint32_t difference = 0;
    EACH_LANE (l) {
        difference |= (values[l] ^ value) & mask[l];
    }
    return !difference;
}

/* traces.c. Each of these ends the run, at the instruction under way. */

void refuse(struct tracer *t, const char *cause);
void diverge(struct tracer *t);
void next_row(struct tracer *t, bool skipped); /* only if the row is not on the path */

/* lane_instructions.c */

/* Runs one instruction in the lanes of the group. */
void execute_lanes(struct tracer *t, struct insn *i, const lanes group);

/* lane_memory.c. The active lanes access memory, and there must be one. */

void load_lanes(struct tracer *t, const lanes address, unsigned size, lanes value);
/* Also gives what was there. */
void store_lanes(struct tracer *t, const lanes address, unsigned size, const lanes value,
                 lanes before);
/* Those words are again as the trace found them. */
void reset_words(struct tracer *t, uint32_t from, uint32_t to);
/* The first lane's byte, or NULL outside memory. The next lane's is a word further. */
uint8_t *lane_bytes(struct tracer *t, uint32_t address);

#endif
