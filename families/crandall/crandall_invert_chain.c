/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Fermat's inversion, with few multiplications. */
#include "crandall_config.h"

/* p - 2 is ONES ones, and then LOW_BITS bits that are ones but for those of PRIME_LESS + 1. */
enum { LOW_BITS = PRIME_LESS < 31 ? 5 : PRIME_LESS < 255 ? 8 : 9, ONES = PRIME_BITS - LOW_BITS };

static void square_and_multiply(fe *power, unsigned squarings, const fe *factor) {
    while (squarings--) {
        fe_sqr(power, power);
    }
    if (factor) {
        fe_mul(power, power, factor);
    }
}

void fe_invert(fe *c, const fe *a) {
    fe power = *a, before;
    unsigned ones = 1; /* in the exponent so far */
    for (unsigned bit = ONES < 256 ? 7 : 8; bit--;) {
        before = power;
        square_and_multiply(&power, ones, &before);
        ones *= 2;
        if (ONES >> bit & 1) {
            square_and_multiply(&power, 1, a);
            ones++;
        }
    }
    for (unsigned bit = LOW_BITS; bit--;) {
        square_and_multiply(&power, 1, (PRIME_LESS + 1) >> bit & 1 ? NULL : a);
    }
    *c = power;
}
