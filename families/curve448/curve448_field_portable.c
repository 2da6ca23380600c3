/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The field's kernels in plain C. Each works out a signed sum for every word, and then carries.
 * Right shifts of negative numbers are taken to be arithmetic. */
#include "ec_field.h"

PKM4_VARIABLE_TIME_ON_AVR;

enum { HALF = FE_WORDS / 2 };

/* What carries out of the top comes back at words 0 and 7, as 2^448 = 2^224 + 1. With sums below
 * 2^56 in size that is below 2^25 after one pass, and at most 1 after two. If it is not 0 by then,
 * the words are within 2^250 of the end that they wrapped round to, and the third pass stays in. */
static void carry_into(fe *c, int64_t sum[FE_WORDS]) {
    int64_t carry = 0;
    for (unsigned pass = 0; pass < 3; pass++) {
        sum[HALF] += carry;
        for (unsigned k = 0; k < FE_WORDS; k++) {
            carry += sum[k];
            sum[k] = c->word[k] = (uint32_t)carry;
            carry >>= 32;
        }
    }
}

void fe_add(fe *c, const fe *a, const fe *b) {
    int64_t sum[FE_WORDS];
    for (unsigned k = 0; k < FE_WORDS; k++) {
        sum[k] = (int64_t)a->word[k] + b->word[k];
    }
    carry_into(c, sum);
}

void fe_sub(fe *c, const fe *a, const fe *b) {
    int64_t sum[FE_WORDS];
    for (unsigned k = 0; k < FE_WORDS; k++) {
        sum[k] = (int64_t)a->word[k] - b->word[k];
    }
    carry_into(c, sum);
}

void fe_scale_add(fe *c, const fe *a, const fe *b, uint32_t factor) {
    int64_t sum[FE_WORDS];
    for (unsigned k = 0; k < FE_WORDS; k++) {
        sum[k] = (int64_t)a->word[k] * factor + b->word[k];
    }
    carry_into(c, sum);
}

void fe_mul(fe *c, const fe *a, const fe *b) {
    uint32_t product[2 * FE_WORDS];
    int64_t sum[2 * FE_WORDS];
    pkm4_multiply(product, a->word, b->word, FE_WORDS);
    for (unsigned k = 0; k < 2 * FE_WORDS; k++) {
        sum[k] = product[k];
    }
    for (unsigned k = 2 * FE_WORDS - 1; k >= FE_WORDS; k--) {
        sum[k - HALF] += sum[k];
        sum[k - FE_WORDS] += sum[k];
    }
    carry_into(c, sum);
}

void fe_sqr(fe *c, const fe *a) {
    fe_mul(c, a, a);
}
