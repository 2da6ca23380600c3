/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Key generation of SEC 1 (3.2.1), for any curve. The file that includes this defines
 *
 *     CURVE(name)        the curve's symbols: multiply_base, encode_point and those below
 *     affine_point       the type of a point
 *     order_bytes        the order, big-endian
 *     FE_BYTES           the size of a coordinate and of a scalar, and POINT_BYTES of a point
 *     KEY_STACK_BYTES    the stack to wipe */
#include <string.h>

#include "ec_secret_key.h"
#include "pkm4_secrets.h"

static PKM4_OWN_FRAME int make_public_key(uint8_t *public_key, const uint8_t *secret) {
    affine_point product;
    if (!sec1_scalar_is_valid(secret, order_bytes, FE_BYTES)) {
        memset(public_key, 0, POINT_BYTES);
        return -1;
    }
    CURVE(multiply_base)(&product, secret);
    CURVE(encode_point)(public_key, &product);
    return 0;
}

static PKM4_OWN_FRAME int make_key_pair(uint8_t *public_key, uint8_t *secret) {
    if (sec1_draw_scalar(secret, order_bytes, FE_BYTES)) {
        memset(secret, 0, FE_BYTES); /* which is refused below */
    }
    return make_public_key(public_key, secret);
}

int CURVE(key_pair)(uint8_t public_key[POINT_BYTES], uint8_t secret_key[FE_BYTES]) {
    int status = make_key_pair(public_key, secret_key);
    pkm4_wipe(KEY_STACK_BYTES);
    return status;
}

int CURVE(public_key)(uint8_t public_key[POINT_BYTES], const uint8_t secret_key[FE_BYTES]) {
    int status = make_public_key(public_key, secret_key);
    pkm4_wipe(KEY_STACK_BYTES);
    return status;
}
