/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Montgomery curves y^2 = x^3 + A x^2 + x over Fp2, and the x-coordinates of their points.
 * SIKE is broken: this code is a benchmark.
 *
 * Results are the usual polynomials in X, Z, A and C times a constant of Fp, never of Fp2. Any
 * output may be the same object as an input. */
#ifndef SIKE_CURVE_H
#define SIKE_CURVE_H

#include "sike_field.h"

/* x = X / Z, and Z = 0 for the neutral element. Both are [2]. */
typedef struct {
    fp2 x, z;
} sike_point;

/* What is publicly known of a curve, and saves multiplications. */
typedef enum {
    SIKE_PROJECTIVE,
    SIKE_NORMALISED, /* four_c = 1 */
    SIKE_STARTING    /* four_c = 1 and A = 6 */
} sike_shape;

/* The coefficient A / C, as A + 2C, A - 2C and 4C. All are [12]. */
typedef struct {
    fp2 plus, minus, four_c;
    sike_shape shape;
} sike_curve;

/* x(P), x(Q) and x(P - Q), all [2]. */
typedef struct {
    fp2 x[3];
} sike_basis;

void sike_curve_start(sike_curve *curve);

/* The curve with this (A + 2) / 4 [4], normalised. */
void sike_curve_from_plus(sike_curve *curve, const fp2 *plus);

/* The curve with coefficient a / c, for a [8] and c [2], normalised. */
void sike_curve_from_ratio(sike_curve *curve, const fp2 *a, const fp2 *c);

/* The curve that carries these points, normalised. */
void sike_curve_from_basis(sike_curve *curve, const sike_basis *basis);

/* Costs an inversion, and saves a multiplication in each doubling or tripling. */
void sike_curve_normalise(sike_curve *curve);

void sike_j_invariant(fp2 *j, const sike_curve *curve);

/* Each multiplies a point by 2, 4 or 3 so many times, and at least once. */
typedef void sike_multiplier(sike_point *result, const sike_point *point, unsigned times,
                             const sike_curve *curve);
sike_multiplier sike_double, sike_quadruple, sike_triple;

/* Exchanges p and q if the secret bit is 1. */
void sike_point_swap(sike_point *p, sike_point *q, uint32_t bit);

/* [k]Q and [k + 1]Q from x(Q) [2], by Montgomery's ladder. k is the low `bits` bits of a secret
 * little-endian scalar, and the curve is not projective. */
void sike_ladder(sike_point ends[2], const fp2 *x, const uint8_t *scalar, unsigned bits,
                 const sike_curve *curve);

/* P + [k]Q, for such a k and such a curve, whose plus is [2]. The second point is scratch. */
void sike_combination(sike_point result[2], const sike_basis *basis, const uint8_t *scalar,
                      unsigned bits, const sike_curve *curve);

/* Between a basis and three points; the way back takes one inversion. */
void sike_basis_to_points(sike_point points[3], const sike_basis *basis);
void sike_basis_from_points(sike_basis *basis, const sike_point points[3]);

#endif
