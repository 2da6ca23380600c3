/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The Knuth-Yao sampler of rlwe_knuth_yao.c, with a byte for each entry of its first table.
 *
 * VARIABLE TIME: its branches, its addresses and how much it draws all depend on the samples. */
#include "rlwe_sampler_avr.h"
#include "rlwe_walks.h"

#include <string.h>

static struct pool further;

void rlwe_start_sampling(rlwe_poly *scratch) {
    (void)scratch;
    further.used = sizeof further.bytes;
}

static __attribute__((noinline)) int8_t long_walk(int8_t end, uint8_t first_byte) {
    int magnitude = finish_walk(end - RLWE_UNDECIDED, &further);
    return (int8_t)(first_byte & 1 ? -magnitude : magnitude);
}

/* The random bytes lie in the second half of where their samples go, and so stay ahead of them. */
static __attribute__((noinline, noclone)) void rlwe_knuth_yao(int16_t *out) {
    uint8_t *random = (uint8_t *)out + RLWE_WALKS, left = (uint8_t)RLWE_WALKS;
    randombytes(random, RLWE_WALKS);
    do {
        uint8_t byte = *random++;
        int8_t end = rlwe_first_bytes[byte];
        *out++ = __builtin_expect(end < RLWE_UNDECIDED, 1) ? end : long_walk(end, byte);
    } while (--left);
}

void rlwe_sample(rlwe_poly *x) {
    for (unsigned i = 0; i < RLWE_N; i += RLWE_WALKS) {
        rlwe_knuth_yao(&x->at[i]);
    }
}

void rlwe_end_sampling(void) {
    memset(&further, 0, sizeof further);
}
