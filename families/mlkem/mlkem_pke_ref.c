/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Algorithms 13 to 15 of FIPS 203. Each entry of the matrix is sampled when it is needed. */
#include "mlkem_pke.h"

#include <string.h>

#include "crypto_declassify.h"
#include "mlkem_poly.h"

/* Polynomial j of t or s: from the encoded vector, or without that from its expanded row. */
static void vector_entry(mlkem_poly *f, const uint8_t *vector, const uint8_t *row, unsigned j) {
    if (vector) {
        MLKEM(poly_decode)(f, vector + j * MLKEM_POLY_BYTES, 12);
        MLKEM(poly_reduce)(f);
    } else {
        MLKEM(poly_decode)(f, row + j * MLKEM_ENTRY_BYTES, 16);
    }
}

/* Entry j of row i, where t follows the transpose of A: from ek, or without that from `rows`. */
static void public_entry(mlkem_poly *f, const uint8_t *ek, const uint8_t *rows, uint8_t i,
                         uint8_t j) {
    if (!ek) {
        vector_entry(f, NULL, rows + i * MLKEM_ROW_BYTES, j);
    } else if (i < MLKEM_K) {
        MLKEM(poly_sample_uniform)(f, ek + MLKEM_VECTOR_BYTES, i, j);
    } else {
        vector_entry(f, ek, NULL, j);
    }
}

static void encode_compressed(uint8_t *bytes, mlkem_poly *f, unsigned d) {
    MLKEM(poly_compress)(f, d);
    MLKEM(poly_encode)(bytes, f, d);
}

static void decode_compressed(mlkem_poly *f, const uint8_t *bytes, unsigned d) {
    MLKEM(poly_decode)(f, bytes, d);
    MLKEM(poly_decompress)(f, d);
}

void MLKEM(pke_keypair)(uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t d[32], uint8_t *rows) {
    uint8_t seeds[64], *rho = seeds, *sigma = seeds + 32;
    mlkem_poly s[MLKEM_K], t, a;
    memcpy(seeds, d, 32);
    seeds[32] = MLKEM_K;
    MLKEM(hash_g)(seeds, seeds, 33);
    crypto_declassify(rho, 32);
    memcpy(ek + MLKEM_VECTOR_BYTES, rho, 32);

    for (uint8_t i = 0; i < MLKEM_K; i++) {
        MLKEM(poly_sample_noise)(&s[i], sigma, i, MLKEM_ETA1);
        MLKEM(poly_ntt)(&s[i]);
        MLKEM(poly_encode)(dk + i * MLKEM_POLY_BYTES, &s[i], 12);
    }
    for (uint8_t i = 0; i < MLKEM_K; i++) {
        MLKEM(poly_sample_noise)(&t, sigma, MLKEM_K + i, MLKEM_ETA1);
        MLKEM(poly_ntt)(&t);
        for (uint8_t j = 0; j < MLKEM_K; j++) {
            MLKEM(poly_sample_uniform)(&a, rho, j, i);
            if (rows) {
                MLKEM(poly_encode)(rows + j * MLKEM_ROW_BYTES + i * MLKEM_ENTRY_BYTES, &a, 16);
            }
            MLKEM(poly_add_product)(&t, &a, &s[j]);
        }
        MLKEM(poly_encode)(ek + i * MLKEM_POLY_BYTES, &t, 12);
    }
}

