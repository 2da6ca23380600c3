/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_field.h"

/* a^(p - 2) */
void fe_invert(fe *c, const fe *a) {
    static const uint32_t two[FE_WORDS] = {2};
    uint32_t exponent[] = PRIME;
    fe power = *a;
    pkm4_subtract(exponent, exponent, two, UINT32_MAX, FE_WORDS);
    for (unsigned bit = PRIME_BITS - 1; bit--;) {
        fe_sqr(&power, &power);
        if (pkm4_bit(exponent, bit)) {
            fe_mul(&power, &power, a);
        }
    }
    *c = power;
}
