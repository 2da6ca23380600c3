/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef API_H
#define API_H

#define CRYPTO_ALGNAME "X448"
#define CRYPTO_PUBLICKEYBYTES 56
#define CRYPTO_SECRETKEYBYTES 56
#define CRYPTO_BYTES 56

/* Returns non-zero if randombytes does. */
int crypto_dh_keypair(unsigned char *pk, unsigned char *sk);

/* Returns non-zero if the shared secret is all zero. */
int crypto_dh(unsigned char *out, const unsigned char *pk, const unsigned char *sk);

#endif
