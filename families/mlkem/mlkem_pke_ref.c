/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Algorithms 13 to 15 of FIPS 203. Each entry of the matrix is sampled when it is needed. */
#include "mlkem_pke.h"

#include <string.h>

#include "crypto_declassify.h"
#include "mlkem_poly.h"

static void decode_reduced(mlkem_poly *f, const uint8_t *vector, unsigned index) {
    MLKEM(poly_decode)(f, vector + index * MLKEM_POLY_BYTES, 12);
    MLKEM(poly_reduce)(f);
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
                        const uint8_t d[32]) {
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
            MLKEM(poly_add_product)(&t, &a, &s[j]);
        }
        MLKEM(poly_encode)(ek + i * MLKEM_POLY_BYTES, &t, 12);
    }
}

void MLKEM(pke_encrypt)(uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                        const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                        const uint8_t r[32]) {
    const uint8_t *rho = ek + MLKEM_VECTOR_BYTES;
    mlkem_poly y[MLKEM_K], sum, term;
    for (uint8_t i = 0; i < MLKEM_K; i++) {
        MLKEM(poly_sample_noise)(&y[i], r, i, MLKEM_ETA1);
        MLKEM(poly_ntt)(&y[i]);
    }

    for (uint8_t i = 0; i < MLKEM_K; i++) { /* u = A^T y + e1 */
        memset(&sum, 0, sizeof sum);
        for (uint8_t j = 0; j < MLKEM_K; j++) {
            MLKEM(poly_sample_uniform)(&term, rho, i, j);
            MLKEM(poly_add_product)(&sum, &term, &y[j]);
        }
        MLKEM(poly_inverse_ntt)(&sum);
        MLKEM(poly_sample_noise)(&term, r, MLKEM_K + i, MLKEM_ETA2);
        MLKEM(poly_add)(&sum, &term);
        encode_compressed(ct + i * MLKEM_U_BYTES, &sum, MLKEM_DU);
    }

    memset(&sum, 0, sizeof sum); /* v = t^T y + e2 + mu */
    for (unsigned j = 0; j < MLKEM_K; j++) {
        decode_reduced(&term, ek, j);
        MLKEM(poly_add_product)(&sum, &term, &y[j]);
    }
    MLKEM(poly_inverse_ntt)(&sum);
    MLKEM(poly_sample_noise)(&term, r, 2 * MLKEM_K, MLKEM_ETA2);
    MLKEM(poly_add)(&sum, &term);
    decode_compressed(&term, m, 1);
    MLKEM(poly_add)(&sum, &term);
    encode_compressed(ct + MLKEM_K * MLKEM_U_BYTES, &sum, MLKEM_DV);
}

uint32_t MLKEM(pke_difference)(const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                               const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                               const uint8_t r[32]) {
    uint8_t again[MLKEM_CIPHERTEXT_BYTES], difference = 0;
    MLKEM(pke_encrypt)(again, ek, m, r);
    for (unsigned k = 0; k < sizeof again; k++) {
        difference |= again[k] ^ ct[k];
    }
    return difference;
}

void MLKEM(pke_decrypt)(uint8_t m[32], const uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]) {
    mlkem_poly product, s, c;
    memset(&product, 0, sizeof product);
    for (unsigned i = 0; i < MLKEM_K; i++) {
        decode_compressed(&c, ct + i * MLKEM_U_BYTES, MLKEM_DU);
        MLKEM(poly_ntt)(&c);
        decode_reduced(&s, dk, i);
        MLKEM(poly_add_product)(&product, &s, &c);
    }
    MLKEM(poly_inverse_ntt)(&product);
    decode_compressed(&c, ct + MLKEM_K * MLKEM_U_BYTES, MLKEM_DV);
    MLKEM(poly_subtract)(&c, &product);
    encode_compressed(m, &c, 1);
}
