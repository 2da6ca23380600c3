/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For p = 2^PRIME_BITS - PRIME_LESS. An element is any number that its words can hold. */
#include "ec_field.h"

#define WRAP ((uint32_t)PRIME_LESS << (32 * FE_WORDS - PRIME_BITS)) /* 2^(32 FE_WORDS) modulo p */

/* c = x + top 2^(32 FE_WORDS), for a small top. After a second carry, the number is small too. */
static void wrap_round(fe *c, const uint32_t *x, uint32_t top) {
    uint32_t again = pkm4_add_word(c->word, x, pkm4_opaque(top) * WRAP, FE_WORDS);
    c->word[0] += pkm4_opaque(again) * WRAP;
}

void fe_mul(fe *c, const fe *a, const fe *b) {
    uint32_t product[2 * FE_WORDS];
    pkm4_multiply(product, a->word, b->word, FE_WORDS);
    wrap_round(c, product, pkm4_add_multiple(product, WRAP, product + FE_WORDS, FE_WORDS));
}

void fe_sqr(fe *c, const fe *a) {
    fe_mul(c, a, a);
}

void fe_scale_add(fe *c, const fe *a, const fe *b, uint32_t factor) {
    fe sum = *b;
    wrap_round(c, sum.word, pkm4_add_multiple(sum.word, factor, a->word, FE_WORDS));
}

void fe_add(fe *c, const fe *a, const fe *b) {
    fe_scale_add(c, a, b, 1);
}

/* After a second borrow, the lowest word is close to 2^32. */
void fe_sub(fe *c, const fe *a, const fe *b) {
    fe wrapped = {{pkm4_subtract(c->word, a->word, b->word, UINT32_MAX, FE_WORDS) * WRAP}};
    uint32_t again = pkm4_subtract(c->word, c->word, wrapped.word, UINT32_MAX, FE_WORDS);
    c->word[0] -= again * WRAP;
}
