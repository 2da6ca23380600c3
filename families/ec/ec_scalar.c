/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* By Montgomery's reduction with R = 2^(32 (FE_WORDS + 1)), which takes any odd order. */
#include "ec_scalar.h"

enum { WIDE = 2 * FE_WORDS + 1 };

const scalar scalar_order = {ORDER};

static PKM4_OWN_FRAME uint32_t add_row(uint32_t *x, uint32_t factor, const scalar *a) {
    return pkm4_add_multiple(x, factor, a->word, FE_WORDS);
}

/* s = x / R, for an x below R times the order, which is lost. */
static PKM4_OWN_FRAME void divide(scalar *s, uint32_t x[WIDE]) {
    uint32_t over = 0, *high = x + FE_WORDS + 1;
    for (unsigned k = 0; k <= FE_WORDS; k++) {
        uint32_t carry = add_row(x + k, x[k] * ORDER_INVERSE, &scalar_order);
        x[FE_WORDS + k] = pkm4_multiply_add(carry, 1, x[FE_WORDS + k], &over);
    }
    uint32_t borrow = pkm4_subtract(s->word, high, scalar_order.word, UINT32_MAX, FE_WORDS);
    pkm4_move_if(s->word, high, borrow & ~over, FE_WORDS);
}

static PKM4_OWN_FRAME void multiply_add(uint32_t x[WIDE], const scalar *a, const scalar *b,
                                        const scalar *c) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_WORDS; k++) {
        x[k] = c ? c->word[k] : 0;
    }
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_WORDS; k++) {
        x[FE_WORDS + k] = add_row(x + k, a->word[k], b);
    }
    x[WIDE - 1] = 0;
}

static void reduce(scalar *s, uint32_t x[WIDE]) {
    static const scalar r_squared = {ORDER_R2};
    divide(s, x);
    multiply_add(x, s, &r_squared, NULL);
    divide(s, x);
}

void scalar_decode(scalar *s, const uint8_t *bytes, unsigned size) {
    uint32_t x[WIDE];
    pkm4_decode(x, WIDE, bytes, size, PKM4_LOWEST_FIRST);
    reduce(s, x);
}

void scalar_mul_add(scalar *s, const scalar *a, const scalar *b, const scalar *c) {
    uint32_t x[WIDE];
    multiply_add(x, a, b, c);
    reduce(s, x);
}

uint32_t scalar_is_reduced(const scalar *s) {
    scalar difference;
    return pkm4_subtract(difference.word, s->word, scalar_order.word, UINT32_MAX, FE_WORDS);
}
