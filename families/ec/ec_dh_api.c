/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SUPERCOP's names. They are here alone, so that a hybrid can link the rest. */
#include "api.h"

#include "ec_curve.h"
#include DH_HEADER

int crypto_dh_keypair(unsigned char *pk, unsigned char *sk) {
    return CURVE(key_pair)(pk, sk);
}

int crypto_dh(unsigned char *out, const unsigned char *pk, const unsigned char *sk) {
    return CURVE(shared_secret)(out, pk, sk);
}
