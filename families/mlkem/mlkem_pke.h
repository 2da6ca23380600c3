/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* K-PKE (FIPS 203, section 5): the part of ML-KEM that each implementation has its own way. */
#ifndef MLKEM_PKE_H
#define MLKEM_PKE_H

#include <stdint.h>

#include "mlkem_params.h"

void MLKEM(hash_g)(uint8_t out[64], const uint8_t *in, unsigned size); /* SHA3-512 */

void MLKEM(pke_keypair)(uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t d[32]);

void MLKEM(pke_encrypt)(uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                        const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                        const uint8_t r[32]);

/* Zero exactly if mlkem_pke_encrypt would give ct. The result is secret. */
uint32_t MLKEM(pke_difference)(const uint8_t ct[MLKEM_CIPHERTEXT_BYTES],
                               const uint8_t ek[MLKEM_PUBLIC_KEY_BYTES], const uint8_t m[32],
                               const uint8_t r[32]);

void MLKEM(pke_decrypt)(uint8_t m[32], const uint8_t dk[MLKEM_VECTOR_BYTES],
                        const uint8_t ct[MLKEM_CIPHERTEXT_BYTES]);

#endif
