/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve25519_root.h"

/* In binary the exponents are 250 ones, and then 01 or 01011. A step squares so many times, and
 * then doubles the ones or, if it is short, adds one. */
void x25519_fe_chain(fe *c, const fe *a, enum x25519_exponent steps) {
    static const uint8_t squarings[] = {1, 1, 3, 1, 7, 1, 15, 1, 31, 62, 1, 125, 2, 2, 1};
    const fe *last = a;
    fe shifted, power;
    for (const uint8_t *times = squarings; steps--; times++, last = &power) {
        fe_sqr_times(&shifted, last, *times);
        fe_mul(steps ? &power : c, &shifted, *times > 2 ? last : a);
    }
}
