/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Compressed SIKE, of NIST's third round. It has been BROKEN since 2022: the secret key follows
 * from the public one in minutes to hours. This code is a benchmark and protects nothing.
 *
 * Any bytes may be given as a key or ciphertext, at any alignment. A ciphertext that is not genuine
 * gives an unrelated secret, and no error. Time depends on the public key and the ciphertext alone.
 * Buffers do not overlap. Each function wipes the stack that it used. */
#ifndef SIKEC_KEM_H
#define SIKEC_KEM_H

#include <stdint.h>

/* These two return 0, or -1 if randombytes fails. */
int sikec_keypair(uint8_t *pk, uint8_t *sk);
int sikec_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk);

void sikec_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#endif
