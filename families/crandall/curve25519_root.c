/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve25519_root.h"

/* In binary the exponent is 250 ones, a zero and a one. The ones count 2, 3, 6, 7, 14, 15, 30, 31,
 * 62, 124, 125 and 250: each step doubles them, or adds one. */
void x25519_fe_root_power(fe *c, const fe *a) {
    const fe *power = a;
    for (unsigned bit = 7; bit--; power = c) {
        fe shifted;
        fe_sqr_times(&shifted, power, 250 >> (bit + 1));
        fe_mul(c, &shifted, power);
        if (250 >> bit & 1 || bit == 0) {
            fe_sqr_times(c, c, bit ? 1 : 2);
            fe_mul(c, c, a);
        }
    }
}
