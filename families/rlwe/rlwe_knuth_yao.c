/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The Knuth-Yao sampler: a random walk down a tree with a leaf at level j for each one in column j
 * of the probability matrix. The walk's distance counts the nodes that lie before it on its level.
 *
 * VARIABLE TIME: its branches, its addresses and how much it draws all depend on the samples. */
#include "rlwe_knuth_yao.h"

#include "randombytes.h"
#include "rlwe_sampler.h"
#include "rlwe_tables.h"

/* Bytes for the walks that need more than their first. */
struct pool {
    uint8_t bytes[16];
    unsigned used;
};

static inline unsigned next_byte(struct pool *pool) {
    if (pool->used == sizeof pool->bytes) {
        randombytes(pool->bytes, sizeof pool->bytes);
        pool->used = 0;
    }
    return pool->bytes[pool->used++];
}

/* The levels below both tables, a bit at a time. Fewer than one walk in 2^90 leaves the matrix. */
static __attribute__((noinline)) int walk_matrix(int distance, struct pool *pool) {
    for (unsigned level = RLWE_FIRST_LEVELS + 8; level < RLWE_LEVELS;) {
        unsigned byte = next_byte(pool);
        for (int bit = 7; bit >= 0; bit--, level++) {
            const uint8_t *column = &rlwe_matrix[rlwe_column_starts[level]];
            int rows = 8 * (rlwe_column_starts[level + 1] - rlwe_column_starts[level]);
            distance = 2 * distance + (int)(byte >> bit & 1);
            for (int row = rows - 1; row >= 0; row--) {
                distance -= column[row >> 3] >> (row & 7) & 1;
                if (distance < 0) {
                    return row;
                }
            }
        }
    }
    return 0;
}

static inline int finish_walk(int distance, struct pool *pool) {
    int end = rlwe_next_levels[256 * distance + (int)next_byte(pool)];
    return end < RLWE_UNDECIDED ? end : walk_matrix(end - RLWE_UNDECIDED, pool);
}

/* Out of line, so that what is declared variable-time is no more than this. */
static __attribute__((noinline)) void rlwe_knuth_yao(int16_t *out, struct pool *pool) {
    uint8_t random[RLWE_WALKS];
    uint32_t undecided[RLWE_WALKS / 32];
    _Static_assert(sizeof random + sizeof undecided + sizeof *pool <= RLWE_SAMPLER_STACK,
                   "the wipe must reach");

    randombytes(random, sizeof random);
    rlwe_start_walks(out, random, undecided);
    for (unsigned word = 0; word < RLWE_WALKS / 32; word++) {
        for (uint32_t left = undecided[word]; left;) {
            unsigned bit = (unsigned)__builtin_clz(left), i = 32 * word + bit;
            int magnitude = finish_walk(out[i], pool);
            out[i] = (int16_t)(random[i] & 1 ? -magnitude : magnitude);
            left ^= 0x80000000u >> bit;
        }
    }
}

void rlwe_sample(rlwe_poly *polys, unsigned count) {
    struct pool pool;
    pool.used = sizeof pool.bytes;
    for (rlwe_poly *x = polys; x != polys + count; x++) {
        for (unsigned i = 0; i < RLWE_N; i += RLWE_WALKS) {
            rlwe_knuth_yao(&x->at[i], &pool);
        }
    }
}
