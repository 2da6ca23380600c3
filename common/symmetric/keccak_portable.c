/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Keccak-f[1600] as FIPS 202 states it, for the host. */
#include "../keccakf1600.h"

static uint64_t rotate(uint64_t lane, unsigned by) {
    return lane << by % 64 | lane >> -by % 64;
}

void KeccakF1600_StatePermute(uint64_t *a) {
    uint8_t lfsr = 1;
    for (unsigned round = 0; round < 24; round++) {
        uint64_t parity[5] = {0}, b[25];
        for (unsigned k = 0; k < 25; k++) {
            parity[k % 5] ^= a[k];
        }
        for (unsigned k = 0; k < 25; k++) {
            a[k] ^= parity[(k + 4) % 5] ^ rotate(parity[(k + 1) % 5], 1);
        }
        b[0] = a[0];
        for (unsigned t = 0, x = 1, y = 0; t < 24; t++) { /* rho follows pi's one cycle */
            unsigned to = (2 * x + 3 * y) % 5;
            b[y + 5 * to] = rotate(a[x + 5 * y], (t + 1) * (t + 2) / 2);
            x = y, y = to;
        }
        for (unsigned k = 0; k < 25; k++) {
            a[k] = b[k] ^ (~b[k - k % 5 + (k + 1) % 5] & b[k - k % 5 + (k + 2) % 5]);
        }
        for (unsigned j = 0; j < 7; j++) {
            a[0] ^= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
            lfsr = (uint8_t)(lfsr << 1 ^ (lfsr >> 7) * 0x71);
        }
    }
}

void KeccakF1600_StateXORBytes(uint64_t *state, const unsigned char *data, unsigned offset,
                               unsigned length) {
    for (; length--; offset++) {
        state[offset / 8] ^= (uint64_t)*data++ << 8 * (offset % 8);
    }
}

void KeccakF1600_StateExtractBytes(uint64_t *state, unsigned char *data, unsigned offset,
                                   unsigned length) {
    for (; length--; offset++) {
        *data++ = (unsigned char)(state[offset / 8] >> 8 * (offset % 8));
    }
}
