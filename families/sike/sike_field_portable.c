/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The field's kernels in portable C. Every result is below p, which is within every bound.
 *
 * Like the assembly, they keep their own frames. With -flto, their callers' frames would otherwise
 * grow past the wipe. */
#include "sike_field.h"

#include "pkm4_words.h"

PKM4_VARIABLE_TIME_ON_AVR;

static void add_masked(fp *c, const fp *a, const fp *b, uint32_t mask) {
    uint64_t sum = 0;
    for (unsigned k = 0; k < SIKE_WORDS; k++) {
        sum = (sum >> 32) + a->word[k] + (b->word[k] & mask);
        c->word[k] = (uint32_t)sum;
    }
}

PKM4_OWN_FRAME void fp_sub(fp *c, const fp *a, const fp *b) {
    uint32_t borrow = pkm4_subtract(c->word, a->word, b->word, UINT32_MAX, SIKE_WORDS);
    add_masked(c, c, &sike_p, pkm4_opaque(-borrow));
}

PKM4_OWN_FRAME void fp_reduce(fp *c, const fp *a) {
    fp_sub(c, a, &sike_p);
}

PKM4_OWN_FRAME void fp_add(fp *c, const fp *a, const fp *b) {
    add_masked(c, a, b, UINT32_MAX);
    fp_reduce(c, c);
}

/* Montgomery's multiplication. As p = -1 mod 2^32, adding t[k] p clears t[k]. */
PKM4_OWN_FRAME void fp_mul(fp *c, const fp *a, const fp *b) {
    uint32_t t[2 * SIKE_WORDS] = {0};
    for (unsigned k = 0; k < SIKE_WORDS; k++) {
        uint32_t top = pkm4_add_multiple(&t[k], a->word[k], b->word, SIKE_WORDS);
        /* From word k up, t stays below 2^32 (b + p), so the two carries fit a word. */
        t[SIKE_WORDS + k] = top + pkm4_add_multiple(&t[k], t[k], sike_p.word, SIKE_WORDS);
    }
    for (unsigned k = 0; k < SIKE_WORDS; k++) {
        c->word[k] = t[SIKE_WORDS + k];
    }
    fp_reduce(c, c);
}

PKM4_OWN_FRAME void fp_sqr(fp *c, const fp *a) {
    fp_mul(c, a, a);
}

PKM4_OWN_FRAME void fp_swap(fp *a, fp *b, uint32_t bit) {
    pkm4_swap_if(a->word, b->word, bit, SIKE_WORDS);
}

PKM4_OWN_FRAME void fp2_add(fp2 *c, const fp2 *a, const fp2 *b) {
    fp_add(&c->re, &a->re, &b->re);
    fp_add(&c->im, &a->im, &b->im);
}

PKM4_OWN_FRAME void fp2_sub(fp2 *c, const fp2 *a, const fp2 *b) {
    fp_sub(&c->re, &a->re, &b->re);
    fp_sub(&c->im, &a->im, &b->im);
}

PKM4_OWN_FRAME void fp2_add_sub(fp2 *sum, fp2 *difference, const fp2 *a, const fp2 *b) {
    fp2 t;
    fp2_add(&t, a, b);
    fp2_sub(difference, a, b);
    *sum = t;
}

/* Three products: the imaginary part is (a0 + a1)(b0 + b1) - a0 b0 - a1 b1. */
static void multiply(fp2 *c, const fp2 *a, const fp *b_re, const fp *b_im, const fp *b_sum) {
    fp reals, imaginaries, a_sum;
    fp_mul(&reals, &a->re, b_re);
    fp_mul(&imaginaries, &a->im, b_im);
    fp_add(&a_sum, &a->re, &a->im);
    fp_sub(&c->re, &reals, &imaginaries);
    fp_mul(&c->im, &a_sum, b_sum);
    fp_sub(&c->im, &c->im, &reals);
    fp_sub(&c->im, &c->im, &imaginaries);
}

PKM4_OWN_FRAME void fp2_mul(fp2 *c, const fp2 *a, const fp2 *b) {
    fp b_sum;
    fp_add(&b_sum, &b->re, &b->im);
    multiply(c, a, &b->re, &b->im, &b_sum);
}

PKM4_OWN_FRAME void fp2_sqr(fp2 *c, const fp2 *a) {
    fp sum, difference, twice;
    fp_add(&sum, &a->re, &a->im);
    fp_sub(&difference, &a->re, &a->im);
    fp_add(&twice, &a->re, &a->re);
    fp_mul(&c->im, &twice, &a->im);
    fp_mul(&c->re, &sum, &difference);
}

PKM4_OWN_FRAME void fp2_prepare(fp2_factor *factor, const fp2 *b) {
    factor->part[0] = b->re;
    factor->part[1] = b->im;
    fp_add(&factor->part[2], &b->re, &b->im);
}

PKM4_OWN_FRAME void fp2_mul_by(fp2 *c, const fp2 *a, const fp2_factor *factor) {
    multiply(c, a, &factor->part[0], &factor->part[1], &factor->part[2]);
}
