/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rlwe_knuth_yao.h"
#include "rlwe_tables.h"

static uint32_t first_levels(uint8_t random) {
#ifdef __AVR__
    int8_t end = rlwe_first_bytes[random];
    return end < RLWE_UNDECIDED ? (uint16_t)end : UINT32_C(0x80000000) + end - RLWE_UNDECIDED;
#else
    return PKM4_READ(uint32_t, rlwe_first_levels[random]);
#endif
}

void rlwe_start_walks(int16_t *out, const uint8_t *random, uint32_t *undecided) {
    for (unsigned word = 0; word < RLWE_WALKS / 32; word++) {
        undecided[word] = 0;
        for (unsigned i = 32 * word; i < 32 * (word + 1); i++) {
            uint32_t entry = first_levels(random[i]);
            out[i] = (int16_t)entry;
            undecided[word] = undecided[word] << 1 | entry >> 31;
        }
    }
}
