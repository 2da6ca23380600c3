/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The constant-time sampler: its last stage, and the order in which it draws. */
#include "rlwe_stages.h"

#include "randombytes.h"
#include "rlwe_sampler.h"
#include "rlwe_tables.h"

enum { LAST_BYTES = 8 * RLWE_LAST_SAMPLES, FIRST_BYTES = RLWE_BLOCKS * RLWE_BLOCK_BYTES };

/* The low 63 bits of eight little-endian bytes, so that a difference shows its borrow. */
static uint64_t last_number(const uint8_t *random) {
    uint64_t number = random[7] & 0x7F;
    for (int k = 6; k >= 0; k--) {
        number = number << 8 | random[k];
    }
    return number;
}

/* All its samples at once, so that each threshold is loaded once. */
static void last_stage(rlwe_reserve *reserve, const uint8_t *random) {
    uint64_t numbers[RLWE_LAST_SAMPLES];
    uint32_t missed[RLWE_LAST_SAMPLES] = {0};
    for (unsigned lane = 0; lane < RLWE_LAST_SAMPLES; lane++) {
        numbers[lane] = last_number(random + 8 * lane);
    }
    for (unsigned k = 0; k < RLWE_TAIL; k++) {
        for (unsigned lane = 0; lane < RLWE_LAST_SAMPLES; lane++) {
            missed[lane] +=
                (uint32_t)((numbers[lane] - PKM4_READ(uint64_t, rlwe_last_thresholds[k])) >> 63);
        }
    }
    for (unsigned lane = 0; lane < RLWE_LAST_SAMPLES; lane++) {
        rlwe_set_lane(reserve, lane, RLWE_TAIL - missed[lane]);
    }
}

int rlwe_sample(rlwe_poly *polys, unsigned count) {
    uint8_t random[FIRST_BYTES];
    rlwe_reserve reserve = {{0}};
    _Static_assert(LAST_BYTES + RLWE_MIDDLE_BYTES <= sizeof random, "the reserves' bytes must fit");
    _Static_assert(sizeof random <= RLWE_SAMPLER_STACK, "the wipe must reach");

    int failed = randombytes(random, LAST_BYTES + RLWE_MIDDLE_BYTES);
    last_stage(&reserve, random);
    rlwe_middle_stage(&reserve, random + LAST_BYTES);
    for (rlwe_poly *x = polys; x != polys + count; x++) {
        for (unsigned i = 0; i < RLWE_N; i += RLWE_BLOCKS * RLWE_LANES) {
            failed |= randombytes(random, FIRST_BYTES);
            rlwe_first_stage(&x->at[i], random, &reserve);
        }
    }
    return failed;
}
