/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve25519_root.h"

/* a^(p - 2), where p - 2 = 8 (p - 5) / 8 + 3. */
void fe_invert(fe *c, const fe *a) {
    fe power;
    x25519_fe_root_power(&power, a);
    for (unsigned times = 2; times; times--) {
        fe_sqr_times(&power, &power, times);
        fe_mul(times == 1 ? c : &power, &power, a);
    }
}
