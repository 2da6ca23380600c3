/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve448_root.h"

/* a^(p - 2), where p - 2 = 4 (p - 3) / 4 + 1. */
PKM4_OWN_FRAME void fe_invert(fe *c, const fe *a) {
    fe power;
    fe448_inverse_root(&power, a);
    fe_sqr_times(&power, &power, 2);
    fe_mul(c, &power, a);
}
