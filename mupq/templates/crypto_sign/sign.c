/* A placeholder with the shape of a signature and NO SECURITY: the public key alone can sign.
 * Replace it. Every .c, .s and .S file in this folder is compiled. */
#include "api.h"

#include "fips202.h"
#include "randombytes.h"

#include <string.h>

static void signature(uint8_t *out, const uint8_t *m, size_t mlen, const uint8_t *pk) {
    shake256incctx state;
    shake256_inc_init(&state);
    shake256_inc_absorb(&state, pk, CRYPTO_PUBLICKEYBYTES);
    shake256_inc_absorb(&state, m, mlen);
    shake256_inc_finalize(&state);
    shake256_inc_squeeze(out, CRYPTO_BYTES, &state);
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
    shake256(pk, CRYPTO_PUBLICKEYBYTES, sk, CRYPTO_SECRETKEYBYTES);
    return 0;
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    uint8_t pk[CRYPTO_PUBLICKEYBYTES];
    shake256(pk, sizeof pk, sk, CRYPTO_SECRETKEYBYTES);
    memmove(sm + CRYPTO_BYTES, m, mlen);
    signature(sm, sm + CRYPTO_BYTES, mlen, pk);
    *smlen = CRYPTO_BYTES + mlen;
    return 0;
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    uint8_t expected[CRYPTO_BYTES];
    if (smlen < CRYPTO_BYTES) {
        return -1;
    }
    signature(expected, sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, pk);
    if (memcmp(expected, sm, CRYPTO_BYTES) != 0) {
        return -1;
    }
    *mlen = smlen - CRYPTO_BYTES;
    memmove(m, sm + CRYPTO_BYTES, *mlen);
    return 0;
}
