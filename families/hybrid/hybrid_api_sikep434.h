/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef API_H
#define API_H

/* SIKE has been BROKEN since 2022, so only the X448 half holds. This is NOT post-quantum. */
#define CRYPTO_ALGNAME "X448-SIKEp434"
#define CRYPTO_PUBLICKEYBYTES 386
#define CRYPTO_SECRETKEYBYTES 430
#define CRYPTO_CIPHERTEXTBYTES 402
#define CRYPTO_BYTES 48

/* Each returns non-zero if randombytes does, or if the X448 half is a point of low order. */
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk);
int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk);

#endif
