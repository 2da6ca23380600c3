/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The KEM that X448 is joined with. Another one needs another copy of this file, linked as
 * hybrid_partner.h: four sizes, and three functions that return 0 on success. */
#ifndef HYBRID_PARTNER_H
#define HYBRID_PARTNER_H

#include "sike_kem.h"

#define PARTNER_PUBLIC_KEY_BYTES SIKE_PUBLIC_KEY_BYTES
#define PARTNER_SECRET_KEY_BYTES SIKE_SECRET_KEY_BYTES
#define PARTNER_CIPHERTEXT_BYTES SIKE_CIPHERTEXT_BYTES
#define PARTNER_SHARED_SECRET_BYTES SIKE_SHARED_SECRET_BYTES

static inline int partner_keypair(uint8_t *pk, uint8_t *sk) {
    return sike_keypair(pk, sk);
}

static inline int partner_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return sike_encapsulate(ct, ss, pk);
}

static inline int partner_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    sike_decapsulate(ss, ct, sk);
    return 0;
}

#endif
