/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "mldsa_parts.h"

#include "pkm4_bytes.h"

PKM4_OWN_FRAME void MLDSA(add_stored_product)(poly *sum, const poly *f, const uint8_t *stored) {
#pragma GCC unroll 4
    for (unsigned k = 0; k < MLDSA_N; k++) {
        sum->at[k] += product((int32_t)pkm4_load32(stored + 4 * k), f->at[k]);
    }
}

PKM4_OWN_FRAME void MLDSA(challenge)(poly *c, const uint8_t seed[MLDSA_HASH_BYTES],
                                     shake256incctx *scratch) {
    uint8_t signs[8], places[16];
    shake256_inc_init(scratch);
    shake256_inc_absorb(scratch, seed, MLDSA_HASH_BYTES);
    shake256_inc_finalize(scratch);
    shake256_inc_squeeze(signs, sizeof signs, scratch);
    memset(c, 0, sizeof *c);
    for (unsigned placed = 0, drawn = 0; placed < MLDSA_TAU; drawn++) {
        if (drawn % sizeof places == 0) {
            shake256_inc_squeeze(places, sizeof places, scratch);
        }
        unsigned i = MLDSA_N - MLDSA_TAU + placed, j = places[drawn % sizeof places];
        if (j <= i) {
            c->at[i] = c->at[j];
            c->at[j] = 1 - 2 * (signs[placed / 8] >> placed % 8 & 1);
            placed++;
        }
    }
    MLDSA(ntt)(c);
}
