/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_field.h"

/* a^(p - 2) */
void fe_invert(fe *c, const fe *a) {
    static const uint32_t two[FE_WORDS] = {2};
    uint32_t exponent[] = PRIME;
    pkm4_subtract(exponent, exponent, two, UINT32_MAX, FE_WORDS);
    fe_power(c, a, exponent);
}
