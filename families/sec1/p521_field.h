/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic modulo p = 2^521 - 1.
 *
 * An element is any number below 2^523, in words with the lowest first. Every function takes and
 * gives such numbers, so its callers keep no bounds and know nothing of the representation. An
 * output may be the same as an input. No branch or address depends on an element. */
#ifndef P521_FIELD_H
#define P521_FIELD_H

#include <stdint.h>

#include "p521.h"
#include "p521_config.h"

enum { FE521_WORDS = 17, FE521_TOP = FE521_WORDS - 1, FE521_TOP_BITS = 521 - 32 * FE521_TOP };

/* A processor may have another representation, and then replaces p521_field.c too. */
#ifndef FE521_LIMBS
#define FE521_LIMBS FE521_WORDS
#endif

typedef struct {
    uint32_t word[FE521_LIMBS];
} fe521;

/* Each processor has its own code for these. */
void fe521_mul(fe521 *c, const fe521 *a, const fe521 *b);
void fe521_sqr(fe521 *c, const fe521 *a);
void fe521_add(fe521 *c, const fe521 *a, const fe521 *b);
void fe521_sub(fe521 *c, const fe521 *a, const fe521 *b);

/* c = f a - g b, for f and g up to 255. They travel in one word, so that registers hold all four
 * arguments. */
void fe521_combine_packed(fe521 *c, const fe521 *a, const fe521 *b, uint32_t factors);
static inline void fe521_combine(fe521 *c, uint8_t f, const fe521 *a, uint8_t g, const fe521 *b) {
    fe521_combine_packed(c, a, b, f | (uint32_t)g << 8);
}

/* c = 1 / a, or 0 if a is 0. */
void fe521_invert(fe521 *c, const fe521 *a);

/* The rest is in p521_field.c. */
extern const fe521 fe521_zero, fe521_one;

/* c = a if `bit` is 1, and stays as it is if that is 0. */
void fe521_move_if(fe521 *c, const fe521 *a, uint32_t bit);

/* c = a, and below p. */
void fe521_reduce(fe521 *c, const fe521 *a);
uint32_t fe521_is_zero(const fe521 *a);

/* Big-endian. Decoding is for public bytes: it returns whether they were below p. */
void fe521_encode(uint8_t bytes[P521_BYTES], const fe521 *a);
int fe521_decode(fe521 *c, const uint8_t bytes[P521_BYTES]);

#endif
