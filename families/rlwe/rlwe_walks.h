/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The Knuth-Yao walks that their first byte leaves undecided. VARIABLE TIME. */
#ifndef RLWE_WALKS_H
#define RLWE_WALKS_H

#include "randombytes.h"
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
            const PKM4_FLASH uint8_t *column = &rlwe_matrix[rlwe_column_starts[level]];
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

#endif
