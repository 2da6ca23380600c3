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
    int failed; /* non-zero once randombytes has been */
};

static inline unsigned next_byte(struct pool *pool) {
    if (pool->used == sizeof pool->bytes) {
        pool->failed |= randombytes(pool->bytes, sizeof pool->bytes);
        pool->used = 0;
    }
    return pool->bytes[pool->used++];
}

/* The levels below both tables, a bit at a time. Fewer than one walk in 2^90 leaves the matrix. */
static __attribute__((noinline, cold)) int walk_matrix(int distance, struct pool *pool) {
    for (unsigned level = RLWE_FIRST_LEVELS + 8; level < RLWE_LEVELS;) {
        unsigned byte = next_byte(pool);
        for (int bit = 7; bit >= 0; bit--, level++) {
            unsigned start = PKM4_READ(uint16_t, rlwe_column_starts[level]);
            distance = 2 * distance + (int)(byte >> bit & 1);
            for (unsigned at = PKM4_READ(uint16_t, rlwe_column_starts[level + 1]); at-- > start;) {
                /* Eight rows, from the last. */
                for (uint8_t ones = PKM4_READ_BYTE(rlwe_matrix[at]), row = 7; ones;
                     ones <<= 1, row--) {
                    if (ones & 0x80 && --distance < 0) {
                        return 8 * (int)(at - start) + row;
                    }
                }
            }
        }
    }
    return 0;
}

static inline int finish_walk(int distance, struct pool *pool) {
    int end = PKM4_READ_BYTE(rlwe_next_levels[256 * distance + (int)next_byte(pool)]);
    return end < RLWE_UNDECIDED ? end : walk_matrix(end - RLWE_UNDECIDED, pool);
}

#endif
