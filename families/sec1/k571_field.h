/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic on binary polynomials modulo f = z^571 + z^10 + z^5 + z^2 + 1.
 *
 * An element has degree below 571, and bit i of its words is the coefficient of z^i. An output may
 * be the same as an input. No branch or address depends on an element. */
#ifndef K571_FIELD_H
#define K571_FIELD_H

#include <stdint.h>

#include "k571.h"

enum { FE571_WORDS = 18, FE571_TOP = FE571_WORDS - 1, FE571_TOP_BITS = 571 - 32 * FE571_TOP };

typedef struct {
    uint32_t word[FE571_WORDS];
} fe571;

/* Each processor has its own code for these. */
void fe571_mul(fe571 *c, const fe571 *a, const fe571 *b);
void fe571_sqr(fe571 *c, const fe571 *a);
void fe571_sqr_times(fe571 *c, const fe571 *a, unsigned times); /* times is above 0 */

/* The rest is in k571_field.c. */
extern const fe571 fe571_zero, fe571_one;

void fe571_add(fe571 *c, const fe571 *a, const fe571 *b);

/* c = 1 / a, or 0 if a is 0. */
void fe571_invert(fe571 *c, const fe571 *a);

/* Exchanges a and b if `bit` is 1, and not if it is 0. */
void fe571_swap_if(fe571 *a, fe571 *b, uint32_t bit);
uint32_t fe571_is_zero(const fe571 *a);

/* Big-endian. Decoding is for public bytes: it returns whether their degree was below 571. */
void fe571_encode(uint8_t bytes[K571_BYTES], const fe571 *a);
int fe571_decode(fe571 *c, const uint8_t bytes[K571_BYTES]);

#endif