static void encrypt(uint8_t *ct, const uint8_t *ek, const uint8_t *rows, const uint8_t m[32],
                    const uint8_t r[32]) {
    mlkem_poly y[MLKEM_K], sum, term;
    for (uint8_t i = 0; i < MLKEM_K; i++) {
        MLKEM(poly_sample_noise)(&y[i], r, i, MLKEM_ETA1);
        MLKEM(poly_ntt)(&y[i]);
    }

    for (uint8_t i = 0; i <= MLKEM_K; i++) { /* u = A^T y + e1, and then v = t^T y + e2 + mu */
        memset(&sum, 0, sizeof sum);
        for (uint8_t j = 0; j < MLKEM_K; j++) {
            public_entry(&term, ek, rows, i, j);
            MLKEM(poly_add_product)(&sum, &term, &y[j]);
        }
        MLKEM(poly_inverse_ntt)(&sum);
        MLKEM(poly_sample_noise)(&term, r, MLKEM_K + i, MLKEM_ETA2);
        MLKEM(poly_add)(&sum, &term);
        if (i == MLKEM_K) {
            decode_compressed(&term, m, 1);
            MLKEM(poly_add)(&sum, &term);
        }
        encode_compressed(ct + i * MLKEM_U_BYTES, &sum, i < MLKEM_K ? MLKEM_DU : MLKEM_DV);
    }
}

static uint32_t difference_from(const uint8_t *ct, const uint8_t *ek, const uint8_t *rows,
                                const uint8_t m[32], const uint8_t r[32]) {
    uint8_t again[MLKEM_CIPHERTEXT_BYTES], difference = 0;
    encrypt(again, ek, rows, m, r);
    for (unsigned k = 0; k < sizeof again; k++) {
        difference |= again[k] ^ ct[k];
    }
    return difference;
}

static void decrypt(uint8_t m[32], const uint8_t *dk, const uint8_t *row, const uint8_t *ct) {
    mlkem_poly product, s, c;
    memset(&product, 0, sizeof product);
    for (unsigned i = 0; i < MLKEM_K; i++) {
        decode_compressed(&c, ct + i * MLKEM_U_BYTES, MLKEM_DU);
        MLKEM(poly_ntt)(&c);
        vector_entry(&s, dk, row, i);
        MLKEM(poly_add_product)(&product, &s, &c);
    }
    MLKEM(poly_inverse_ntt)(&product);
    decode_compressed(&c, ct + MLKEM_K * MLKEM_U_BYTES, MLKEM_DV);
    MLKEM(poly_subtract)(&c, &product);
    encode_compressed(m, &c, 1);
}

void MLKEM(pke_encrypt)(uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                        const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                        const uint8_t r[32]) {
    encrypt(ct, ek, NULL, m, r);
}

uint32_t MLKEM(pke_difference)(const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                               const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                               const uint8_t r[32]) {
    return difference_from(ct, ek, NULL, m, r);
}

void MLKEM(pke_decrypt)(uint8_t m[32], const uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]) {
    decrypt(m, dk, NULL, ct);
}

void MLKEM(pke_expand_matrix)(uint8_t *rows, const uint8_t rho[32]) {
    mlkem_poly a;
    for (uint8_t i = 0; i < MLKEM_K; i++) {
        for (uint8_t j = 0; j < MLKEM_K; j++, rows += MLKEM_ENTRY_BYTES) {
            MLKEM(poly_sample_uniform)(&a, rho, i, j);
            MLKEM(poly_encode)(rows, &a, 16);
        }
    }
}

void MLKEM(pke_expand_vector)(uint8_t row[MLKEM_ROW_BYTES],
                              const uint8_t vector[MLKEM_VECTOR_BYTES]) {
    mlkem_poly f;
    for (unsigned j = 0; j < MLKEM_K; j++) {
        vector_entry(&f, vector, NULL, j);
        MLKEM(poly_encode)(row + j * MLKEM_ENTRY_BYTES, &f, 16);
    }
}

void MLKEM(pke_encrypt_expanded)(uint8_t ct[MLKEM_CIPHERTEXT_BYTES], const uint8_t *rows,
                                 const uint8_t m[32], const uint8_t r[32]) {
    encrypt(ct, NULL, rows, m, r);
}

uint32_t MLKEM(pke_difference_expanded)(const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                                        const uint8_t *rows, const uint8_t m[32],
                                        const uint8_t r[32]) {
    return difference_from(ct, NULL, rows, m, r);
}

void MLKEM(pke_decrypt_expanded)(uint8_t m[32], const uint8_t row[MLKEM_ROW_BYTES],
                                 const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]) {
    decrypt(m, NULL, row, ct);
}
