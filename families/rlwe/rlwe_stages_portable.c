/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rlwe_stages.h"
#include "rlwe_tables.h"

static uint32_t lane_number(const uint8_t *planes, unsigned bits, unsigned lane) {
    uint32_t number = 0;
    for (unsigned b = 0; b < bits; b++) {
        number |= (uint32_t)(planes[4 * b + lane / 8] >> lane % 8 & 1) << b;
    }
    return number;
}

/* Gives the next magnitude, and removes it only if `remove` is 1. */
static uint32_t peek(rlwe_reserve *reserve, uint32_t remove) {
    uint32_t magnitude = 0;
    for (unsigned b = 0; b < RLWE_PLANES; b++) {
        magnitude |= (reserve->planes[b] & 1) << b;
        reserve->planes[b] >>= remove;
    }
    return magnitude;
}

static uint32_t draw(uint32_t number, const PKM4_FLASH uint32_t *thresholds, unsigned count,
                     rlwe_reserve *reserve) {
    uint32_t own = count;
    for (unsigned k = 0; k < count; k++) {
        own -= (number - PKM4_READ(uint32_t, thresholds[k])) >> 31;
    }
    uint32_t defers = (count - 1 - own) >> 31;
    return own ^ ((own ^ peek(reserve, defers)) & -defers);
}

void rlwe_middle_stage(rlwe_reserve *reserve, const uint8_t *random) {
    rlwe_reserve full = {{0}};
    for (unsigned lane = 0; lane < RLWE_LANES; lane++) {
        uint32_t number = lane_number(random, RLWE_MIDDLE_BITS, lane);
        uint32_t magnitude = draw(number, rlwe_middle_thresholds, RLWE_MIDDLE_THRESHOLDS, reserve);
        rlwe_set_lane(&full, lane, magnitude);
    }
    *reserve = full;
}

void rlwe_first_stage(int16_t *out, const uint8_t *random, rlwe_reserve *reserve) {
    for (unsigned block = 0; block < RLWE_BLOCKS; block++) {
        for (unsigned lane = 0; lane < RLWE_LANES; lane++) {
            uint32_t number = lane_number(random, RLWE_FIRST_BITS, lane);
            uint32_t negative = lane_number(random + 4 * RLWE_FIRST_BITS, 1, lane);
            uint32_t size = draw(number, rlwe_first_thresholds, RLWE_FIRST_THRESHOLDS, reserve);
            out[2 * (lane % 16) + lane / 16] = (int16_t)((size ^ -negative) + negative);
        }
        out += RLWE_LANES, random += RLWE_BLOCK_BYTES;
    }
}
