/* For a chip that has no random number generator, and for tests and measurements ONLY. It is
 * Marsaglia's xorshift128 with a multiplied output, and its seed is the job's serial number. */
#ifndef PKM4_SEEDED_H
#define PKM4_SEEDED_H

#include "../crypto_declassify.h"
#include "../harness/harness.h"

static inline void seeded_random(uint8_t *out, size_t size) {
    static uint32_t state[4];
    static bool is_seeded;
    crypto_declassify(state, sizeof state);
    crypto_declassify(&is_seeded, sizeof is_seeded);
    if (!is_seeded) {
        state[0] = 123456789 ^ harness_job()->serial_number;
        state[1] = 362436069, state[2] = 521288629, state[3] = 88675123;
        is_seeded = true;
    }
    while (size--) {
        uint32_t t = state[0] ^ state[0] << 11, last = state[3];
        state[0] = state[1], state[1] = state[2], state[2] = last;
        state[3] = last ^ last >> 19 ^ t ^ t >> 8;
        *out++ = (uint8_t)((uint16_t)state[3] * 0x9E37u >> 8);
    }
}

#endif
