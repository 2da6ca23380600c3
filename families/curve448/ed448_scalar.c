/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* L = 2^446 - c for a c of 224 bits, so the bits from 446 up fold down as multiples of c. */
#include "ed448_scalar.h"

#include "curve448_constants.h"

enum { WORDS = ED448_SCALAR_WORDS, C_WORDS = 7, WIDE_WORDS = 29, TOP_BITS = 446 % 32 };

/* sum += a b, which must fit. */
static CURVE448_ONE_COPY void add_product(uint32_t sum[WIDE_WORDS], const uint32_t *a,
                                          unsigned a_words, const uint32_t *b, unsigned b_words) {
    uint32_t overflow = 0;
    for (unsigned i = 0; i + b_words < WIDE_WORDS; i++) {
        uint32_t carry = 0;
        if (i < a_words) {
            uint32_t factor = a[i];
#pragma GCC unroll 1
            for (unsigned j = 0; j < b_words; j++) {
                sum[i + j] = curve448_multiply_add(factor, b[j], sum[i + j], &carry);
            }
        }
        sum[i + b_words] = curve448_multiply_add(carry, 1, sum[i + b_words], &overflow);
    }
}

/* Requires: x >> 446 fits in `high_words`. */
static CURVE448_ONE_COPY void fold(uint32_t x[WIDE_WORDS], unsigned high_words) {
    uint32_t high[WIDE_WORDS - WORDS], below = x[WORDS - 1];
    x[WORDS - 1] &= (UINT32_C(1) << TOP_BITS) - 1;
#pragma GCC unroll 1
    for (unsigned k = 0; k < high_words; k++) {
        high[k] = below >> TOP_BITS | x[WORDS + k] << (32 - TOP_BITS);
        below = x[WORDS + k];
        x[WORDS + k] = 0;
    }
    add_product(x, high, high_words, curve448_order_complement, C_WORDS);
}

/* Requires: x is below 2^912. */
static void reduce(ed448_scalar *s, uint32_t x[WIDE_WORDS]) {
    fold(x, 15); /* below 2^691 */
    fold(x, 8);  /* below 2^470 */
    fold(x, 1);  /* below 2^446 + 2^248, and so below 2 L */
    uint32_t borrow = 0;
#pragma GCC unroll 1
    for (unsigned k = 0; k < WORDS; k++) {
        uint64_t difference = (uint64_t)x[k] - curve448_order[k] - borrow;
        s->word[k] = (uint32_t)difference;
        borrow = (uint32_t)(difference >> 63);
    }
    uint32_t keep = pkm4_opaque(-borrow);
#pragma GCC unroll 1
    for (unsigned k = 0; k < WORDS; k++) {
        s->word[k] ^= (s->word[k] ^ x[k]) & keep;
    }
}

void ed448_scalar_decode(ed448_scalar *s, const uint8_t *bytes, size_t size) {
    uint32_t x[WIDE_WORDS] = {0};
    for (uint32_t word = 0; size--;) { /* a word is complete when its lowest byte has come */
        x[size / 4] = word = word << 8 | bytes[size];
    }
    reduce(s, x);
}

void ed448_scalar_encode(uint8_t bytes[ED448_SCALAR_BYTES], const ed448_scalar *s) {
    for (unsigned k = 0; k < 4 * WORDS; k++) {
        bytes[k] = (uint8_t)(s->word[k / 4] >> 8 * (k % 4));
    }
    bytes[4 * WORDS] = 0;
}

void ed448_scalar_mul_add(ed448_scalar *s, const ed448_scalar *a, const ed448_scalar *b,
                          const ed448_scalar *c) {
    uint32_t x[WIDE_WORDS] = {0};
#pragma GCC unroll 1
    for (unsigned k = 0; k < WORDS; k++) {
        x[k] = c->word[k];
    }
    add_product(x, a->word, WORDS, b->word, WORDS);
    reduce(s, x);
}
