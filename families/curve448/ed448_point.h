/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Points of Ed448: x^2 + y^2 = 1 + d x^2 y^2, with d = -39081. */
#ifndef ED448_POINT_H
#define ED448_POINT_H

#include "curve448_field.h"

enum { ED448_MINUS_D = 39081 };

/* The point (x / z, y / z). */
typedef struct {
    fe448 x, y, z;
} ed448_point;

/* [k]B, for any k below 2^448, in constant time. */
void ed448_multiply_base(ed448_point *product, const uint32_t k[FE448_WORDS]);

#endif
