/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of points on the Montgomery curve, whose (A + 2) / 4 is A24_ABOVE / A24_BELOW. Scalars
 * are clamped. */
#ifndef EC_XDH_H
#define EC_XDH_H

#include "ec_field.h"

/* u = x / z */
typedef struct {
    fe x, z;
} montgomery_point;

/* Two points as x + z and x - z, with RFC 7748's names, and the u of their difference. */
typedef struct {
    fe a, b, c, d, u;
} ladder_state;

/* Doubles the first point, or the second if the bit is 1. Leaves that first, and their sum second.
 */
void CURVE(ladder_step)(ladder_state *state, uint32_t bit);

/* Takes a step for each bit of k, from the top. The points change roles wherever a bit differs from
 * the one above it, and k is even, so its multiple ends up first. The second point is lost. */
void CURVE(ladder)(ladder_state *state, const scalar *k);

/* u may be the product's x. */
void XDH(multiply)(montgomery_point *product, const scalar *k, const fe *u);
void XDH(multiply_base)(montgomery_point *product, const scalar *k);

#endif
