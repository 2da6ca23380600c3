/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include <string.h>

#include "ec_field.h"
#include DH_HEADER
#include "randombytes.h"

int XDH(key_pair)(uint8_t public_key[FE_BYTES], uint8_t secret_key[FE_BYTES]) {
    int failed = randombytes(secret_key, FE_BYTES);
    pkm4_wipe(EC_AFTER_RANDOMBYTES);
    if (failed || XDH(public_key)(public_key, secret_key)) {
        memset(secret_key, 0, FE_BYTES);
        return -1;
    }
    return 0;
}
