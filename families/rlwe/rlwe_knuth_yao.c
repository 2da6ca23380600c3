/* The Knuth-Yao sampler: a random walk down a tree with a leaf at level j for each one in column j
 * of the probability matrix. The walk's distance counts the nodes that lie before it on its level.
 *
 * VARIABLE TIME: its branches, its addresses and the randomness that it draws depend on the
 * samples. */
#include "randombytes.h"
#include "rlwe_sampler.h"
#include "rlwe_tables.h"

enum { BATCH = RLWE_SAMPLER_STACK, GROUP = 4 };

/* Bytes for the walks that need more than their first. */
struct pool {
    uint8_t bytes[4];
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
static __attribute__((noinline)) int walk(int distance, struct pool *pool) {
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

static inline int finish(int undecided, unsigned first_byte, struct pool *pool) {
    int magnitude =
        rlwe_next_levels[256 * (unsigned)(undecided - RLWE_UNDECIDED) + next_byte(pool)];
    if (magnitude >= RLWE_UNDECIDED) {
        magnitude = walk(magnitude - RLWE_UNDECIDED, pool);
    }
    return first_byte & 1 ? -magnitude : magnitude;
}

/* Out of line, so that what is declared variable-time is no more than this. It looks up a group of
 * samples before it tests any, because loads that follow one another overlap. */
static __attribute__((noinline)) void rlwe_knuth_yao(int16_t *out, const uint8_t *bytes,
                                                     struct pool *pool) {
    for (const uint8_t *end = bytes + BATCH; bytes != end; bytes += GROUP, out += GROUP) {
        int samples[GROUP];
        for (unsigned k = 0; k < GROUP; k++) {
            samples[k] = rlwe_first_levels[bytes[k]];
        }
        for (unsigned k = 0; k < GROUP; k++) {
            if (__builtin_expect(samples[k] >= RLWE_UNDECIDED, 0)) {
                samples[k] = finish(samples[k], bytes[k], pool);
            }
            out[k] = (int16_t)samples[k];
        }
    }
}

void rlwe_sample(rlwe_poly *polys, unsigned count) {
    uint8_t bytes[BATCH];
    struct pool pool = {.used = sizeof pool.bytes};
    for (rlwe_poly *x = polys; x != polys + count; x++) {
        for (unsigned i = 0; i < RLWE_N; i += BATCH) {
            randombytes(bytes, BATCH);
            rlwe_knuth_yao(&x->at[i], bytes, &pool);
        }
    }
}
