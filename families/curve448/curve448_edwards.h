/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The twisted curve -x^2 + y^2 = 1 + d' x^2 y^2, with d' = -39082, on which the tuned code adds.
 *
 * The formulas have exceptions, but none among the points of order L. A 4-isogeny takes every point
 * of Ed448 to one of those, and its dual takes them back. There and back is a multiplication by 4.
 * No branch or address depends on a point. */
#ifndef CURVE448_EDWARDS_H
#define CURVE448_EDWARDS_H

#include "curve448_field.h"

enum { CURVE448_MINUS_TWISTED_D = 39082 };

/* low + top 2^448, as a product leaves it. It is *tight* if top is 0. */
typedef struct {
    fe448 low;
    uint32_t top;
} fe448_loose;

/* Requires: top is below 2^24. c may be a's low part. */
void fe448_tighten(fe448 *c, const fe448_loose *a);

/* The point (x / z, y / z), with e h = x y / z. e is tight, and the other tops are below 64. */
typedef struct {
    fe448_loose x, y, z, e, h;
} curve448_point;

/* A point (x, y), ready to be added: (y + x) / 2, (y - x) / 2 and d' x y. */
typedef struct {
    fe448 sum, difference, product;
} curve448_addend;

void curve448_double(curve448_point *p);
void curve448_add(curve448_point *p, const curve448_addend *q);
void curve448_subtract(curve448_point *p, const curve448_addend *q);

/* Readies p for one addend whose three parts are all z times too large. Until that is
 * added, the top of p's z is only below 256. */
void curve448_scale_z(curve448_point *p, const fe448 *z);

#endif
