/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Algorithms 13 to 15 of FIPS 203, on the Cortex-M4's kernels. */
#include "mlkem_pke.h"

#include "crypto_declassify.h"
#include "fips202.h"
#include "mlkem_rows.h"
#include "pkm4_bytes.h"

#include <string.h>

typedef struct {
    scratch scratch;
    poly vector[MLKEM_K], sum;
} work;

enum { NONCE_FIRST_BYTE = 1, NONCE_SECOND_BYTE = 256 };

static PKM4_OWN_FRAME void start_noise(pkm4_lanes *state, const uint8_t seed[32], unsigned nonce) {
    pkm4_lanes_start(state, SHAKE256_LANES, seed, 4, nonce, 1);
}

/* With eta1. */
PKM4_INLINE void transformed_noise(poly *f, const uint8_t seed[32], unsigned nonce,
                                   pkm4_lanes *state) {
    start_noise(state, seed, nonce);
    pkm4_lanes_next(state);
    if (MLKEM_ETA1 == 2) {
        MLKEM(noise)(f, state->lane);
    } else {
        uint8_t *bytes = (uint8_t *)(f + 1) - 192;
        KeccakF1600_StateExtractBytes(state->lane, bytes, 0, SHAKE256_RATE);
        pkm4_lanes_next(state);
        KeccakF1600_StateExtractBytes(state->lane, bytes + SHAKE256_RATE, 0, 192 - SHAKE256_RATE);
        MLKEM(noise)(f, bytes);
    }
    MLKEM(ntt)(f);
}

static PKM4_OWN_FRAME void make_keys(uint8_t *ek, uint8_t *dk, const uint8_t sigma[32]) {
    work w;
    for (unsigned i = 0; i < MLKEM_K; i++) {
        transformed_noise(&w.vector[i], sigma, i, &w.scratch.state);
        MLKEM(encode)(&w.vector[i], dk + i * MLKEM_POLY_BYTES);
    }
    for (unsigned i = 0; i < MLKEM_K; i++) {
        transformed_noise(&w.sum, sigma, MLKEM_K + i, &w.scratch.state);
        matrix_product(&w.sum, w.vector, ek + MLKEM_VECTOR_BYTES, i * NONCE_SECOND_BYTE,
                       NONCE_FIRST_BYTE, 1, &w.scratch);
        MLKEM(encode)(&w.sum, ek + i * MLKEM_POLY_BYTES);
    }
}

void MLKEM(pke_keypair)(uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t d[32]) {
    uint8_t seeds[64];
    memcpy(seeds, d, 32);
    seeds[32] = MLKEM_K;
    MLKEM(hash_g)(seeds, seeds, 33);
    crypto_declassify(seeds, 32);
    memcpy(ek + MLKEM_VECTOR_BYTES, seeds, 32);
    make_keys(ek, dk, seeds + 32);
}

static PKM4_OWN_FRAME uint32_t difference_of(const poly *made, const uint8_t *given,
                                             unsigned size) {
    uint32_t any = 0;
#pragma GCC unroll 4
    for (unsigned at = 0; at < size; at += 4) {
        any |= pkm4_load32((const uint8_t *)made + at) ^ pkm4_load32(given + at);
    }
    return any;
}

/* Writes the ciphertext to `out`. Without that, it compares each part with `given`. */
static PKM4_OWN_FRAME uint32_t encrypt(uint8_t *out, const uint8_t *ek, const uint8_t *m,
                                       const uint8_t *r, const uint8_t *given) {
    work w;
    uint32_t difference = 0;
    for (unsigned i = 0; i < MLKEM_K; i++) {
        transformed_noise(&w.vector[i], r, i, &w.scratch.state);
    }
    for (unsigned i = 0; i <= MLKEM_K; i++) { /* each polynomial of u, and then v */
        if (i < MLKEM_K) {
            matrix_product(&w.sum, w.vector, ek + MLKEM_VECTOR_BYTES, i * NONCE_FIRST_BYTE,
                           NONCE_SECOND_BYTE, 0, &w.scratch);
        } else {
            key_product(&w.sum, w.vector, ek, &w.scratch);
        }
        MLKEM(inverse_ntt)(&w.sum);
        start_noise(&w.scratch.state, r, MLKEM_K + i);
        pkm4_lanes_next(&w.scratch.state);
        MLKEM(add_noise)(&w.sum, w.scratch.state.lane);

        uint8_t *bytes = out ? out + i * MLKEM_U_BYTES : (uint8_t *)&w.sum;
        if (i < MLKEM_K) {
            MLKEM(compress_u)(&w.sum, bytes);
        } else {
            MLKEM(add_message)(&w.sum, m);
            MLKEM(compress_v)(&w.sum, bytes);
        }
        if (!out) {
            difference |= difference_of(&w.sum, given + i * MLKEM_U_BYTES,
                                        i < MLKEM_K ? MLKEM_U_BYTES : MLKEM_V_BYTES);
        }
    }
    return difference;
}

void MLKEM(pke_encrypt)(uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                        const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                        const uint8_t r[32]) {
    encrypt(ct, ek, m, r, NULL);
}

uint32_t MLKEM(pke_difference)(const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                               const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                               const uint8_t r[32]) {
    return encrypt(NULL, ek, m, r, ct);
}

/* It finds the negative of w, which compresses to the same bits. */
PKM4_OWN_FRAME void MLKEM(pke_decrypt)(uint8_t m[32], const uint8_t dk[MLKEM_VECTOR_BYTES],
                                       const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]) {
    work w;
    for (unsigned i = 0; i < MLKEM_K; i++) {
        MLKEM(decompress_u)(&w.vector[i], ct + i * MLKEM_U_BYTES);
        MLKEM(ntt)(&w.vector[i]);
    }
    key_product(&w.sum, w.vector, dk, &w.scratch);
    MLKEM(inverse_ntt)(&w.sum);
    MLKEM(subtract_v)(&w.sum, ct + MLKEM_K * MLKEM_U_BYTES);
    MLKEM(compress_message)(&w.sum, m);
}
