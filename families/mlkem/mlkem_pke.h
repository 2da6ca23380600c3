/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* K-PKE (FIPS 203, section 5): the part of ML-KEM that each implementation has its own way. */
#ifndef MLKEM_PKE_H
#define MLKEM_PKE_H

#include <stdint.h>

#include "mlkem_params.h"

void MLKEM(hash_g)(uint8_t out[64], const uint8_t *in, unsigned size); /* SHA3-512 */

/* Unless `rows` is NULL, it also does the work of pke_expand_matrix. */
void MLKEM(pke_keypair)(uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t d[32], uint8_t *rows);

void MLKEM(pke_encrypt)(uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                        const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                        const uint8_t r[32]);

/* Zero exactly if mlkem_pke_encrypt would give ct. The result is secret. */
uint32_t MLKEM(pke_difference)(const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                               const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                               const uint8_t r[32]);

void MLKEM(pke_decrypt)(uint8_t m[32], const uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]);

/* The K rows of the transpose of A, and the row of an encoded vector. They skip the padding. */
void MLKEM(pke_expand_matrix)(uint8_t *rows, const uint8_t rho[32]);
void MLKEM(pke_expand_vector)(uint8_t row[MLKEM_ROW_BYTES],
                              const uint8_t vector[MLKEM_VECTOR_BYTES]);

/* The same three operations. `rows` are those of the matrix and then that of t, and `row` is s. */
void MLKEM(pke_encrypt_expanded)(uint8_t ct[MLKEM_CIPHERTEXT_BYTES], const uint8_t *rows,
                                 const uint8_t m[32], const uint8_t r[32]);
uint32_t MLKEM(pke_difference_expanded)(const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                                        const uint8_t *rows, const uint8_t m[32],
                                        const uint8_t r[32]);
void MLKEM(pke_decrypt_expanded)(uint8_t m[32], const uint8_t row[MLKEM_ROW_BYTES],
                                 const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]);

#endif
