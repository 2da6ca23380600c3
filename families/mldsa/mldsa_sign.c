/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Algorithms 2 and 7 of FIPS 204, but for the loop. */
#include "mldsa_attempts.h"
#include "pkm4_bytes.h"
#include "pkm4_secrets.h"

#include <string.h>

void MLDSA(draw_mask)(uint8_t y[MLDSA_Z_BYTES], signing *s, unsigned j) {
    unsigned nonce = s->attempt * MLDSA_L + j;
    s->seed[64] = (uint8_t)nonce, s->seed[65] = (uint8_t)(nonce >> 8);
    shake256(y, MLDSA_Z_BYTES, s->seed, sizeof s->seed);
}

void MLDSA(finish_commitment)(poly *c, signing *s, shake256incctx *hash) {
    shake256_inc_finalize(hash);
    shake256_inc_squeeze(s->commitment, sizeof s->commitment, hash);
    crypto_declassify(s->commitment, sizeof s->commitment);
    MLDSA(challenge)(c, s->commitment, hash);
}

/* The high part changes if the low one leaves (-gamma2, gamma2]. Where the high part is zero, the
 * interval has its lower end too. */
PKM4_OWN_FRAME uint32_t MLDSA(make_hints)(uint8_t hints[MLDSA_N / 8], const poly *r0,
                                          const poly *ct0, const uint8_t *w1) {
    uint32_t count = 0, too_large = 0;
    for (unsigned byte = 0; byte < MLDSA_N / 8; byte++, w1 += MLDSA_W1_BITS) {
        uint32_t bits = 0;
#pragma GCC unroll 8
        for (unsigned k = 0; k < 8; k++) {
            int32_t x = ct0->at[8 * byte + k], low = r0->at[8 * byte + k] + x;
            int32_t if_high = -(int32_t)w1_field(w1, k) >> 31;
            uint32_t outside = (uint32_t)((MLDSA_GAMMA2 - low) | (MLDSA_GAMMA2 + low + if_high));
            if (MLDSA_TAU * INT32_C(4096) >= MLDSA_GAMMA2) { /* else c t0 cannot reach gamma2 */
                too_large |= (uint32_t)((MLDSA_GAMMA2 - 1 - x) | (MLDSA_GAMMA2 - 1 + x));
            }
            bits = bits >> 1 | (outside & UINT32_C(1) << 31);
            count += outside >> 31;
        }
        hints[byte] = (uint8_t)(bits >> 24);
    }
    return count + (too_large >> 31) * MLDSA_N;
}

/* HintBitPack */
static void pack_hints(uint8_t *out, const signing *s) {
    unsigned count = 0;
    memset(out, 0, MLDSA_OMEGA);
    for (unsigned i = 0; i < MLDSA_K; i++) {
        for (unsigned byte = 0; byte < MLDSA_N / 8; byte++) {
            for (unsigned bits = s->hints[i][byte], k = 8 * byte; bits; bits >>= 1, k++) {
                if (bits & 1) {
                    out[count++] = (uint8_t)k;
                }
            }
        }
        out[MLDSA_OMEGA + i] = (uint8_t)count;
    }
}

static PKM4_OWN_FRAME void derive_seed(signing *s, const uint8_t *rnd) {
    uint8_t input[128] = {0};
    memcpy(input, s->sk + MLDSA_SK_KEY, 32);
    if (rnd) {
        memcpy(input + 32, rnd, 32);
    }
    memcpy(input + 64, s->mu, 64);
    shake256(s->seed, 64, input, sizeof input);
}

/* A field of s1 or s2 is at most 2 eta, which is its top bit alone. Beyond that, the test of z
 * would no longer hide the key. */
static PKM4_OWN_FRAME bool is_in_range(const uint8_t *sk) {
    const uint32_t lowest_bits = MLDSA_ETA == 2 ? UINT32_C(011111111) : UINT32_C(0x11111111);
    uint32_t faults = 0;
#pragma GCC unroll 4
    for (unsigned at = MLDSA_SK_S1(0); at < MLDSA_SK_T0(0); at += MLDSA_ETA_BITS) {
        uint32_t x = pkm4_load32(sk + at); /* eight fields */
        faults |= x >> (MLDSA_ETA_BITS - 1) & (x | x >> 1 | x >> (MLDSA_ETA_BITS - 2));
    }
    return !is_above(faults & lowest_bits, 0);
}

static PKM4_OWN_FRAME int sign(uint8_t *signature, const uint8_t *mu, const uint8_t *sk,
                               const uint8_t *rnd) {
    signing s;
    s.sk = sk, s.mu = mu;
    memcpy(s.rho, sk, 32);
    crypto_declassify(s.rho, 32);
    derive_seed(&s, rnd);
    if (!is_in_range(sk) || !MLDSA(run_attempts)(&s, signature + MLDSA_SIG_Z(0))) {
        memset(signature, 0, MLDSA_SIGNATURE_BYTES);
        return -1;
    }
    memcpy(signature, s.commitment, sizeof s.commitment);
    crypto_declassify(s.hints[0], sizeof s.hints);
    pack_hints(signature + MLDSA_SIG_HINTS, &s);
    return 0;
}

static PKM4_OWN_FRAME void make_mu(uint8_t mu[64], const uint8_t *message, size_t size,
                                   const uint8_t *context, size_t context_size, const uint8_t *sk) {
    shake256incctx hash;
    memcpy(mu, sk + MLDSA_SK_TR, 64);
    MLDSA(hash_message)(mu, &hash, message, size, context, context_size);
}

static PKM4_OWN_FRAME int sign_message(uint8_t *signature, const uint8_t *message, size_t size,
                                       const uint8_t *context, size_t context_size,
                                       const uint8_t *sk, const uint8_t *rnd) {
    uint8_t mu[64];
    make_mu(mu, message, size, context, context_size, sk);
    return sign(signature, mu, sk, rnd);
}

int MLDSA(sign_mu)(uint8_t *signature, const uint8_t mu[64], const uint8_t *sk,
                   const uint8_t *rnd) {
    int status = sign(signature, mu, sk, rnd);
    pkm4_wipe(MLDSA_SIGN_STACK);
    return status;
}

int MLDSA(sign)(uint8_t *signature, const uint8_t *message, size_t size, const uint8_t *context,
                size_t context_size, const uint8_t *sk, const uint8_t *rnd) {
    if (context_size > 255) {
        return -1;
    }
    int status = sign_message(signature, message, size, context, context_size, sk, rnd);
    pkm4_wipe(MLDSA_SIGN_STACK);
    return status;
}
