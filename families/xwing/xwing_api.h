/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef API_H
#define API_H

#include "xwing.h"

#define CRYPTO_ALGNAME "X-Wing"
#define CRYPTO_PUBLICKEYBYTES XWING_PUBLIC_KEY_BYTES
#define CRYPTO_SECRETKEYBYTES XWING_SECRET_KEY_BYTES
#define CRYPTO_CIPHERTEXTBYTES XWING_CIPHERTEXT_BYTES
#define CRYPTO_BYTES 32

/* Each returns non-zero if randombytes fails, and encapsulation also for a malformed key. */
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#endif
