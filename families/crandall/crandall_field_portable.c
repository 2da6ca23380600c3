/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "crandall_field.h"

#include "pkm4_secrets.h"

#define WRAP ((uint32_t)PRIME_LESS << FE_SPARE_BITS) /* 2^(32 FE_WORDS) modulo p */

/* x += factor a. Returns the carry. */
static uint32_t add_multiple(uint32_t *x, uint32_t factor, const uint32_t *a) {
    uint64_t carry = 0;
    for (unsigned k = 0; k < FE_WORDS; k++) {
        carry += pkm4_product(factor, a[k]) + x[k];
        x[k] = (uint32_t)carry;
        carry >>= 32;
    }
    return (uint32_t)carry;
}

/* c = x + top 2^(32 FE_WORDS), for a small top. After a second carry, the number is small too. */
static void wrap_round(fe *c, const uint32_t *x, uint32_t top) {
    uint64_t carry = pkm4_opaque(top) * WRAP;
    for (unsigned k = 0; k < FE_WORDS; k++) {
        carry += x[k];
        c->word[k] = (uint32_t)carry;
        carry >>= 32;
    }
    c->word[0] += pkm4_opaque((uint32_t)carry) * WRAP;
}

void fe_mul(fe *c, const fe *a, const fe *b) {
    uint32_t product[2 * FE_WORDS] = {0};
    for (unsigned k = 0; k < FE_WORDS; k++) {
        product[FE_WORDS + k] = add_multiple(product + k, a->word[k], b->word);
    }
    wrap_round(c, product, add_multiple(product, WRAP, product + FE_WORDS));
}

void fe_add(fe *c, const fe *a, const fe *b) {
    fe sum = *a;
    wrap_round(c, sum.word, add_multiple(sum.word, 1, b->word));
}

/* c = a - b. Returns the borrow. */
static uint32_t subtract(fe *c, const fe *a, const fe *b) {
    uint32_t borrow = 0;
    for (unsigned k = 0; k < FE_WORDS; k++) {
        uint64_t difference = (uint64_t)a->word[k] - b->word[k] - borrow;
        c->word[k] = (uint32_t)difference;
        borrow = (uint32_t)(difference >> 63);
    }
    return pkm4_opaque(borrow);
}

/* After a second borrow, the lowest word is close to 2^32. */
void fe_sub(fe *c, const fe *a, const fe *b) {
    fe wrapped = {{subtract(c, a, b) * WRAP}};
    uint32_t again = subtract(c, c, &wrapped);
    c->word[0] -= again * WRAP;
}
