/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* NIST's names. They are here alone, so that a hybrid can link the rest beside another scheme. */
#include "api.h"

#include "sike_kem.h"

int crypto_kem_keypair(unsigned char *pk, unsigned char *sk) {
    return sike_keypair(pk, sk);
}

int crypto_kem_enc(unsigned char *ct, unsigned char *ss, const unsigned char *pk) {
    return sike_encapsulate(ct, ss, pk);
}

int crypto_kem_dec(unsigned char *ss, const unsigned char *ct, const unsigned char *sk) {
    sike_decapsulate(ss, ct, sk);
    return 0;
}
