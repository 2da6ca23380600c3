/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Algorithms 2 and 7 of FIPS 204, but for the loop. */
#include "mldsa_attempts.h"
#include "mldsa_expanded.h"

void MLDSA(draw_mask)(uint8_t y[MLDSA_Z_BYTES], signing *s, unsigned j) {
    unsigned nonce = s->attempt * MLDSA_L + j;
    s->seed[64] = (uint8_t)nonce, s->seed[65] = (uint8_t)(nonce >> 8);
    shake256(y, MLDSA_Z_BYTES, s->seed, sizeof s->seed);
}

PKM4_OWN_FRAME void MLDSA(transform_pair)(poly *pair, const uint8_t *sk, unsigned k,
                                          poly *scratch) {
    const uint8_t *first =
        sk + (2 * k < MLDSA_K ? MLDSA_SK_S2(2 * k) : MLDSA_SK_S1(2 * k - MLDSA_K));
    MLDSA(unpack_small)(pair, first);
    if (2 * k + 1 < MLDSA_K + MLDSA_L) {
        MLDSA(unpack_small)(scratch, first + MLDSA_SMALL_BYTES);
#pragma GCC unroll 8
        for (unsigned at = 0; at < MLDSA_N; at++) {
            pair->at[at] += scratch->at[at] * (MLDSA_FIRST / MLDSA_SECOND);
        }
    }
    MLDSA(ntt)(pair);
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

/* Without fresh randomness, the masks of a message repeat. If a damaged rho then changed the
 * challenge, the difference of two responses would give s1 away. */
static bool is_deterministic(const uint8_t *rnd) {
    uint32_t any = 0;
    for (unsigned at = 0; rnd && at < 32; at += 4) {
        any |= pkm4_load32(rnd + at);
    }
    return is_zero(any);
}

static void start(signing *s, const uint8_t *mu, const uint8_t *sk, const uint8_t *rnd) {
    s->sk = sk, s->mu = mu, s->matrix = NULL;
    copy_rho(s->rho, sk);
    derive_seed(s, rnd);
}

static int finish(uint8_t *signature, signing *s, bool is_signed) {
    if (!is_signed) {
        memset(signature, 0, MLDSA_SIGNATURE_BYTES);
        return -1;
    }
    memcpy(signature, s->commitment, sizeof s->commitment);
    crypto_declassify(s->hints[0], sizeof s->hints);
    pack_hints(signature + MLDSA_SIG_HINTS, s);
    return 0;
}

static PKM4_OWN_FRAME int sign(uint8_t *signature, const uint8_t *mu, const uint8_t *sk,
                               const uint8_t *rnd) {
    signing s;
    start(&s, mu, sk, rnd);
    bool is_signed = MLDSA(is_in_range)(sk) &&
                     MLDSA(run_attempts)(&s, signature + MLDSA_SIG_Z(0), is_deterministic(rnd));
    return finish(signature, &s, is_signed);
}

static PKM4_OWN_FRAME int sign_expanded(uint8_t *signature, const uint8_t *mu,
                                        const uint8_t *expanded, const uint8_t *rnd) {
    signing s;
    start(&s, mu, expanded + MLDSA_EXPANDED_SK, rnd);
    s.matrix = expanded + MLDSA_EXPANDED_MATRIX;
    bool is_signed =
        MLDSA(is_intact)(expanded) && MLDSA(run_attempts_expanded)(&s, signature + MLDSA_SIG_Z(0));
    return finish(signature, &s, is_signed);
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

static PKM4_OWN_FRAME int sign_message_expanded(uint8_t *signature, const uint8_t *message,
                                                size_t size, const uint8_t *context,
                                                size_t context_size, const uint8_t *expanded,
                                                const uint8_t *rnd) {
    uint8_t mu[64];
    make_mu(mu, message, size, context, context_size, expanded + MLDSA_EXPANDED_SK);
    return sign_expanded(signature, mu, expanded, rnd);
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

int MLDSA(sign_mu_expanded)(uint8_t *signature, const uint8_t mu[64], const uint8_t *expanded,
                            const uint8_t *rnd) {
    int status = sign_expanded(signature, mu, expanded, rnd);
    pkm4_wipe(MLDSA_SIGN_EXPANDED_STACK);
    return status;
}

int MLDSA(sign_expanded)(uint8_t *signature, const uint8_t *message, size_t size,
                         const uint8_t *context, size_t context_size, const uint8_t *expanded,
                         const uint8_t *rnd) {
    if (context_size > 255) {
        return -1;
    }
    int status =
        sign_message_expanded(signature, message, size, context, context_size, expanded, rnd);
    pkm4_wipe(MLDSA_SIGN_EXPANDED_STACK);
    return status;
}
