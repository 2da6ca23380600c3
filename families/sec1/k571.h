/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Cofactor Diffie-Hellman on NIST's curve K-571, with the encodings of SEC 1.
 *
 * A secret key is a big-endian number from 1 to the order less 1, and a public key an uncompressed
 * point. Buffers may have any alignment, and an output may overlap an input. No branch or address
 * depends on a secret, and each function wipes the stack that it used.
 *
 * Each returns 0, or -1 with its outputs set to zero. */
#ifndef K571_H
#define K571_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define K571_BYTES 72
#define K571_POINT_BYTES (1 + 2 * K571_BYTES)

/* Fails only if randombytes does. */
int k571_key_pair(uint8_t public_key[K571_POINT_BYTES], uint8_t secret_key[K571_BYTES]);

/* Refuses a secret key that is out of range. */
int k571_public_key(uint8_t public_key[K571_POINT_BYTES], const uint8_t secret_key[K571_BYTES]);

/* The x-coordinate of 4 d Q, for the secret key d and the peer's key Q. It also refuses a Q that is
 * not a point of the curve with coordinates of 571 bits, or whose order is 2 or 4. The secret is
 * not uniform: put it through a key derivation function. */
int k571_shared_secret(uint8_t shared[K571_BYTES], const uint8_t peer_key[K571_POINT_BYTES],
                       const uint8_t secret_key[K571_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
