/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_ladder.h"

/* A byte at a time, since an AVR is slow to shift. */
void CURVE(ladder)(ladder_state *state, const scalar *k) {
    uint8_t above = 0, mask = 1 << (PRIME_BITS - 1) % 8;
    for (unsigned at = FE_BYTES; at--; mask = 0x80) {
        uint8_t byte = ((const uint8_t *)k)[PKM4_BYTE(at)];
        uint8_t swaps = byte ^ (uint8_t)(byte >> 1 | above << 7);
        for (above = byte; mask; mask >>= 1) {
            CURVE(ladder_step)(state, (uint8_t)((swaps & mask) + 0x7F) >> 7);
        }
    }
}
