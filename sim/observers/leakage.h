/* Turns the values that a core moves into rows of samples, and adds them up for a t-test.
 *
 * The traces of a t-test all take one path, so a core runs SIM_LANES of them in step, each in one
 * lane of the host's vectors. A row's sums are then visited once for all of those. */
#ifndef SIM_LEAKAGE_H
#define SIM_LEAKAGE_H

#include "sim.h"

typedef uint32_t lanes[SIM_LANES];

/* No lane reads another's values, even where two of the arrays are one. */
#ifdef __clang__
#define EACH_LANE(l) for (unsigned l = 0; l < SIM_LANES; l++)
#else
#define EACH_LANE(l) _Pragma("GCC ivdep") for (unsigned l = 0; l < SIM_LANES; l++)
#endif

/* The loader picks the wider code if the host can run it. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

struct recorder {
    lanes active;             /* all ones in the lanes that the instruction runs in, else zero */
    lanes held[SIM_CHANNELS]; /* the value that each port and bus last carried */
    struct sim_traces *traces;
    uint8_t *samples; /* of these lanes, or NULL */
    size_t rows;      /* so far */
    bool paused;
};

/* Returns false if the path has no such row next, or no room to learn one. */
bool begin_row(struct recorder *r, uint32_t address, bool skipped);

/* Each gives one sample of the row: the number of bits that differ, or that are set. */
void record_change(struct recorder *r, enum sim_channel channel, const lanes from, const lanes to);
void record_weight(struct recorder *r, const lanes value);
/* A port or a bus changes from the value that it held, and then holds this one. */
void record_carried(struct recorder *r, enum sim_channel channel, const lanes value);
/* So that a finding can name it. */
void record_register(struct recorder *r, unsigned number);

static inline uint32_t blend(uint32_t mask, uint32_t chosen, uint32_t other) {
    return other ^ ((chosen ^ other) & mask);
}

#endif
