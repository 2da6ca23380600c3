/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "k571_field.h"
#include "pkm4_secrets.h"

PKM4_VARIABLE_TIME_ON_AVR;

#define EVERY_FOURTH_BIT UINT64_C(0x1111111111111111)

/* The product of two polynomials of 32 bits, from integer products of every fourth bit. At most
 * eight terms meet in a column, so their carries stay in the three bits above it. */
static uint64_t multiply_words(uint32_t a, uint32_t b) {
    uint64_t product = 0;
    for (unsigned column = 0; column < 4; column++) {
        uint64_t sum = 0;
        for (unsigned k = 0; k < 4; k++) {
            uint32_t some_of_a = a & (uint32_t)EVERY_FOURTH_BIT << k;
            uint32_t some_of_b = b & (uint32_t)EVERY_FOURTH_BIT << (column - k) % 4;
            sum ^= (uint64_t)some_of_a * some_of_b;
        }
        product |= sum & EVERY_FOURTH_BIT << column;
    }
    return product;
}

static void add_two_words(uint32_t *x, uint64_t words) {
    x[0] ^= (uint32_t)words;
    x[1] ^= (uint32_t)(words >> 32);
}

/* word z^571 mod f */
static uint64_t wrapped(uint64_t word) {
    return word << 10 ^ word << 5 ^ word << 2 ^ word;
}

static void reduce(fe571 *c, uint32_t x[2 * FE571_WORDS]) {
    for (unsigned k = FE571_WORDS; k--;) { /* word 18 stands for z^576, which is z^5 z^571 */
        add_two_words(x + k, wrapped(x[FE571_WORDS + k]) << (32 - FE571_TOP_BITS));
    }
    add_two_words(x, wrapped(x[FE571_TOP] >> FE571_TOP_BITS));
    x[FE571_TOP] &= UINT32_MAX >> (32 - FE571_TOP_BITS);
    for (unsigned k = 0; k < FE571_WORDS; k++) {
        c->word[k] = x[k];
    }
}

void fe571_mul(fe571 *c, const fe571 *a, const fe571 *b) {
    uint32_t product[2 * FE571_WORDS] = {0};
    for (unsigned i = 0; i < FE571_WORDS; i++) {
        for (unsigned j = 0; j < FE571_WORDS; j++) {
            add_two_words(product + i + j, multiply_words(a->word[i], b->word[j]));
        }
    }
    reduce(c, product);
}

/* The cross terms come in pairs, which cancel. */
void fe571_sqr(fe571 *c, const fe571 *a) {
    uint32_t product[2 * FE571_WORDS] = {0};
    for (unsigned k = 0; k < FE571_WORDS; k++) {
        add_two_words(product + 2 * k, multiply_words(a->word[k], a->word[k]));
    }
    reduce(c, product);
}

void fe571_sqr_times(fe571 *c, const fe571 *a, unsigned times) {
    for (; times--; a = c) {
        fe571_sqr(c, a);
    }
}
