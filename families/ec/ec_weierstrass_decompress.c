/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* SEC 1, section 2.3.4, for a p that is 3 modulo 4. */
#include "ec_weierstrass.h"
#include DH_HEADER

#include <string.h>

int CURVE(decompress)(uint8_t public_key[POINT_BYTES], const uint8_t compressed[1 + FE_BYTES]) {
    static const uint32_t exponent[] = ROOT_EXPONENT;
    affine_point point = {0};
    fe square;
    if (compressed[0] / 2 == 1 && CURVE(decode)(&point.x, compressed + 1)) {
        CURVE(is_on_curve)(&point, &square);
        fe_power(&point.y, &square, exponent);
        fe_reduce(&square, &point.y);
        if ((square.word[0] ^ compressed[0]) & 1) {
            fe_combine(&point.y, 0, &point.y, 1, &point.y);
        }
        if (CURVE(is_on_curve)(&point, &square)) {
            CURVE(encode_point)(public_key, &point);
            return 0;
        }
    }
    memset(public_key, 0, POINT_BYTES);
    return -1;
}
