/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For p = 2^PRIME_BITS - PRIME_LESS, and elements that are plain numbers. */
#include "ec_field.h"

enum { SPARE_BITS = 32 * FE_WORDS - PRIME_BITS };

/* c = a + word, without its bits from PRIME_BITS up, which are returned. */
static PKM4_OWN_FRAME uint32_t add_and_split(fe *c, const fe *a, uint32_t word) {
    uint32_t carry = pkm4_add_word(c->word, a->word, word, FE_WORDS), top = c->word[FE_WORDS - 1];
    c->word[FE_WORDS - 1] = top & UINT32_MAX >> SPARE_BITS;
    return carry << SPARE_BITS | top >> 1 >> (31 - SPARE_BITS);
}

/* With h = floor(a / 2^PRIME_BITS), the quotient q of a by p is h or h + 1. Either way it is what
 * a + (h + 1) PRIME_LESS has from bit PRIME_BITS up. */
void fe_reduce(fe *c, const fe *a) {
    fe trial;
    uint32_t high = a->word[FE_WORDS - 1] >> 1 >> (31 - SPARE_BITS);
    uint32_t quotient = add_and_split(&trial, a, (high + 1) * PRIME_LESS);
    add_and_split(c, a, pkm4_opaque(quotient) * PRIME_LESS);
}
