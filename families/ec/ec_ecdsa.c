/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_ecdsa.h"

#include "ec_secret_key.h"
#include "safegcd.h"

void CURVE(leftmost_bits)(uint8_t number[FE_BYTES], const uint8_t *bytes, size_t size) {
    size_t missing = size < FE_BYTES ? FE_BYTES - size : 0;
    unsigned excess = missing ? 0 : 8 * FE_BYTES - ORDER_BITS, above = 0;
#pragma GCC unroll 1
    for (size_t k = 0; k < FE_BYTES; k++) {
        unsigned byte = k < missing ? 0 : bytes[k - missing];
        number[k] = (uint8_t)((above << 8 | byte) >> excess);
        above = byte;
    }
}

void CURVE(scalar_of)(scalar *s, const uint8_t number[FE_BYTES]) {
    CURVE(read)(s->word, number);
    CURVE(reduce_once)(s->word, scalar_order.word);
}

int CURVE(is_in_range)(const uint8_t number[FE_BYTES]) {
    return sec1_scalar_is_valid(number, order_bytes, FE_BYTES);
}

void CURVE(scalar_inverse)(scalar *s, const uint8_t number[FE_BYTES]) {
    CURVE(scalar_of)(s, number);
    safegcd_invert(s->word, s->word, scalar_order.word, ORDER_BITS);
}
