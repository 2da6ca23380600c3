/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve448_field.h"

/* a^(p - 2), where p - 2 = 4 (p - 3) / 4 + 1. */
PKM4_OWN_FRAME void fe448_invert(fe448 *c, const fe448 *a) {
    fe448 power;
    fe448_inverse_root(&power, a);
    fe448_sqr_times(&power, &power, 2);
    fe448_mul(c, &power, a);
}
