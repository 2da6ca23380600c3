/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SHAKE of a seed and a nonce, for kernels that read the Cortex-M4's Keccak state as it lies: each
 * lane is a word of its even bits and then a word of its odd ones. */
#ifndef PKM4_LANES_H
#define PKM4_LANES_H

#include "keccakf1600.h"
#include "pkm4_secrets.h"

enum { SHAKE128_LANES = 21, SHAKE256_LANES = 17 };

typedef union {
    uint64_t lane[25];
    uint32_t word[50];
} pkm4_lanes;

#ifdef PROFILE_HASHING
#include "hal.h"

extern unsigned long long hash_cycles;

PKM4_INLINE void pkm4_lanes_next(pkm4_lanes *state) {
    uint64_t start = hal_get_time();
    KeccakF1600_StatePermute(state->lane);
    hash_cycles += hal_get_time() - start;
}
#else
/* Makes the next block. */
PKM4_INLINE void pkm4_lanes_next(pkm4_lanes *state) {
    KeccakF1600_StatePermute(state->lane);
}
#endif

PKM4_INLINE uint32_t pkm4_even_bits(uint32_t x) {
    x &= 0x55555555;
    x = (x | x >> 1) & 0x33333333;
    x = (x | x >> 2) & 0x0F0F0F0F;
    x = (x | x >> 4) & 0x00FF00FF;
    return (x | x >> 8) & 0xFFFF;
}

/* Absorbs whole lanes of seed and then one or two bytes of nonce, and pads. No block is made yet.
 */
PKM4_INLINE void pkm4_lanes_start(pkm4_lanes *state, unsigned rate_lanes, const uint8_t *seed,
                                  unsigned seed_lanes, uint32_t nonce, unsigned nonce_bytes) {
    uint32_t padded = nonce | UINT32_C(0x1F) << 8 * nonce_bytes;
#pragma GCC unroll 50
    for (unsigned k = 0; k < 50; k++) {
        ((volatile uint32_t *)state->word)[k] = 0; /* volatile, or it would be a slower memset */
    }
    state->word[2 * seed_lanes] = pkm4_even_bits(padded);
    state->word[2 * seed_lanes + 1] = pkm4_even_bits(padded >> 1);
    state->word[2 * rate_lanes - 1] = UINT32_C(1) << 31;
    KeccakF1600_StateXORBytes(state->lane, seed, 0, 8 * seed_lanes);
}

#endif
