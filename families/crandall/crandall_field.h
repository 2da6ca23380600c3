/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic modulo p = 2^PRIME_BITS - PRIME_LESS.
 *
 * An element is any number that its words can hold, lowest word first, so callers keep no bounds.
 * An output may be the same as an input. No branch or address depends on an element. */
#ifndef CRANDALL_FIELD_H
#define CRANDALL_FIELD_H

#include "crandall_params.h"

enum {
    FE_WORDS = (PRIME_BITS + 31) / 32,
    FE_BYTES = 4 * FE_WORDS,
    FE_SPARE_BITS = 32 * FE_WORDS - PRIME_BITS,
};

typedef struct {
    uint32_t word[FE_WORDS];
} fe;

/* Each curve has its own symbols, so that several can be linked together. */
#define fe_mul CURVE(fe_mul)
#define fe_add CURVE(fe_add)
#define fe_sub CURVE(fe_sub)
#define fe_invert CURVE(fe_invert)
#define fe_reduce CURVE(fe_reduce)
#define fe_encode CURVE(fe_encode)
#define fe_decode CURVE(fe_decode)

/* Each processor has its own code for these. */
void fe_mul(fe *c, const fe *a, const fe *b);
void fe_add(fe *c, const fe *a, const fe *b);
void fe_sub(fe *c, const fe *a, const fe *b);
void fe_invert(fe *c, const fe *a); /* 0 if a is 0 */

void fe_reduce(fe *a); /* to below p */

/* The words as they are, little-endian. */
void fe_encode(uint8_t bytes[FE_BYTES], const fe *a);
void fe_decode(fe *c, const uint8_t bytes[FE_BYTES]);

#endif
