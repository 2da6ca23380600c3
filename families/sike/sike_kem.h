/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SIKE, the key encapsulation of NIST's third round. It has been BROKEN since 2022: the secret key
 * follows from the public one in minutes to hours. This code is a benchmark and protects nothing.
 *
 * Any bytes may be given as a key or ciphertext, at any alignment, and take the same time. A
 * ciphertext that is not genuine gives an unrelated secret, and no error. Buffers do not overlap.
 * Each function wipes the stack that it used. */
#ifndef SIKE_KEM_H
#define SIKE_KEM_H

#include <stdint.h>

#include "sike_params.h"

#define SIKE_SCALAR2_BYTES ((SIKE_EA + 7) / 8)
#define SIKE_SCALAR3_BYTES ((SIKE_SCALAR3_BITS + 7) / 8)

#define SIKE_PUBLIC_KEY_BYTES (6 * SIKE_FP_BYTES)
#define SIKE_SECRET_KEY_BYTES (SIKE_MESSAGE_BYTES + SIKE_SCALAR3_BYTES + SIKE_PUBLIC_KEY_BYTES)
#define SIKE_CIPHERTEXT_BYTES (SIKE_PUBLIC_KEY_BYTES + SIKE_MESSAGE_BYTES)
#define SIKE_SHARED_SECRET_BYTES SIKE_MESSAGE_BYTES

/* These two return 0, or -1 if randombytes fails. */
int sike_keypair(uint8_t *pk, uint8_t *sk);
int sike_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk);

void sike_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#endif
