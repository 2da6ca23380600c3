/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* X448 key exchange (RFC 7748).
 *
 * A secret key is any 56 random bytes. Buffers may have any alignment, and may overlap. No branch
 * or address depends on a secret, and each function wipes the stack that it used. There is no
 * global state. */
#ifndef X448_H
#define X448_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define X448_BYTES 56

/* Returns 0. */
int x448_public_key(uint8_t public_key[X448_BYTES], const uint8_t secret_key[X448_BYTES]);

/* Takes any bytes as the peer's key, as the RFC asks: values of p or more, and points on the twist.
 * Returns 0, or -1 if the shared secret is all zero, which a peer's key of low order brings about.
 * The secret is not uniform: put it through a key derivation function. */
int x448_shared_secret(uint8_t shared[X448_BYTES], const uint8_t peer_key[X448_BYTES],
                       const uint8_t secret_key[X448_BYTES]);

#ifdef __cplusplus
}
#endif

#endif
