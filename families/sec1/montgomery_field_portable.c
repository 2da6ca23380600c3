/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For any prime that is -1 modulo 2^32. Elements are below it. */
#include "ec_weierstrass.h"

PKM4_VARIABLE_TIME_ON_AVR;

static const fe p = {PRIME};

void fe_mul(fe *c, const fe *a, const fe *b) {
    uint32_t product[2 * FE_WORDS];
    pkm4_multiply(product, a->word, b->word, FE_WORDS);
    pkm4_divide(c->word, product, FE_WORDS, p.word, 1, FE_WORDS);
}

void fe_sqr(fe *c, const fe *a) {
    fe_mul(c, a, a);
}

void fe_add(fe *c, const fe *a, const fe *b) {
    fe sum = *a;
    pkm4_reduce_once(c->word, sum.word, pkm4_add_multiple(sum.word, 1, b->word, FE_WORDS), p.word,
                     FE_WORDS);
}

void fe_sub(fe *c, const fe *a, const fe *b) {
    uint32_t borrow = pkm4_subtract(c->word, a->word, b->word, UINT32_MAX, FE_WORDS);
    pkm4_add_multiple(c->word, borrow, p.word, FE_WORDS);
}

void FIELD(combine_packed)(fe *c, const fe *a, const fe *b, uint32_t factors) {
    uint32_t sum[2 * FE_WORDS] = {0};
    fe negative;
    pkm4_subtract(negative.word, p.word, b->word, UINT32_MAX, FE_WORDS);
    sum[FE_WORDS] = pkm4_add_multiple(sum, factors & 0xFF, a->word, FE_WORDS);
    sum[FE_WORDS] += pkm4_add_multiple(sum, factors >> 8, negative.word, FE_WORDS);
    pkm4_divide(c->word, sum, FE_WORDS, p.word, 1, FE_WORDS);
    fe_enter(c);
}
