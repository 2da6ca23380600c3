/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The master secret of hybrid key exchange in TLS 1.2, as s2n-tls derives it:
 *
 *   PRF(Z | K, "hybrid master secret", client random | server random | ClientKeyExchange)
 *
 * where Z is the elliptic-curve secret, K is the KEM's, and PRF is TLS 1.2's with SHA-384. */
#ifndef HYBRID_MASTER_SECRET_H
#define HYBRID_MASTER_SECRET_H

#include <stddef.h>
#include <stdint.h>

#define HYBRID_MASTER_SECRET_BYTES 48
#define HYBRID_RANDOM_BYTES 32

/* The premaster secret is Z | K. Only the sizes decide a branch or an address, and the stack that
 * was used is wiped. */
void hybrid_master_secret(uint8_t master[HYBRID_MASTER_SECRET_BYTES], const uint8_t *premaster,
                          size_t premaster_size, const uint8_t client_random[HYBRID_RANDOM_BYTES],
                          const uint8_t server_random[HYBRID_RANDOM_BYTES],
                          const uint8_t *key_exchange, size_t key_exchange_size);

#endif
