/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SUPERCOP's names. They are here alone, so that a hybrid can link the rest beside another scheme.
 */
#include "api.h"

#include "ec_field.h"
#include "randombytes.h"
#include "x448.h"

int crypto_dh_keypair(unsigned char *pk, unsigned char *sk) {
    if (randombytes(sk, X448_BYTES)) {
        return -1;
    }
    ec_wipe(EC_AFTER_RANDOMBYTES);
    return x448_public_key(pk, sk);
}

int crypto_dh(unsigned char *out, const unsigned char *pk, const unsigned char *sk) {
    return x448_shared_secret(out, pk, sk);
}
