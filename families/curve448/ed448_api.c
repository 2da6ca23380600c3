/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that firmware can link the rest beside another scheme. */
#include "api.h"

#include <string.h>

#include "ec_field.h"
#include "ed448.h"
#include "randombytes.h"

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    if (randombytes(sk, ED448_SEED_BYTES)) {
        return -1;
    }
    pkm4_wipe(EC_AFTER_RANDOMBYTES);
    ed448_keypair_from_seed(pk, sk, sk);
    return 0;
}

int crypto_sign(unsigned char *sm, size_t *smlen, const unsigned char *m, size_t mlen,
                const unsigned char *sk) {
    if (mlen) {
        memmove(sm + CRYPTO_BYTES, m, mlen);
    }
    *smlen = CRYPTO_BYTES + mlen;
    return ed448_sign(sm, sm + CRYPTO_BYTES, mlen, NULL, 0, sk);
}

int crypto_sign_open(unsigned char *m, size_t *mlen, const unsigned char *sm, size_t smlen,
                     const unsigned char *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES ||
        ed448_verify(sm, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, NULL, 0, pk)) {
        return -1;
    }
    *mlen = smlen - CRYPTO_BYTES;
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}
