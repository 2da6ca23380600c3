/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of points on the Montgomery curve, whose (A + 2) / 4 is A24_ABOVE / A24_BELOW. Scalars
 * are clamped. */
#ifndef EC_XDH_H
#define EC_XDH_H

#include "ec_ladder.h"

/* u = x / z */
typedef struct {
    fe x, z;
} montgomery_point;

/* Two points as x + z and x - z, with RFC 7748's names, and the u of their difference. The whole
 * ladder may give back only the first. */
struct ladder_state {
    fe a, b, c, d, u;
};

/* u may be the product's x. */
void XDH(multiply)(montgomery_point *product, const scalar *k, const fe *u);
void XDH(multiply_base)(montgomery_point *product, const scalar *k);

#endif
