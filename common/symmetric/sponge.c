/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sponge.h"

#include "../keccakf1600.h"
#include "hash_cycles.h"

void sponge_clear(uint64_t state[25]) {
    COUNT_AS_HASHING;
#ifndef __OPTIMIZE_SIZE__
#pragma GCC unroll 25
#endif
    for (unsigned k = 0; k < 25; k++) {
        ((volatile uint64_t *)state)[k] = 0; /* volatile, or this would become a slower memset */
    }
}

size_t sponge_absorb(uint64_t state[25], size_t rate, size_t used, const uint8_t *in, size_t size) {
    COUNT_AS_HASHING;
    while (size >= rate - used) {
        KeccakF1600_StateXORBytes(state, in, used, rate - used);
        KeccakF1600_StatePermute(state);
        in += rate - used, size -= rate - used, used = 0;
    }
    KeccakF1600_StateXORBytes(state, in, used, size);
    return used + size;
}

void sponge_pad(uint64_t state[25], size_t rate, size_t used, uint8_t domain) {
    COUNT_AS_HASHING;
    KeccakF1600_StateXORBytes(state, &domain, used, 1);
    state[rate / 8 - 1] ^= UINT64_C(1) << 63; /* a lane's top bit, interleaved or not */
}

size_t sponge_squeeze(uint64_t state[25], size_t rate, size_t unread, uint8_t *out, size_t size) {
    COUNT_AS_HASHING;
    while (size) {
        if (!unread) {
            KeccakF1600_StatePermute(state);
            unread = rate;
        }
        size_t part = size < unread ? size : unread;
        KeccakF1600_StateExtractBytes(state, out, rate - unread, part);
        out += part, size -= part, unread -= part;
    }
    return unread;
}

void sponge_end_block(uint64_t state[25]) {
    COUNT_AS_HASHING;
    KeccakF1600_StatePermute(state);
}
