/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_field.h"

void fe_power(fe *c, const fe *a, const uint32_t exponent[FE_WORDS]) {
    fe power;
    fe_set(&power, 1);
    for (unsigned bit = PRIME_BITS; bit--;) {
        fe_sqr(&power, &power);
        if (pkm4_bit(exponent, bit)) {
            fe_mul(&power, &power, a);
        }
    }
    *c = power;
}
