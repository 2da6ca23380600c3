/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_field.h"
#include "safegcd.h"

void fe_invert(fe *c, const fe *a) {
    static const uint32_t p[] = PRIME;
    fe_reduce(c, a);
    safegcd_invert(c->word, c->word, p, PRIME_BITS);
    fe_enter(c);
}
