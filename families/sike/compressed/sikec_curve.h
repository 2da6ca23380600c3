/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Sums and multiples on y^2 = f(x) = x^3 + A x^2 + x, where A is affine and the signs of y matter.
 * SIKE is broken: this code is a benchmark. Every element is [2] unless stated. */
#ifndef SIKEC_CURVE_H
#define SIKEC_CURVE_H

#include "sike_curve.h"
#include "sikec_field.h"
#include "sikec_scalar.h"

typedef struct {
    fp2 x, y;
} sikec_affine;

/* Two points up to a common sign: their x, and 2 y1 y2. */
typedef struct {
    fp2 x[2], twice_yy;
} sikec_pair;

/* Between A and the curves of sike_curve.h. */
void sikec_curve_of(sike_curve *curve, const fp2 *a);
void sikec_coefficient_of(fp2 *a, const sike_curve *curve);

void sikec_f(fp2 *f, const fp2 *x, const fp2 *a);
void sikec_x_of(fp2 *x, const sike_point *point);

/* P, Q and P - Q. */
void sikec_pair_to_points(sike_point points[3], const sikec_pair *pair, const fp2 *a);

/* Q, from P and the x of all three. */
void sikec_second_point(sikec_affine *q, const sikec_affine *p, const sike_basis *basis,
                        const fp2 *a);

/* [k]R, where k is secret and below 2^bits. The curve is not projective. */
void sikec_multiple(sike_point *result, const fp2 *x, const sikec_scalar *k, unsigned bits,
                    const sike_curve *curve);

/* P + [k]Q, where Q is point number `scaled` of the pair, and P is the other. */
void sikec_combination(sike_point *result, const sikec_pair *pair, unsigned scaled,
                       const sikec_scalar *k, unsigned bits, const fp2 *a);

#endif
