/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "mldsa_parts.h"

#include "pkm4_secrets.h"

#include <string.h>

PKM4_OWN_FRAME void MLDSA(hash_message)(uint8_t mu[64], shake256incctx *scratch,
                                        const uint8_t *message, size_t size, const uint8_t *context,
                                        size_t context_size) {
    const uint8_t head[] = {0, (uint8_t)context_size};
    shake256_inc_init(scratch);
    shake256_inc_absorb(scratch, mu, 64);
    shake256_inc_absorb(scratch, head, sizeof head);
    shake256_inc_absorb(scratch, context, context_size);
    shake256_inc_absorb(scratch, message, size);
    shake256_inc_finalize(scratch);
    shake256_inc_squeeze(mu, 64, scratch);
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
