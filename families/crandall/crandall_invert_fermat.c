/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "crandall_field.h"

/* In binary, p - 2 is all ones but for those of PRIME_LESS + 1. */
void fe_invert(fe *c, const fe *a) {
    fe power = *a;
    for (unsigned bit = PRIME_BITS - 1; bit--;) {
        fe_mul(&power, &power, &power);
        if (bit > 14 || !((PRIME_LESS + 1) >> bit & 1)) {
            fe_mul(&power, &power, a);
        }
    }
    *c = power;
}
