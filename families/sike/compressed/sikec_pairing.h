/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Tate pairings with the fixed bases, from tables of Miller lines. SIKE is broken: this code is a
 * benchmark. The point is secret and [2], and the values are units: see sikec_field.h. */
#ifndef SIKEC_PAIRING_H
#define SIKEC_PAIRING_H

#include "sikec_curve.h"

/* Let h be the isogeny x -> (x + 1)^2 / 4x from the starting curve to y^2 = x^3 - x. There [2]h(P2)
 * is (-x, i y) for a real point B = (x, y), and B = h(R) for a point R of order 2^eA. So after
 * their first steps P2 and R share the lines of B. A line is (a, b) for y + a x + b. All are [1].
 */
typedef struct {
    fp2 x, y_over_x;
} sikec_base;

typedef struct {
    sikec_base bases[2]; /* P2 and R */
    fp2 tangent[2];      /* at h(P2) */
    fp first_x, lines[SIKE_EA - 2][2], last_x;
    sikec_scalar weights[2]; /* u is their sum, each times the logarithm of one value */
} sikec_doublings;

/* Of P3 on y^2 = x^3 + x. A parabola is (a, b, c) for x^2 + a x + b + c y. All are [1]. */
typedef struct {
    fp parabolas[SIKE_EB - 1][3];
    fp last[2];
} sikec_triplings;

extern const sikec_doublings sikec_miller2;
extern const sikec_triplings sikec_miller3;

/* Below, [u]P + [v]Q is the part of the point whose order divides 2^eA or 3^eB, and g generates
 * that group in sikec_log.h. */

/* The pairings with P2, which is g^v, and with R, for a point of the starting curve. */
void sikec_pairings2(fp2 values[2], const sikec_affine *point);

/* g^2u and g^2v, for a point of y^2 = x^3 + x. */
void sikec_pairings3(fp2 values[2], const sikec_affine *point);

/* 1 if (u, v) is a multiple of the public (u0, v0) modulo 3, else 0. */
uint32_t sikec_is_dependent3(const sikec_affine *point, unsigned u0, unsigned v0);

#endif
