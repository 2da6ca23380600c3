/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that other schemes can link beside the rest. */
#include "api.h"

#include "rsa_params.h"

#include <string.h>

int crypto_sign_keypair(unsigned char *pk, unsigned char *sk) {
    return RSA(key_pair)(pk, sk);
}

int crypto_sign(unsigned char *sm, size_t *smlen, const unsigned char *m, size_t mlen,
                const unsigned char *sk) {
    memmove(sm + CRYPTO_BYTES, m, mlen);
    *smlen = CRYPTO_BYTES + mlen;
    return RSA(sign)(sm, sm + CRYPTO_BYTES, mlen, sk);
}

int crypto_sign_open(unsigned char *m, size_t *mlen, const unsigned char *sm, size_t smlen,
                     const unsigned char *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES || RSA(verify)(sm, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, pk)) {
        return -1;
    }
    *mlen = smlen - CRYPTO_BYTES;
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}
