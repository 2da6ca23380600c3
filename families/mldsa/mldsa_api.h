/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef API_H
#define API_H

#include "mldsa_params.h"

/* The set's own header has contexts, detached signatures, external mu and fixed randomness. */
#define CRYPTO_ALGNAME MLDSA_NAME
#define CRYPTO_PUBLICKEYBYTES MLDSA_PUBLIC_KEY_BYTES
#define CRYPTO_SECRETKEYBYTES MLDSA_SECRET_KEY_BYTES
#define CRYPTO_BYTES MLDSA_SIGNATURE_BYTES

/* A signed message is the signature and then the message. m may be sm. The context is empty. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk);
int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk);

/* With a context, and the signature apart, under PQClean's names. */
int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                              const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                           const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);

/* The names under which `test.py --kat` looks for these. */
#define crypto_sign_mu MLDSA(sign_mu)
#define crypto_sign_verify_mu MLDSA(verify_mu)

#endif
