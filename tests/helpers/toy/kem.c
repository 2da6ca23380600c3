/* The shape of a KEM, with no security. The last byte of a ciphertext is ignored. */
#include "api.h"

#include "fips202.h"
#include "randombytes.h"

#include <string.h>

static __attribute__((noinline)) void derive(uint8_t *ss, const uint8_t *ct, const uint8_t *pk) {
    uint8_t both[CRYPTO_PUBLICKEYBYTES + CRYPTO_CIPHERTEXTBYTES - 1];
    memcpy(both, pk, CRYPTO_PUBLICKEYBYTES);
    memcpy(both + CRYPTO_PUBLICKEYBYTES, ct, CRYPTO_CIPHERTEXTBYTES - 1);
    shake256(ss, CRYPTO_BYTES, both, sizeof both);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
    shake256(pk, CRYPTO_PUBLICKEYBYTES, sk, CRYPTO_SECRETKEYBYTES);
    return 0;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    randombytes(ct, CRYPTO_CIPHERTEXTBYTES);
    derive(ss, ct, pk);
    return planted(ct, ss, (uint8_t *)pk);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t pk[CRYPTO_PUBLICKEYBYTES];
    shake256(pk, sizeof pk, sk, CRYPTO_SECRETKEYBYTES);
    derive(ss, ct, pk);
    return 0;
}
