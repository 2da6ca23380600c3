/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Diffie-Hellman on NIST's curve P-521, with the encodings of SEC 1.
 *
 * A secret key is a big-endian number from 1 to the order less 1, and a public key an uncompressed
 * point. Buffers may have any alignment, and an output may overlap an input. No branch or address
 * depends on a secret, and each function wipes the stack that it used.
 *
 * Each returns 0, or -1 with its outputs set to zero. */
#ifndef P521_H
#define P521_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define P521_BYTES 66
#define P521_POINT_BYTES (1 + 2 * P521_BYTES)

/* Fails only if randombytes does. */
int p521_key_pair(uint8_t public_key[P521_POINT_BYTES], uint8_t secret_key[P521_BYTES]);

/* Refuses a secret key that is out of range. */
int p521_public_key(uint8_t public_key[P521_POINT_BYTES], const uint8_t secret_key[P521_BYTES]);

/* Also refuses a peer's key that is not a point of the curve with coordinates below p. The secret
 * is an x-coordinate, and not uniform: put it through a key derivation function. */
int p521_shared_secret(uint8_t shared[P521_BYTES], const uint8_t peer_key[P521_POINT_BYTES],
                       const uint8_t secret_key[P521_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
