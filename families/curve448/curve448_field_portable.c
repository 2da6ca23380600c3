/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The field's kernels in plain C. Each works out a signed sum for every word, and then carries.
 * Right shifts of negative numbers are taken to be arithmetic. */
#include <string.h>

#include "curve448_field.h"
#include "pkm4_secrets.h"

PKM4_VARIABLE_TIME_ON_AVR;

enum { HALF = FE448_WORDS / 2 };

/* What carries out of the top comes back at words 0 and 7, as 2^448 = 2^224 + 1. With sums below
 * 2^56 in size that is below 2^25 after one pass, and at most 1 after two. If it is not 0 by then,
 * the words are within 2^250 of the end that they wrapped round to, and the third pass stays in. */
static void carry_into(fe448 *c, int64_t sum[FE448_WORDS]) {
    int64_t carry = 0;
    for (unsigned pass = 0; pass < 3; pass++) {
        sum[HALF] += carry;
        for (unsigned k = 0; k < FE448_WORDS; k++) {
            carry += sum[k];
            sum[k] = c->word[k] = (uint32_t)carry;
            carry >>= 32;
        }
    }
}

void fe448_add(fe448 *c, const fe448 *a, const fe448 *b) {
    int64_t sum[FE448_WORDS];
    for (unsigned k = 0; k < FE448_WORDS; k++) {
        sum[k] = (int64_t)a->word[k] + b->word[k];
    }
    carry_into(c, sum);
}

void fe448_sub(fe448 *c, const fe448 *a, const fe448 *b) {
    int64_t sum[FE448_WORDS];
    for (unsigned k = 0; k < FE448_WORDS; k++) {
        sum[k] = (int64_t)a->word[k] - b->word[k];
    }
    carry_into(c, sum);
}

void fe448_scale_add(fe448 *c, const fe448 *a, const fe448 *b, uint32_t factor) {
    int64_t sum[FE448_WORDS];
    for (unsigned k = 0; k < FE448_WORDS; k++) {
        sum[k] = (int64_t)a->word[k] * factor + b->word[k];
    }
    carry_into(c, sum);
}

void fe448_mul(fe448 *c, const fe448 *a, const fe448 *b) {
    int64_t sum[2 * FE448_WORDS];
    memset(sum, 0, sizeof sum / 2); /* each row sets one word of the upper half */
    for (unsigned i = 0; i < FE448_WORDS; i++) {
        uint64_t row = 0;
        for (unsigned j = 0; j < FE448_WORDS; j++) {
            row += (uint64_t)a->word[i] * b->word[j] + (uint32_t)sum[i + j]; /* below 2^64 */
            sum[i + j] = (uint32_t)row;
            row >>= 32;
        }
        sum[i + FE448_WORDS] = (int64_t)row;
    }
    for (unsigned k = 2 * FE448_WORDS - 1; k >= FE448_WORDS; k--) {
        sum[k - HALF] += sum[k];
        sum[k - FE448_WORDS] += sum[k];
    }
    carry_into(c, sum);
}

void fe448_sqr(fe448 *c, const fe448 *a) {
    fe448_mul(c, a, a);
}
