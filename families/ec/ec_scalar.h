/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Arithmetic modulo the order of the base point. No branch or address depends on a scalar, and
 * every result is below the order. */
#ifndef EC_SCALAR_H
#define EC_SCALAR_H

#include "ec_field.h"

#define scalar_order CURVE(order)
#define scalar_decode CURVE(scalar_decode)
#define scalar_is_reduced CURVE(scalar_is_reduced)
#define scalar_mul_add CURVE(scalar_mul_add)

extern const scalar scalar_order;

/* Reduces a little-endian number of at most 2 FE_BYTES + 2 bytes. */
void scalar_decode(scalar *s, const uint8_t *bytes, unsigned size);

/* s = a b + c, for any words. s may be any of them, and c may be NULL. */
void scalar_mul_add(scalar *s, const scalar *a, const scalar *b, const scalar *c);

/* 1 if it is below the order, and else 0. */
uint32_t scalar_is_reduced(const scalar *s);

#endif
