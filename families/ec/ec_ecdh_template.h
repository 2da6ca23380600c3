/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Key generation and key agreement of SEC 1 (3.2.1, 3.3), for any curve. The file that includes
 * this defines
 *
 *     CURVE(name)        the curve's symbols: multiply, multiply_base, encode_point, decode_peer,
 *                        and the three functions below
 *     ecdh_point         the type of a point; order_bytes is the order, big-endian
 *     FE_BYTES           the size of a coordinate and of a scalar, and POINT_BYTES of a point
 *     KEY_STACK_BYTES, SECRET_STACK_BYTES      the stack to wipe after making each */
#include <string.h>

#include "ec_secret_key.h"
#include "pkm4_secrets.h"

static PKM4_OWN_FRAME int make_public_key(uint8_t *public_key, const uint8_t *secret) {
    ecdh_point product;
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

static PKM4_OWN_FRAME int make_secret(uint8_t *shared, const uint8_t *peer_key,
                                      const uint8_t *secret) {
    ecdh_point point;
    uint8_t encoded[POINT_BYTES];
    if (!CURVE(decode_peer)(&point, peer_key) ||
        !sec1_scalar_is_valid(secret, order_bytes, FE_BYTES)) {
        memset(shared, 0, FE_BYTES);
        return -1;
    }
    CURVE(multiply)(&point, secret, &point);
    CURVE(encode_point)(encoded, &point);
    memcpy(shared, encoded + 1, FE_BYTES);
    return 0;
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

int CURVE(shared_secret)(uint8_t shared[FE_BYTES], const uint8_t peer_key[POINT_BYTES],
                         const uint8_t secret_key[FE_BYTES]) {
    int status = make_secret(shared, peer_key, secret_key);
    pkm4_wipe(SECRET_STACK_BYTES);
    return status;
}
