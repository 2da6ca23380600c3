/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Everything that is called here wipes its own stack, so only these frames' secrets are left. */
#include "hybrid_kem.h"

#include "ec_field.h"
#include "randombytes.h"

enum { PREMASTER_BYTES = X448_BYTES + PARTNER_SHARED_SECRET_BYTES };

static void erase(volatile uint8_t *secret, size_t size) {
    while (size--) {
        *secret++ = 0;
    }
}

/* A KEM has no hello messages, so the randoms are zero. The ciphertext is the ClientKeyExchange. */
static void combine(uint8_t *ss, const uint8_t premaster[PREMASTER_BYTES], const uint8_t *ct) {
    static const uint8_t zero[HYBRID_RANDOM_BYTES] = {0};
    hybrid_master_secret(ss, premaster, PREMASTER_BYTES, zero, zero, ct, HYBRID_CIPHERTEXT_BYTES);
}

int hybrid_keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, X448_BYTES)) {
        return -1;
    }
    ec_wipe(EC_AFTER_RANDOMBYTES);
    x448_public_key(pk, sk);
    return partner_keypair(pk + X448_BYTES, sk + X448_BYTES);
}

int hybrid_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t premaster[PREMASTER_BYTES] = {0};
    uint8_t *ephemeral = premaster; /* until the secret that it leads to replaces it */
    int status = randombytes(ephemeral, X448_BYTES);
    ec_wipe(EC_AFTER_RANDOMBYTES);
    if (status == 0) {
        x448_public_key(ct, ephemeral);
        status = x448_shared_secret(premaster, pk, ephemeral);
        status |= partner_encapsulate(ct + X448_BYTES, premaster + X448_BYTES, pk + X448_BYTES);
        combine(ss, premaster, ct);
    }
    erase(premaster, sizeof premaster);
    return status;
}

int hybrid_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t premaster[PREMASTER_BYTES] = {0};
    int status = x448_shared_secret(premaster, ct, sk);
    status |= partner_decapsulate(premaster + X448_BYTES, ct + X448_BYTES, sk + X448_BYTES);
    combine(ss, premaster, ct);
    erase(premaster, sizeof premaster);
    return status;
}
