/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* X448 joined with the KEM of hybrid_partner.h. Each key and ciphertext is X448's followed by the
 * partner's, and the shared secret is the hybrid master secret of both schemes' secrets.
 *
 * Each function returns 0, or non-zero if randombytes or the partner fails, or if X448's secret is
 * all zero. Its outputs must then not be used. Buffers may have any alignment and do not overlap.
 */
#ifndef HYBRID_KEM_H
#define HYBRID_KEM_H

#include "hybrid_master_secret.h"
#include "hybrid_partner.h"
#include "x448.h"

#define HYBRID_PUBLIC_KEY_BYTES (X448_BYTES + PARTNER_PUBLIC_KEY_BYTES)
#define HYBRID_SECRET_KEY_BYTES (X448_BYTES + PARTNER_SECRET_KEY_BYTES)
#define HYBRID_CIPHERTEXT_BYTES (X448_BYTES + PARTNER_CIPHERTEXT_BYTES)

int hybrid_keypair(uint8_t *pk, uint8_t *sk);
int hybrid_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
int hybrid_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);

#endif
