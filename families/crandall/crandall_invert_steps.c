/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "crandall_field.h"
#include "safegcd.h"

void fe_invert(fe *c, const fe *a) {
    static const fe p = {{
        [0] = -(uint32_t)PRIME_LESS,
        [1 ... FE_WORDS - 2] = UINT32_MAX,
        [FE_WORDS - 1] = UINT32_MAX >> FE_SPARE_BITS,
    }};
    *c = *a;
    fe_reduce(c);
    safegcd_invert(c->word, c->word, p.word, PRIME_BITS);
}
