/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. */
#include "api.h"

#include "hybrid_kem.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == HYBRID_PUBLIC_KEY_BYTES &&
                   CRYPTO_SECRETKEYBYTES == HYBRID_SECRET_KEY_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == HYBRID_CIPHERTEXT_BYTES &&
                   CRYPTO_BYTES == HYBRID_MASTER_SECRET_BYTES,
               "api.h is for another partner");

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    return hybrid_keypair(pk, sk);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    return hybrid_encapsulate(ct, ss, pk);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    return hybrid_decapsulate(ss, ct, sk);
}
