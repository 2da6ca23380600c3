/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "p521_field.h"
#include "safegcd.h"

void fe521_invert(fe521 *c, const fe521 *a) {
    uint32_t p[FE521_WORDS];
    for (unsigned k = 0; k < FE521_WORDS; k++) {
        p[k] = k == FE521_TOP ? UINT32_MAX >> (32 - FE521_TOP_BITS) : UINT32_MAX;
    }
    fe521_reduce(c, a);
    safegcd_invert(c->word, c->word, p, 521);
}
