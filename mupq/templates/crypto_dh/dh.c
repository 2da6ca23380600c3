/* A placeholder with the shape of a key exchange and NO SECURITY: the public keys alone give the
 * secret. Replace it. Every .c, .s and .S file in this folder is compiled. */
#include "api.h"

#include "fips202.h"
#include "randombytes.h"

int crypto_dh_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
    shake256(pk, CRYPTO_PUBLICKEYBYTES, sk, CRYPTO_SECRETKEYBYTES);
    return 0;
}

int crypto_dh(uint8_t *out, const uint8_t *pk, const uint8_t *sk) {
    uint8_t both[CRYPTO_PUBLICKEYBYTES];
    shake256(both, sizeof both, sk, CRYPTO_SECRETKEYBYTES);
    for (unsigned k = 0; k < sizeof both; k++) {
        both[k] ^= pk[k];
    }
    shake256(out, CRYPTO_BYTES, both, sizeof both);
    return 0;
}
