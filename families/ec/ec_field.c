/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_field.h"

void fe_set(fe *c, uint32_t small) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_LIMBS; k++, small = 0) {
        c->word[k] = small;
    }
    fe_enter(c);
}
