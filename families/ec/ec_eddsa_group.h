/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The curve of EdDSA: EDWARDS_A x^2 + y^2 = 1 + EDWARDS_D x^2 y^2, with the base point B. */
#ifndef EC_EDDSA_GROUP_H
#define EC_EDDSA_GROUP_H

#include <stdbool.h>

#include "ec_scalar.h"

enum { POINT_BYTES = PRIME_BITS / 8 + 1 };

/* The point (x / z, y / z). */
typedef struct {
    fe x, y, z;
} projective_point;

/* In constant time. */
void EDDSA(point_encode)(uint8_t bytes[POINT_BYTES], const projective_point *p);

/* For public bytes. Returns whether they are the one encoding of a point, whose z is then 1. */
bool EDDSA(point_decode)(projective_point *p, const uint8_t bytes[POINT_BYTES]);

/* The field has this: a square root of u / v if there is one, for a v that is not 0. */
void FIELD(root_of_ratio)(fe *root, const fe *u, const fe *v);

/* Each folder has its own way of doing these two. */

/* [k]B, for any k below 2^PRIME_BITS, in constant time. */
void EDDSA(multiply_base)(projective_point *product, const scalar *k);

/* Whether [s]B - R - [k]A has low order. The points have z = 1. Everything is public. */
bool EDDSA(equation_holds)(const scalar *s, const projective_point *r, const scalar *k,
                           const projective_point *a);

#endif
