/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Scalar multiplication on the Montgomery curve, which each folder does in its own way. */
#ifndef X448_MULTIPLY_H
#define X448_MULTIPLY_H

#include "curve448_field.h"

/* The point with u = x / z. */
typedef struct {
    fe448 x, z;
} x448_point;

/* The scalar k is clamped: a multiple of 4 with bit 447 set. */
void x448_multiply(x448_point *product, const uint32_t k[FE448_WORDS], const fe448 *u);
void x448_multiply_base(x448_point *product, const uint32_t k[FE448_WORDS]);

#endif
