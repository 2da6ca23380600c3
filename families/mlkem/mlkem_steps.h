/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The steps of the Fujisaki-Okamoto transform, which plain and expanded keys share. */
#ifndef MLKEM_STEPS_H
#define MLKEM_STEPS_H

#include <stdbool.h>
#include <string.h>

#include "mlkem_config.h"
#include "mlkem_pke.h"
#include "pkm4_secrets.h"

/* A secret key is K-PKE's, the public key, its hash, and the secret z for rejections. */
enum {
    SK_PUBLIC_KEY = MLKEM_VECTOR_BYTES,
    SK_HASH = SK_PUBLIC_KEY + MLKEM_PUBLIC_KEY_BYTES,
    SK_Z = SK_HASH + 32,
};

/* G turns m and the hash after it into the key and r, in place. */
enum { M = 0, HASH = 32, KEY = 32, R = 64, DERIVED_BYTES = 96 };

void MLKEM(hash_h)(uint8_t out[32], const uint8_t *pk); /* SHA3-256 */

/* Whether every coefficient is below q, in constant time. It reads one byte past the vector. */
bool MLKEM(is_reduced)(const uint8_t *vector);

/* The derived key if the difference is zero, and else J(z, ct). */
void MLKEM(choose_key)(uint8_t ss[32], uint8_t derived[DERIVED_BYTES], uint32_t difference,
                       const uint8_t z[32], const uint8_t *ct);

#endif
