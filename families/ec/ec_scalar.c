/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* By Montgomery's reduction with R = 2^(32 (FE_WORDS + 1)), which takes any odd order. */
#include "ec_scalar.h"

enum { WIDE = 2 * FE_WORDS + 1 };

const scalar scalar_order = {ORDER};

static PKM4_OWN_FRAME void divide(scalar *s, uint32_t x[WIDE]) {
    pkm4_divide(s->word, x, FE_WORDS + 1, scalar_order.word, ORDER_INVERSE, FE_WORDS);
}

static PKM4_OWN_FRAME void multiply_add(uint32_t x[WIDE], const scalar *a, const scalar *b,
                                        const scalar *c) {
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_WORDS; k++) {
        x[k] = c ? c->word[k] : 0;
    }
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE_WORDS; k++) {
        x[FE_WORDS + k] = pkm4_add_multiple(x + k, a->word[k], b->word, FE_WORDS);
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
