/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "rlwe_reduce.h"
#include "rlwe_ring.h"
#include "rlwe_tables.h"

/* Each block splits x mod (X^2h - zeta^2) into x mod (X^h - zeta) and x mod (X^h + zeta). */
void rlwe_ntt(rlwe_poly *x) {
    for (unsigned blocks = 1, half = N / 2; half >= 1; blocks *= 2, half /= 2) {
        for (unsigned block = 0; block < blocks; block++) {
            int32_t zeta = PKM4_READ(uint16_t, rlwe_zetas[blocks + block]);
            int16_t *low = &x->at[2 * half * block], *high = low + half;
            for (unsigned i = 0; i < half; i++) {
                int32_t product = zeta * high[i];
                high[i] = reduce(low[i] - product);
                low[i] = reduce(low[i] + product);
            }
        }
    }
}

/* The inverse of a block's zeta is minus that of its mirror image in the layer. */
void rlwe_inverse_ntt(rlwe_poly *x) {
    for (unsigned blocks = N / 2, half = 1; blocks >= 1; blocks /= 2, half *= 2) {
        for (unsigned block = 0; block < blocks; block++) {
            int32_t inverse_zeta =
                -(int32_t)PKM4_READ(uint16_t, rlwe_zetas[2 * blocks - 1 - block]);
            int16_t *low = &x->at[2 * half * block], *high = low + half;
            for (unsigned i = 0; i < half; i++) {
                int32_t difference = low[i] - high[i];
                low[i] = reduce(low[i] + high[i]);
                high[i] = reduce(inverse_zeta * difference);
            }
        }
    }
    for (unsigned i = 0; i < N; i++) {
        x->at[i] = reduce((int32_t)x->at[i] * RLWE_N_INVERSE);
    }
}
