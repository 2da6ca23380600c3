/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_field.h"

/* Adds 2^448 - p = 2^224 + 1 if the bit is 1, and returns the carry. */
static PKM4_OWN_FRAME uint32_t add_complement(fe *c, const fe *a, uint32_t bit) {
    uint32_t carry = 0;
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_WORDS; k++) {
        uint64_t sum = (uint64_t)a->word[k] + (carry + (bit & 0x81u >> k)); /* words 0 and 7 */
        c->word[k] = (uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    return carry;
}

void fe_reduce(fe *c, const fe *a) {
    fe trial;
    add_complement(c, a, add_complement(&trial, a, 1));
}
