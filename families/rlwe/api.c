/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that a hybrid can link the rest beside another scheme. */
#include "api.h"

#include "rlwe_scheme.h"

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    return rlwe_keypair(pk, sk);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    return rlwe_encapsulate(ct, ss, pk);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    rlwe_decapsulate(ss, ct, sk);
    return 0;
}
