/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "p521_field.h"
#include "pkm4_secrets.h"

PKM4_VARIABLE_TIME_ON_AVR;

#define TOP_MASK ((UINT32_C(1) << FE521_TOP_BITS) - 1)

/* c = x mod 2^521 + floor(x / 2^521), which is x modulo p, for the 17 or more words of x. The
 * quotient must fit 17 words, and the sum too. */
static void fold(fe521 *c, const uint32_t *x, unsigned words) {
    uint64_t carry = 0;
    for (unsigned k = 0; k < FE521_WORDS; k++) {
        uint32_t low = FE521_TOP + k < words ? x[FE521_TOP + k] : 0;
        uint32_t high = FE521_TOP + k + 1 < words ? x[FE521_TOP + k + 1] : 0;
        carry += low >> FE521_TOP_BITS | high << (32 - FE521_TOP_BITS);
        carry += k == FE521_TOP ? x[k] & TOP_MASK : x[k];
        c->word[k] = (uint32_t)carry;
        carry >>= 32;
    }
}

/* x += factor a, on 17 words. Returns the carry. */
static uint32_t add_multiple(uint32_t *x, uint32_t factor, const fe521 *a) {
    uint64_t carry = 0;
    for (unsigned k = 0; k < FE521_WORDS; k++) {
        carry += (uint64_t)factor * a->word[k] + x[k];
        x[k] = (uint32_t)carry;
        carry >>= 32;
    }
    return (uint32_t)carry;
}

void fe521_mul(fe521 *c, const fe521 *a, const fe521 *b) {
    uint32_t product[2 * FE521_WORDS] = {0};
    fe521 folded;
    for (unsigned k = 0; k < FE521_WORDS; k++) {
        product[FE521_WORDS + k] = add_multiple(product + k, a->word[k], b);
    }
    fold(&folded, product, 2 * FE521_WORDS); /* below 2^526 */
    fold(c, folded.word, FE521_WORDS);
}

void fe521_sqr(fe521 *c, const fe521 *a) {
    fe521_mul(c, a, a);
}

void fe521_add(fe521 *c, const fe521 *a, const fe521 *b) {
    fe521 sum = *a;
    add_multiple(sum.word, 1, b);
    fold(c, sum.word, FE521_WORDS);
}

void fe521_sub(fe521 *c, const fe521 *a, const fe521 *b) {
    fe521_combine(c, 1, a, 1, b);
}

void fe521_combine_packed(fe521 *c, const fe521 *a, const fe521 *b, uint32_t factors) {
    uint32_t f = factors & 0xFF, g = factors >> 8;
    fe521 negated, sum = fe521_zero;
    fe521_reduce(&negated, b);
    for (unsigned k = 0; k < FE521_WORDS; k++) { /* p is all ones, so p - b is b's complement */
        negated.word[k] ^= k == FE521_TOP ? TOP_MASK : UINT32_MAX;
    }
    add_multiple(sum.word, f, a);
    add_multiple(sum.word, g, &negated); /* below 2^532 */
    fold(c, sum.word, FE521_WORDS);
}
