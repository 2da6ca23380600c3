/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Algorithm 6 of FIPS 204, and the checks that a secret key came from it. */
#include "mldsa_parts.h"
#include "pkm4_bytes.h"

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

/* Row i of t = A s1 + s2. The rows must be made in order. */
PKM4_INLINE void make_t(uint8_t *t1, uint8_t *t0, row_work *w, const uint8_t *sk,
                        const uint8_t rho[32], const uint8_t *matrix, unsigned i) {
    memset(&w->sum, 0, sizeof w->sum);
    for (unsigned j = 0; j < MLDSA_L; j++) {
        if (is_missing(i)) {
            MLDSA(unpack_small)(slot(w, j), sk + MLDSA_SK_S1(j));
            MLDSA(ntt)(slot(w, j));
        }
        add_entry_product(&w->sum, slot(w, j), rho, matrix, i, j);
    }
    MLDSA(inverse_ntt)(&w->sum.f);
    MLDSA(unpack_small)(slot(w, MLDSA_L), sk + MLDSA_SK_S2(i));
    MLDSA(power2round)(&w->sum.f, slot(w, MLDSA_L), t1, t0);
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

    for (unsigned i = 0; i < MLDSA_K; i++) {
        make_t(pk + MLDSA_PK_T1(i), sk + MLDSA_SK_T0(i), &w, sk, pk, NULL, i);
    }
    shake256(sk + MLDSA_SK_TR, 64, pk, MLDSA_PUBLIC_KEY_BYTES);
}

void MLDSA(keypair_from_seed)(uint8_t *pk, uint8_t *sk, const uint8_t seed[32]) {
    keypair(pk, sk, seed);
    pkm4_wipe(MLDSA_KEYPAIR_STACK);
}

/* A field of s1 or s2 is at most 2 eta, which is its top bit alone. Beyond that, the test of z
 * would no longer hide the key. */
PKM4_OWN_FRAME bool MLDSA(is_in_range)(const uint8_t *sk) {
    const uint32_t lowest_bits = MLDSA_ETA == 2 ? UINT32_C(011111111) : UINT32_C(0x11111111);
    uint32_t faults = 0;
#pragma GCC unroll 4
    for (unsigned at = MLDSA_SK_S1(0); at < MLDSA_SK_T0(0); at += MLDSA_ETA_BITS) {
        uint32_t x = pkm4_load32(sk + at); /* eight fields */
        faults |= x >> (MLDSA_ETA_BITS - 1) & (x | x >> 1 | x >> (MLDSA_ETA_BITS - 2));
    }
    return is_zero(faults & lowest_bits);
}

static PKM4_OWN_FRAME uint32_t difference(const uint8_t *a, const uint8_t *b, unsigned size) {
    uint32_t any = 0;
    for (unsigned at = 0; at < size; at += 4) {
        any |= pkm4_load32(a + at) ^ pkm4_load32(b + at);
    }
    return any;
}

PKM4_OWN_FRAME bool MLDSA(is_consistent)(key_work *w, const uint8_t *sk, const uint8_t rho[32],
                                         const uint8_t *matrix) {
    uint32_t faults = 0;
    shake256_inc_init(&w->hash);
    shake256_inc_absorb(&w->hash, rho, 32);
#pragma GCC unroll 1
    for (unsigned i = 0; i < MLDSA_K; i++) {
        make_t(w->t1, w->t0, &w->row, sk, rho, matrix, i);
        faults |= difference(w->t0, sk + MLDSA_SK_T0(i), sizeof w->t0);
        shake256_inc_absorb(&w->hash, w->t1, sizeof w->t1);
    }
    uint8_t *tr = w->t1;
    shake256_inc_finalize(&w->hash);
    shake256_inc_squeeze(tr, 64, &w->hash);
    return is_zero(faults | difference(tr, sk + MLDSA_SK_TR, 64));
}

static PKM4_OWN_FRAME int check_secret_key(const uint8_t *sk) {
    key_work w;
    uint8_t rho[32];
    copy_rho(rho, sk);
    return MLDSA(is_in_range)(sk) && MLDSA(is_consistent)(&w, sk, rho, NULL) ? 0 : -1;
}

int MLDSA(check_secret_key)(const uint8_t *sk) {
    int status = check_secret_key(sk);
    pkm4_wipe(MLDSA_CHECK_STACK);
    return status;
}
