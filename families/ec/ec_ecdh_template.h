/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Key agreement of SEC 1 (3.3), for any curve. It needs what ec_keys_template.h does, with
 * CURVE(decode_peer), CURVE(multiply) and SECRET_STACK_BYTES. */
#include <string.h>

#include "ec_secret_key.h"
#include "pkm4_secrets.h"

static PKM4_OWN_FRAME int make_secret(uint8_t *shared, const uint8_t *peer_key,
                                      const uint8_t *secret) {
    affine_point point;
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

int CURVE(shared_secret)(uint8_t shared[FE_BYTES], const uint8_t peer_key[POINT_BYTES],
                         const uint8_t secret_key[FE_BYTES]) {
    int status = make_secret(shared, peer_key, secret_key);
    pkm4_wipe(SECRET_STACK_BYTES);
    return status;
}
