/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that other schemes can link beside the rest. */
#include "api.h"

#include "rsa_params.h"

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    return RSA(key_pair)(pk, sk);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    return RSA(encapsulate)(ct, ss, pk);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    return RSA(decapsulate)(ss, ct, sk);
}
