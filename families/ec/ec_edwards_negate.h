/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef EC_EDWARDS_NEGATE_H
#define EC_EDWARDS_NEGATE_H

#include "ec_field.h"

/* Negates an element of a table if the mask is all ones. That takes its complement, less a little
 * in one word, and the generator has checked that in no entry does this borrow. */
static inline void fe_negate_entry_if(fe *a, uint32_t mask) {
    for (unsigned k = 0; k < FE_WORDS; k++) {
        a->word[k] ^= mask;
    }
    a->word[NEGATION_WORD] -= NEGATION_AMOUNT & mask;
}

#endif
