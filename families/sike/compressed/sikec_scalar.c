/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_scalar.h"

#include "pkm4_secrets.h"

enum { N = SIKEC_SCALAR_WORDS };

/* c = a b + what the low b_words words of c hold. */
static PKM4_OWN_FRAME void accumulate(uint32_t *c, const uint32_t *a, unsigned a_words,
                                      const uint32_t *b, unsigned b_words) {
    for (unsigned j = 0; j < a_words; j++) {
        uint64_t sum = 0;
        for (unsigned k = 0; k < b_words; k++) {
            sum = (sum >> 32) + c[j + k] + (uint64_t)a[j] * b[k];
            c[j + k] = (uint32_t)sum;
        }
        c[j + b_words] = (uint32_t)(sum >> 32);
    }
}

/* Returns the borrow. */
static uint32_t subtract(uint32_t *c, const uint32_t *a, const uint32_t *b) {
    uint32_t borrow = 0;
    for (unsigned k = 0; k < N; k++) {
        uint64_t difference = (uint64_t)a[k] - b[k] - borrow;
        c[k] = (uint32_t)difference;
        borrow = (uint32_t)(difference >> 63);
    }
    return borrow;
}

/* Barrett's reduction. As x < R^2, the quotient x reciprocal / R^2 is at most 1 too low, and only
 * its low N words matter to a remainder below R. */
PKM4_OWN_FRAME void sikec_scalar_mul_add(sikec_scalar *c, const sikec_scalar *a,
                                         const sikec_scalar *b, const sikec_scalar *addend,
                                         const sikec_ring *ring) {
    uint32_t x[2 * N] = {0}, scaled[3 * N + 1] = {0}, multiple[2 * N] = {0};
    for (unsigned k = 0; addend && k < N; k++) {
        x[k] = addend->word[k];
    }
    accumulate(x, a->word, N, b->word, N);
    accumulate(scaled, ring->reciprocal, N + 1, x, 2 * N);
    accumulate(multiple, &scaled[2 * N], N, ring->modulus.word, N);
    subtract(x, x, multiple);
    uint32_t keep = pkm4_opaque(-subtract(c->word, x, ring->modulus.word));
    for (unsigned k = 0; k < N; k++) {
        c->word[k] ^= (c->word[k] ^ x[k]) & keep;
    }
}

void sikec_scalar_negate(sikec_scalar *c, const sikec_scalar *a, const sikec_ring *ring) {
    sikec_scalar minus_one = {{1}};
    subtract(minus_one.word, ring->modulus.word, minus_one.word);
    sikec_scalar_mul_add(c, a, &minus_one, NULL, ring);
}

/* A unit is its own inverse modulo 8 or 3, and each of Newton's steps squares that modulus. */
PKM4_OWN_FRAME void sikec_scalar_invert(sikec_scalar *c, const sikec_scalar *a,
                                        const sikec_ring *ring) {
    const sikec_scalar two = {{2}};
    sikec_scalar minus_a, t;
    sikec_scalar_negate(&minus_a, a, ring);
    *c = *a;
    for (unsigned exponent = 1; exponent < SIKE_EB; exponent *= 2) { /* eA < 3 eB */
        sikec_scalar_mul_add(&t, &minus_a, c, &two, ring);
        sikec_scalar_mul_add(c, c, &t, NULL, ring);
    }
}

/* 2^32 = 1 modulo 3. */
unsigned sikec_scalar_mod_3(const sikec_scalar *a) {
    unsigned sum = 0;
    for (unsigned k = 0; k < N; k++) {
        sum += a->word[k] % 3;
    }
    return sum % 3;
}

void sikec_scalar_decode(sikec_scalar *c, const uint8_t *bytes, size_t size) {
    *c = (sikec_scalar){{0}};
    for (size_t k = 0; k < size; k++) {
        c->word[k / 4] |= (uint32_t)bytes[k] << 8 * (k % 4);
    }
}

void sikec_scalar_encode(uint8_t *bytes, size_t size, const sikec_scalar *a) {
    for (size_t k = 0; k < size; k++) {
        bytes[k] = (uint8_t)(a->word[k / 4] >> 8 * (k % 4));
    }
}
