/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The Knuth-Yao sampler: a random walk down a tree with a leaf at level j for each one in column j
 * of the probability matrix. The walk's distance counts the nodes that lie before it on its level.
 *
 * VARIABLE TIME: its branches, its addresses and how much it draws all depend on the samples. */
#include "rlwe_knuth_yao.h"

#include "crypto_declassify.h"
#include "randombytes.h"
#include "rlwe_sampler.h"
#include "rlwe_walks.h"

/* Out of line, so that what is declared variable-time is no more than this. */
static __attribute__((noinline)) void rlwe_knuth_yao(int16_t *out, struct pool *pool) {
    uint8_t random[RLWE_WALKS];
    uint32_t undecided[RLWE_WALKS / 32];
    _Static_assert(sizeof random + sizeof undecided + sizeof *pool <= RLWE_SAMPLER_STACK,
                   "the wipe must reach");

    pool->failed |= randombytes(random, sizeof random);
    rlwe_start_walks(out, random, undecided);
    for (unsigned word = 0; word < RLWE_WALKS / 32; word++) {
        for (uint32_t left = undecided[word]; left;) {
            unsigned bit = (unsigned)__builtin_clzl(left) % 32, i = 32 * word + bit;
            int magnitude = finish_walk(out[i], pool);
            out[i] = (int16_t)(random[i] & 1 ? -magnitude : magnitude);
            left ^= UINT32_C(0x80000000) >> bit;
        }
    }
}

int rlwe_sample(rlwe_poly *polys, unsigned count) {
    struct pool pool;
    pool.used = sizeof pool.bytes, pool.failed = 0;
    for (rlwe_poly *x = polys; x != polys + count; x++) {
        for (unsigned i = 0; i < RLWE_N; i += RLWE_WALKS) {
            rlwe_knuth_yao(&x->at[i], &pool);
        }
    }
    crypto_declassify(&pool.failed, sizeof pool.failed);
    return pool.failed;
}
