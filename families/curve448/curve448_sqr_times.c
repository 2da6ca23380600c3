/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve448_field.h"

void fe448_sqr_times(fe448 *c, const fe448 *a, unsigned times) {
    do {
        fe448_sqr(c, a);
        a = c;
    } while (--times);
}
