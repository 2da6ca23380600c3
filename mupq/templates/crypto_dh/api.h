#ifndef API_H
#define API_H

#include <stdint.h>

#define CRYPTO_PUBLICKEYBYTES 32
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES 32

/* Each returns zero on success. */
int crypto_dh_keypair(uint8_t *pk, uint8_t *sk);
int crypto_dh(uint8_t *out, const uint8_t *pk, const uint8_t *sk);

#endif
