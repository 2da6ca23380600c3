/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef API_H
#define API_H

#include "mlkem_params.h"

/* The set's own header has the deterministic functions, and the key checks. */
#define CRYPTO_ALGNAME MLKEM_NAME
#define CRYPTO_PUBLICKEYBYTES MLKEM_PUBLIC_KEY_BYTES
#define CRYPTO_SECRETKEYBYTES MLKEM_SECRET_KEY_BYTES
#define CRYPTO_CIPHERTEXTBYTES MLKEM_CIPHERTEXT_BYTES
#define CRYPTO_BYTES MLKEM_SHARED_SECRET_BYTES

/* Returns non-zero if randombytes does. */
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);

/* Returns non-zero, and writes nothing, if randombytes fails or pk has a coefficient of q or more.
 */
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

/* With their 64 and 32 random bytes given, under PQClean's names. */
int crypto_kem_keypair_derand(unsigned char *pk, unsigned char *sk, const unsigned char *coins);
int crypto_kem_enc_derand(unsigned char *ct, unsigned char *ss, const unsigned char *pk,
                          const unsigned char *coins);

/* The names under which `test.py --kat` looks for these. */
#define crypto_kem_check_pk MLKEM(check_public_key)
#define crypto_kem_check_sk MLKEM(check_secret_key)

#endif
