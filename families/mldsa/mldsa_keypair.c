/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Algorithm 6 of FIPS 204. */
#include "crypto_declassify.h"
#include "mldsa_parts.h"
#include "pkm4_bytes.h"
#include "pkm4_secrets.h"

#include <string.h>

#define EACH_NIBBLE UINT32_C(0x11111111)

/* CoeffFromHalfByte on eight at once. They become eta - s, and the result has a bit for each that
 * is taken. Which those are says nothing of their values, so it is public. */
static uint32_t take_nibbles(uint32_t *nibbles) {
    uint32_t x = *nibbles, taken;
    if (MLDSA_ETA == 2) {
        taken = ~(x & x >> 1 & x >> 2 & x >> 3) & EACH_NIBBLE; /* below 15 */
        x -= 10 * (x >> 3 & (x >> 2 | x >> 1) & EACH_NIBBLE);
        *nibbles = x - 5 * ((x + 3 * EACH_NIBBLE) >> 3 & EACH_NIBBLE);
    } else {
        taken = ~(x >> 3 & (x >> 2 | x >> 1 | x)) & EACH_NIBBLE; /* below 9 */
    }
    crypto_declassify(&taken, sizeof taken);
    return taken;
}

/* RejBoundedPoly, packed. The seed has room for the nonce. */
static PKM4_OWN_FRAME void sample_small(uint8_t *out, uint8_t seed[66], unsigned nonce,
                                        roomy_poly *scratch) {
    uint8_t block[SHAKE256_RATE];
    shake256ctx xof;
    int32_t *next = (int32_t *)scratch, *end = next + MLDSA_N;
    seed[64] = (uint8_t)nonce, seed[65] = 0;
    shake256_absorb(&xof, seed, 66);
    while (next < end) {
        shake256_squeezeblocks(block, 1, &xof);
        for (unsigned at = 0; at < sizeof block && next < end; at += 4) {
            uint32_t nibbles = pkm4_load32(block + at), taken = take_nibbles(&nibbles);
#pragma GCC unroll 8
            for (unsigned k = 0; k < 32; k += 4) {
                *next = nibbles >> k & 15;
                next += taken >> k & 1;
            }
        }
    }
    MLDSA(pack_fields)(&scratch->f, out);
}

static PKM4_OWN_FRAME void keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    uint8_t seeds[128]; /* rho, rho' and K */
    row_work w;
    memcpy(seeds, seed, 32);
    seeds[32] = MLDSA_K, seeds[33] = MLDSA_L;
    shake256(seeds, sizeof seeds, seeds, 34);
    crypto_declassify(seeds, 32);
    memcpy(pk, seeds, 32);
    memcpy(sk, seeds, 32);
    memcpy(sk + MLDSA_SK_KEY, seeds + 96, 32);
    for (unsigned k = 0; k < MLDSA_L + MLDSA_K; k++) {
        sample_small(sk + MLDSA_SK_S1(k), seeds + 32, k, &w.sum);
    }

    for (unsigned i = 0; i < MLDSA_K; i++) { /* t = A s1 + s2 */
        memset(&w.sum, 0, sizeof w.sum);
        for (unsigned j = 0; j < MLDSA_L; j++) {
            if (is_missing(i)) {
                MLDSA(unpack_small)(slot(&w, j), sk + MLDSA_SK_S1(j));
                MLDSA(ntt)(slot(&w, j));
            }
            MLDSA(add_matrix_product)(&w.sum, slot(&w, j), pk, i, j);
        }
        MLDSA(inverse_ntt)(&w.sum.f);
        MLDSA(unpack_small)(slot(&w, MLDSA_L), sk + MLDSA_SK_S2(i));
        MLDSA(power2round)(&w.sum.f, slot(&w, MLDSA_L), pk + MLDSA_PK_T1(i), sk + MLDSA_SK_T0(i));
    }
    shake256(sk + MLDSA_SK_TR, 64, pk, MLDSA_PUBLIC_KEY_BYTES);
}

void MLDSA(keypair_from_seed)(uint8_t *pk, uint8_t *sk, const uint8_t seed[32]) {
    keypair(pk, sk, seed);
    pkm4_wipe(MLDSA_KEYPAIR_STACK);
}
