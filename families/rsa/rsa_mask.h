/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* MGF1 with SHA-256. */
#ifndef RSA_MASK_H
#define RSA_MASK_H

#include "rsa_numbers.h"

enum { HASH_BYTES = 32, DATA_BYTES = BYTES - HASH_BYTES - 1 }; /* of both paddings' block DB */

/* bytes ^= MGF1(seed), for a seed of at most DATA_BYTES. */
void RSA(mask)(uint8_t *bytes, size_t size, const uint8_t *seed, size_t seed_size);

#endif
