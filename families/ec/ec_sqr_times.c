/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_field.h"

void fe_sqr_times(fe *c, const fe *a, unsigned times) {
    do {
        fe_sqr(c, a);
        a = c;
    } while (--times);
}
