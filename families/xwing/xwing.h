/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* X-Wing: ML-KEM-768 joined with X25519, without a random generator. It is secure if either is.
 *
 * Buffers may have any alignment, and an output must not overlap another buffer. No branch or
 * address depends on a secret, and each function wipes the stack that it used. */
#ifndef XWING_H
#define XWING_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define XWING_PUBLIC_KEY_BYTES 1216
#define XWING_SECRET_KEY_BYTES 32
#define XWING_EXPANDED_KEY_BYTES 8292
#define XWING_CIPHERTEXT_BYTES 1120

/* A secret key is any 32 random bytes. Its expanded form is as secret, and saves decapsulation from
 * making both key pairs and ML-KEM's matrix again. */
void xwing_public_key(uint8_t *pk, const uint8_t sk[32]);
void xwing_expand(uint8_t *pk, uint8_t *expanded, const uint8_t sk[32]);

/* The seed must be fresh, secret and uniform. Returns 0, or -1 without writing anything if the
 * ML-KEM key has a coefficient of q or more. */
int xwing_encapsulate(uint8_t *ct, uint8_t ss[32], const uint8_t *pk, const uint8_t seed[64]);

void xwing_decapsulate(uint8_t ss[32], const uint8_t *ct, const uint8_t sk[32]);

/* Returns 0, or -1 without writing anything if `expanded` does not begin as an expanded key does.
 */
int xwing_decapsulate_expanded(uint8_t ss[32], const uint8_t *ct, const uint8_t *expanded);

#ifdef __cplusplus
}
#endif

#endif
