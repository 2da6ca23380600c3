/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "p521_field.h"

/* c = a^(2^times) b */
static void square_and_multiply(fe521 *c, const fe521 *a, unsigned times, const fe521 *b) {
    fe521 power = *a;
    while (times--) {
        fe521_sqr(&power, &power);
    }
    fe521_mul(c, &power, b);
}

/* In binary, p - 2 is 519 ones, a zero and a one. */
void fe521_invert(fe521 *c, const fe521 *a) {
    fe521 power = *a;
    for (unsigned ones = 1; ones < 512; ones *= 2) {
        square_and_multiply(&power, &power, ones, &power);
    }
    for (unsigned ones = 512; ones < 519; ones++) {
        square_and_multiply(&power, &power, 1, a);
    }
    square_and_multiply(c, &power, 2, a);
}
