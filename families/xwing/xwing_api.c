/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that other schemes can link beside the rest. */
#include "api.h"

#include "pkm4_secrets.h"
#include "randombytes.h"

/* Covers the random bytes, and the frames between them and the area that is wiped already. */
enum { OUTER_STACK = 256 };

static PKM4_OWN_FRAME int keypair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, XWING_SECRET_KEY_BYTES)) {
        return -1;
    }
    xwing_public_key(pk, sk);
    return 0;
}

static PKM4_OWN_FRAME int encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t seed[64];
    return randombytes(seed, sizeof seed) ? -1 : xwing_encapsulate(ct, ss, pk, seed);
}

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    int status = keypair(pk, sk);
    pkm4_wipe(OUTER_STACK);
    return status;
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    int status = encapsulate(ct, ss, pk);
    pkm4_wipe(OUTER_STACK);
    return status;
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    xwing_decapsulate(ss, ct, sk);
    return 0;
}
