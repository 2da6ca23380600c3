/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The Knuth-Yao sampler of rlwe_knuth_yao.c, with a byte for each entry of its first table.
 *
 * VARIABLE TIME: its branches, its addresses and how much it draws all depend on the samples. */
#include "crypto_declassify.h"
#include "pkm4_lock.h"
#include "rlwe_sampler_avr.h"
#include "rlwe_walks.h"

#include <string.h>

/* In the assembly. It takes up to 256 walks, whose random bytes lie just before the end. It stops
 * at one that its first byte leaves undecided, and returns that sample's place. There it leaves the
 * table's entry, and then the byte. */
int16_t *rlwe_short_walks(int16_t *out, const int16_t *end);

static struct pool further;
static pkm4_lock lock;

uint8_t rlwe_start_sampling(rlwe_poly *scratch) {
    (void)scratch;
    if (!pkm4_try_lock(&lock)) {
        return 0;
    }
    further.used = sizeof further.bytes;
    return 1;
}

static __attribute__((noinline)) int long_walk(uint16_t stopped) {
    int magnitude = finish_walk((uint8_t)((uint8_t)stopped - RLWE_UNDECIDED), &further);
    return stopped & 0x100 ? -magnitude : magnitude;
}

/* The random bytes lie in the second half of where their samples go, and so stay ahead of them. */
static __attribute__((noinline, noclone)) void rlwe_knuth_yao(int16_t *out) {
    const int16_t *end = out + RLWE_WALKS;
    further.failed |= randombytes((uint8_t *)out + RLWE_WALKS, RLWE_WALKS);
    for (; (out = rlwe_short_walks(out, end)) != end; out++) {
        *out = long_walk((uint16_t)*out);
    }
}

void rlwe_sample(rlwe_poly *x) {
    for (unsigned i = 0; i < RLWE_N; i += RLWE_WALKS) {
        rlwe_knuth_yao(&x->at[i]);
    }
}

int rlwe_end_sampling(void) {
    int failed = further.failed;
    memset(&further, 0, sizeof further);
    pkm4_unlock(&lock);
    crypto_declassify(&failed, sizeof failed);
    return failed;
}
