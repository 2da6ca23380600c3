/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What the paddings share: MGF1 with SHA-256, and the layouts of their blocks. */
#ifndef RSA_MASK_H
#define RSA_MASK_H

#include "rsa_numbers.h"

enum { HASH_BYTES = 32, DATA_BYTES = BYTES - HASH_BYTES - 1 }; /* of both paddings' block DB */

/* PSS hashes zeros, the message's digest and the salt, which start at these places. */
enum { PSS_DIGEST = 8, PSS_SALT = PSS_DIGEST + HASH_BYTES, PSS_TRAILER = 0xBC };

/* bytes ^= MGF1(seed), for a seed of at most DATA_BYTES. */
void RSA(mask)(uint8_t *bytes, size_t size, const uint8_t *seed, size_t seed_size);

#endif
