/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that firmware can link the rest beside another scheme. */
#include "ec_field.h"

#include <string.h>

#include "api.h"
#include SIGN_HEADER
#include "randombytes.h"

#ifdef EDDSA
static int make_key_pair(uint8_t *pk, uint8_t *sk) {
    if (randombytes(sk, CRYPTO_PUBLICKEYBYTES)) {
        return -1;
    }
    pkm4_wipe(EC_AFTER_RANDOMBYTES);
    EDDSA(keypair_from_seed)(pk, sk, sk);
    return 0;
}

#define sign(signature, m, size, sk) EDDSA(sign)(signature, m, size, EDDSA_NO_CONTEXT sk)
#define verify(signature, m, size, pk) EDDSA(verify)(signature, m, size, EDDSA_NO_CONTEXT pk)
#else
#include "sha2.h"

#define make_key_pair CURVE(key_pair)

static PKM4_OWN_FRAME int hash_and_sign(uint8_t *signature, const uint8_t *m, size_t size,
                                        const uint8_t *sk) {
    uint8_t digest[HASH_BYTES], fresh[32];
    HASH()(digest, m, size);
    return randombytes(fresh, sizeof fresh)
               ? -1
               : CURVE(sign_digest)(signature, digest, sizeof digest, sk, fresh);
}

static int sign(uint8_t *signature, const uint8_t *m, size_t size, const uint8_t *sk) {
    int status = hash_and_sign(signature, m, size, sk);
    pkm4_wipe(EC_AFTER_RANDOMBYTES);
    return status;
}

static int verify(const uint8_t *signature, const uint8_t *m, size_t size, const uint8_t *pk) {
    uint8_t digest[HASH_BYTES];
    HASH()(digest, m, size);
    return CURVE(verify_digest)(signature, digest, sizeof digest, pk);
}
#endif

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    return make_key_pair(pk, sk);
}

int crypto_sign(unsigned char *sm, size_t *smlen, const unsigned char *m, size_t mlen,
                const unsigned char *sk) {
    if (mlen) {
        memmove(sm + CRYPTO_BYTES, m, mlen);
    }
    *smlen = CRYPTO_BYTES + mlen;
    return sign(sm, sm + CRYPTO_BYTES, mlen, sk);
}

int crypto_sign_open(unsigned char *m, size_t *mlen, const unsigned char *sm, size_t smlen,
                     const unsigned char *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES || verify(sm, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, pk)) {
        return -1;
    }
    *mlen = smlen - CRYPTO_BYTES;
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}
