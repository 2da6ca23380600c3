/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic modulo p = 2^448 - 2^224 - 1.
 *
 * An element is any number below 2^448, so each residue up to 2^224 has two forms. Every function
 * takes both, and may give either. An output may be the same as an input. No branch or address
 * depends on an element, and what the functions leave on the stack is for the caller to wipe. */
#ifndef CURVE448_FIELD_H
#define CURVE448_FIELD_H

#include <stdint.h>

#include "curve448_compiler.h"

enum { FE448_WORDS = 14, FE448_BYTES = 56 };

/* The lowest word comes first. */
typedef struct {
    uint32_t word[FE448_WORDS];
} fe448;

void fe448_add(fe448 *c, const fe448 *a, const fe448 *b);
void fe448_sub(fe448 *c, const fe448 *a, const fe448 *b);
void fe448_mul(fe448 *c, const fe448 *a, const fe448 *b);
void fe448_sqr(fe448 *c, const fe448 *a);

/* c = a factor + b, for a factor below 2^24. */
void fe448_scale_add(fe448 *c, const fe448 *a, const fe448 *b, uint32_t factor);

/* c = a^(2^times), for times above 0. */
void fe448_sqr_times(fe448 *c, const fe448 *a, unsigned times);

/* c = a^((p - 3) / 4), which is 1 / sqrt(a) for a square. c must not be a. */
void fe448_inverse_root(fe448 *c, const fe448 *a);

/* c = 1 / a, or 0 if a is 0 mod p. */
void fe448_invert(fe448 *c, const fe448 *a);

/* Exchanges a and b if the bit is 1, and not if it is 0. */
void fe448_swap(fe448 *a, fe448 *b, uint32_t bit);

/* Brings a below p. Returns 1 if it was not, else 0. */
uint32_t fe448_reduce(fe448 *a);

void fe448_set(fe448 *c, uint32_t small);

/* Little-endian, at any alignment. Neither reduces. */
void fe448_decode(fe448 *c, const uint8_t bytes[FE448_BYTES]);
void fe448_encode(uint8_t bytes[FE448_BYTES], const fe448 *a);

/* 1 if a is 0 mod p, else 0. Reduces a. */
static inline uint32_t fe448_is_zero(fe448 *a) {
    uint32_t any = 0;
    fe448_reduce(a);
#pragma GCC unroll 1
    for (unsigned k = 0; k < FE448_WORDS; k++) {
        any |= a->word[k];
    }
    return (~any & (any - 1)) >> 31;
}

#endif
