/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For p = 2^521 - 1. An element is any number below 2^523. */
#include "ec_weierstrass.h"

PKM4_VARIABLE_TIME_ON_AVR;

enum { FE_TOP = FE_WORDS - 1, FE_TOP_BITS = PRIME_BITS - 32 * FE_TOP };
#define TOP_MASK ((UINT32_C(1) << FE_TOP_BITS) - 1)

/* c = x mod 2^521 + floor(x / 2^521), which is x modulo p, for the 17 or more words of x. The
 * quotient must fit 17 words, and the sum too. */
static void fold(fe *c, const uint32_t *x, unsigned words) {
    uint64_t carry = 0;
    for (unsigned k = 0; k < FE_WORDS; k++) {
        uint32_t low = FE_TOP + k < words ? x[FE_TOP + k] : 0;
        uint32_t high = FE_TOP + k + 1 < words ? x[FE_TOP + k + 1] : 0;
        carry += low >> FE_TOP_BITS | high << (32 - FE_TOP_BITS);
        carry += k == FE_TOP ? x[k] & TOP_MASK : x[k];
        c->word[k] = (uint32_t)carry;
        carry >>= 32;
    }
}

void fe_mul(fe *c, const fe *a, const fe *b) {
    uint32_t product[2 * FE_WORDS];
    fe folded;
    pkm4_multiply(product, a->word, b->word, FE_WORDS);
    fold(&folded, product, 2 * FE_WORDS); /* below 2^526 */
    fold(c, folded.word, FE_WORDS);
}

void fe_sqr(fe *c, const fe *a) {
    fe_mul(c, a, a);
}

void fe_add(fe *c, const fe *a, const fe *b) {
    fe sum = *a;
    pkm4_add_multiple(sum.word, 1, b->word, FE_WORDS);
    fold(c, sum.word, FE_WORDS);
}

void fe_sub(fe *c, const fe *a, const fe *b) {
    fe_combine(c, 1, a, 1, b);
}

void FIELD(combine_packed)(fe *c, const fe *a, const fe *b, uint32_t factors) {
    uint32_t f = factors & 0xFF, g = factors >> 8;
    fe negated, sum = {{0}};
    fe_reduce(&negated, b);
    for (unsigned k = 0; k < FE_WORDS; k++) { /* p is all ones, so p - b is b's complement */
        negated.word[k] ^= k == FE_TOP ? TOP_MASK : UINT32_MAX;
    }
    pkm4_add_multiple(sum.word, f, a->word, FE_WORDS);
    pkm4_add_multiple(sum.word, g, negated.word, FE_WORDS); /* below 2^532 */
    fold(c, sum.word, FE_WORDS);
}
