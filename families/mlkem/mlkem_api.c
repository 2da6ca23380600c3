/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that a hybrid can link the rest beside another scheme. */
#include "api.h"

#include "mlkem_params.h"
#include "pkm4_secrets.h"
#include "randombytes.h"

/* Covers the random bytes, and the frames between them and the area that mlkem.c wipes. */
enum { OUTER_STACK = 256 };

static PKM4_OWN_FRAME int keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seed[MLKEM_SEED_BYTES];
    if (randombytes(seed, sizeof seed)) {
        return -1;
    }
    MLKEM(keypair_from_seed)(pk, sk, seed);
    return 0;
}

static PKM4_OWN_FRAME int encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t m[MLKEM_MESSAGE_BYTES];
    return randombytes(m, sizeof m) ? -1 : MLKEM(encapsulate)(ct, ss, pk, m);
}

int crypto_kem_keypair_derand(unsigned char *pk, unsigned char *sk, const unsigned char *coins) {
    MLKEM(keypair_from_seed)(pk, sk, coins);
    return 0;
}

int crypto_kem_enc_derand(unsigned char *ct, unsigned char *ss, const unsigned char *pk,
                          const unsigned char *coins) {
    return MLKEM(encapsulate)(ct, ss, pk, coins);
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
    MLKEM(decapsulate)(ss, ct, sk);
    return 0;
}
