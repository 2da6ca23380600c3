/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rlwe_knuth_yao.h"
#include "rlwe_tables.h"

void rlwe_start_walks(int16_t *out, const uint8_t *random, uint32_t *undecided) {
    for (unsigned word = 0; word < RLWE_WALKS / 32; word++) {
        undecided[word] = 0;
        for (unsigned i = 32 * word; i < 32 * (word + 1); i++) {
            uint32_t entry = rlwe_first_levels[random[i]];
            out[i] = (int16_t)entry;
            undecided[word] = undecided[word] << 1 | entry >> 31;
        }
    }
}
