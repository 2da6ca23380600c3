/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The constant-time sampler that rlwe_stages.h describes, on eight lanes at once. */
#include "pkm4_lock.h"
#include "randombytes.h"
#include "rlwe_sampler_avr.h"

#include <string.h>

enum {
    LANES = 32,
    BLOCK_BYTES = 4 * (RLWE_FIRST_BITS + 1),
    LAST_BYTES = 8 * RLWE_LAST_SAMPLES,
    MIDDLE_BYTES = 4 * RLWE_MIDDLE_BITS,
};

/* In the assembly, which keeps the reserve. Planes are four bytes apart, and so are the eight
 * samples that the first stage gives. */
uint8_t rlwe_last_magnitude(const uint8_t random[8]);
void rlwe_set_reserve(const uint8_t planes[4 * RLWE_PLANES]);
void rlwe_middle_lanes(uint8_t *planes, const uint8_t *random);
void rlwe_first_lanes(int16_t *out, const uint8_t *random);
void rlwe_workspace_clear(void);
extern pkm4_lock rlwe_workspace_lock;

static uint8_t failed;

PKM4_OWN_FRAME uint8_t rlwe_start_sampling(rlwe_poly *scratch) {
    if (!pkm4_try_lock(&rlwe_workspace_lock)) {
        return 0;
    }
    uint8_t *random = (uint8_t *)scratch, *planes = random + LAST_BYTES + MIDDLE_BYTES;
    failed = randombytes(random, LAST_BYTES + MIDDLE_BYTES) != 0;
    memset(planes, 0, 4 * RLWE_PLANES);
    /* The count is hidden, since GCC would spend flash on unrolling the loop. */
    for (uint8_t lane = pkm4_opaque(RLWE_LAST_SAMPLES); lane--;) {
        uint8_t magnitude = rlwe_last_magnitude(random + 8 * lane);
        for (uint8_t b = 0; b < RLWE_PLANES; b++, magnitude >>= 1) {
            planes[4 * b] = (uint8_t)(planes[4 * b] << 1 | (magnitude & 1));
        }
    }
    rlwe_set_reserve(planes);
    for (uint8_t k = 0; k < 4; k++) {
        rlwe_middle_lanes(planes + k, random + LAST_BYTES + k);
    }
    rlwe_set_reserve(planes);
    return 1;
}

PKM4_OWN_FRAME void rlwe_sample(rlwe_poly *x) {
    uint8_t random[RLWE_BLOCKS * BLOCK_BYTES];
    const uint8_t *block = random + sizeof random;
    for (int16_t *out = x->at; out != x->at + RLWE_N; out += LANES, block += BLOCK_BYTES) {
        if (block == random + sizeof random) {
            failed |= randombytes(random, sizeof random) != 0;
            block = random;
        }
        rlwe_first_lanes(out, block);
        rlwe_first_lanes(out + 16, block + 1);
        rlwe_first_lanes(out + 1, block + 2);
        rlwe_first_lanes(out + 17, block + 3);
    }
}

int rlwe_end_sampling(void) {
    int has_failed = failed;
    rlwe_workspace_clear();
    pkm4_unlock(&rlwe_workspace_lock);
    return has_failed;
}
