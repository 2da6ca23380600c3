/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The constant-time sampler's stages.
 *
 * A stage compares a random number with its thresholds, and the count of those that it reaches is
 * the magnitude. The first stage has few bits, and rounds every probability down. What is left over
 * lies beyond its last threshold, and a number that lands there defers: it takes the next magnitude
 * from a reserve, which follows the distribution that makes up for the rounding. The middle stage
 * fills that reserve in the same way, and defers to a small one from the last stage.
 *
 * So the full precision is paid for only a few times an operation. Both reserves are always filled,
 * and are large enough for three polynomials: each runs out less than once in 2^93, and gives
 * zeros.
 *
 * A stage works on 32 lanes. Its random numbers are in planes: bit l of little-endian word b is bit
 * b of lane l's number. Lanes take from the reserve in order. */
#ifndef RLWE_STAGES_H
#define RLWE_STAGES_H

#include "rlwe_ring.h"

#define RLWE_LANES 32
#define RLWE_BLOCK_BYTES (4 * (RLWE_FIRST_BITS + 1)) /* the last plane has the signs */
#define RLWE_MIDDLE_BYTES (4 * RLWE_MIDDLE_BITS)

/* Magnitudes in planes. The next is in lane 0. */
typedef struct {
    uint32_t planes[RLWE_PLANES];
} rlwe_reserve;

/* Replaces the last stage's reserve with a full one for the first. */
void rlwe_middle_stage(rlwe_reserve *reserve, const uint8_t *random);

/* Gives RLWE_BLOCKS blocks of 32 samples. In a block, lane l is sample 2 (l mod 16) + l / 16. */
void rlwe_first_stage(int16_t *out, const uint8_t *random, rlwe_reserve *reserve);

static inline void rlwe_set_lane(rlwe_reserve *reserve, unsigned lane, uint32_t magnitude) {
    for (unsigned b = 0; b < RLWE_PLANES; b++) {
        reserve->planes[b] |= (magnitude >> b & 1) << lane;
    }
}

#endif
