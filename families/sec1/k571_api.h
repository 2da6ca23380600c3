/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef API_H
#define API_H

#define CRYPTO_ALGNAME "ECDH K-571"
#define CRYPTO_PUBLICKEYBYTES 145
#define CRYPTO_SECRETKEYBYTES 72
#define CRYPTO_BYTES 72

/* Returns non-zero if randombytes fails. */
int crypto_dh_keypair(unsigned char *pk, unsigned char *sk);

/* Returns non-zero, and an all-zero secret, if either key is invalid. */
int crypto_dh(unsigned char *out, const unsigned char *pk, const unsigned char *sk);

#endif
