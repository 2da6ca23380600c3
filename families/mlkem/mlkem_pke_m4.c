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

static PKM4_OWN_FRAME void make_keys(uint8_t *ek, uint8_t *dk, const uint8_t sigma[32],
                                     uint8_t *rows) {
    work w;
    for (unsigned i = 0; i < MLKEM_K; i++) {
        transformed_noise(&w.vector[i], sigma, i, &w.scratch.state);
        MLKEM(encode)(&w.vector[i], dk + i * MLKEM_POLY_BYTES);
    }
    for (unsigned i = 0; i < MLKEM_K; i++) {
        transformed_noise(&w.sum, sigma, MLKEM_K + i, &w.scratch.state);
        matrix_product(&w.sum, w.vector, ek + MLKEM_VECTOR_BYTES, i * NONCE_SECOND_BYTE,
                       NONCE_FIRST_BYTE, 1, rows ? rows + i * MLKEM_ENTRY_BYTES : NULL, &w.scratch);
        MLKEM(encode)(&w.sum, ek + i * MLKEM_POLY_BYTES);
    }
}

void MLKEM(pke_keypair)(uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t d[32], uint8_t *rows) {
    uint8_t seeds[64];
    memcpy(seeds, d, 32);
    seeds[32] = MLKEM_K;
    MLKEM(hash_g)(seeds, seeds, 33);
    crypto_declassify(seeds, 32);
    memcpy(ek + MLKEM_VECTOR_BYTES, seeds, 32);
    make_keys(ek, dk, seeds + 32, rows);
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

/* Makes part i of the ciphertext from its inner product, and writes it to `out`. Without that, it
 * compares the part with `given`. */
PKM4_INLINE uint32_t finish_part(uint8_t *out, const uint8_t *given, poly *sum, unsigned i,
                                 const uint8_t *m, const uint8_t *r, pkm4_lanes *state) {
    MLKEM(inverse_ntt)(sum);
    start_noise(state, r, MLKEM_K + i);
    pkm4_lanes_next(state);
    MLKEM(add_noise)(sum, state->lane);

    uint8_t *bytes = out ? out + i * MLKEM_U_BYTES : (uint8_t *)sum;
    if (i < MLKEM_K) {
        MLKEM(compress_u)(sum, bytes);
    } else {
        MLKEM(add_message)(sum, m);
        MLKEM(compress_v)(sum, bytes);
    }
    return out ? 0
               : difference_of(sum, given + i * MLKEM_U_BYTES,
                               i < MLKEM_K ? MLKEM_U_BYTES : MLKEM_V_BYTES);
}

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
                           NONCE_SECOND_BYTE, 0, NULL, &w.scratch);
        } else {
            key_product(&w.sum, w.vector, ek, &w.scratch);
        }
        difference |= finish_part(out, given, &w.sum, i, m, r, &w.scratch.state);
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

PKM4_INLINE void transformed_u(poly u[MLKEM_K], const uint8_t *ct) {
    for (unsigned i = 0; i < MLKEM_K; i++) {
        MLKEM(decompress_u)(&u[i], ct + i * MLKEM_U_BYTES);
        MLKEM(ntt)(&u[i]);
    }
}

/* From s . u. It finds the negative of w, which compresses to the same bits. */
PKM4_INLINE void finish_message(uint8_t m[32], poly *product, const uint8_t *ct) {
    MLKEM(inverse_ntt)(product);
    MLKEM(subtract_v)(product, ct + MLKEM_K * MLKEM_U_BYTES);
    MLKEM(compress_message)(product, m);
}

PKM4_OWN_FRAME void MLKEM(pke_decrypt)(uint8_t m[32], const uint8_t dk[MLKEM_VECTOR_BYTES],
                                       const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]) {
    work w;
    transformed_u(w.vector, ct);
    key_product(&w.sum, w.vector, dk, &w.scratch);
    finish_message(m, &w.sum, ct);
}

PKM4_OWN_FRAME void MLKEM(pke_expand_matrix)(uint8_t *rows, const uint8_t rho[32]) {
    pkm4_lanes state;
    sampled_poly entry;
    for (unsigned i = 0; i < MLKEM_K; i++) {
        for (unsigned j = 0; j < MLKEM_K; j++, rows += MLKEM_ENTRY_BYTES) {
            sample_entry(&entry, rho, i * NONCE_FIRST_BYTE + j * NONCE_SECOND_BYTE, &state);
            memcpy(rows, &entry.f, sizeof entry.f);
        }
    }
}

PKM4_OWN_FRAME void MLKEM(pke_expand_vector)(uint8_t row[MLKEM_ROW_BYTES],
                                             const uint8_t vector[MLKEM_VECTOR_BYTES]) {
    poly f;
    for (unsigned j = 0; j < MLKEM_K; j++) {
        MLKEM(decode)(&f, vector + j * MLKEM_POLY_BYTES);
        memcpy(row + j * MLKEM_ENTRY_BYTES, &f, sizeof f);
    }
}

static PKM4_OWN_FRAME uint32_t encrypt_expanded(uint8_t *out, const uint8_t *rows, const uint8_t *m,
                                                const uint8_t *r, const uint8_t *given) {
    pkm4_lanes state;
    poly y[MLKEM_K], sum;
    uint32_t difference = 0;
    for (unsigned i = 0; i < MLKEM_K; i++) {
        transformed_noise(&y[i], r, i, &state);
    }
    for (unsigned i = 0; i <= MLKEM_K; i++) {
        expanded_product(&sum, y, rows + i * MLKEM_ROW_BYTES);
        difference |= finish_part(out, given, &sum, i, m, r, &state);
    }
    return difference;
}

void MLKEM(pke_encrypt_expanded)(uint8_t ct[MLKEM_CIPHERTEXT_BYTES], const uint8_t *rows,
                                 const uint8_t m[32], const uint8_t r[32]) {
    encrypt_expanded(ct, rows, m, r, NULL);
}

uint32_t MLKEM(pke_difference_expanded)(const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                                        const uint8_t *rows, const uint8_t m[32],
                                        const uint8_t r[32]) {
    return encrypt_expanded(NULL, rows, m, r, ct);
}

PKM4_OWN_FRAME void MLKEM(pke_decrypt_expanded)(uint8_t m[32], const uint8_t row[MLKEM_ROW_BYTES],
                                                const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]) {
    poly u[MLKEM_K], sum;
    transformed_u(u, ct);
    expanded_product(&sum, u, row);
    finish_message(m, &sum, ct);
}
