/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef API_H
#define API_H

#include <stddef.h>

/* ed448.h has detached signatures, and contexts. These functions use the empty context. */
#define CRYPTO_ALGNAME "Ed448"
#define CRYPTO_PUBLICKEYBYTES 57
#define CRYPTO_SECRETKEYBYTES 114
#define CRYPTO_BYTES 114

/* Returns non-zero if randombytes does. */
int crypto_sign_keypair(unsigned char *pk, unsigned char *sk);

/* sm is the signature followed by the message. It may overlap m. */
int crypto_sign(unsigned char *sm, size_t *smlen, const unsigned char *m, size_t mlen,
                const unsigned char *sk);

/* m may overlap sm. A refusal returns non-zero, sets *mlen to 0 and leaves m alone. */
int crypto_sign_open(unsigned char *m, size_t *mlen, const unsigned char *sm, size_t smlen,
                     const unsigned char *pk);

#endif
