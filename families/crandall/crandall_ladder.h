/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of points on the Montgomery curve. Scalars are clamped, and held as elements. */
#ifndef CRANDALL_LADDER_H
#define CRANDALL_LADDER_H

#include "crandall_field.h"

/* u = x / z */
typedef struct {
    fe x, z;
} montgomery_point;

/* Two points as x + z and x - z, with RFC 7748's names, and the u of their difference. */
typedef struct {
    fe a, b, c, d, u;
} ladder_state;

/* PRIME_BITS steps, from the top bit of swaps down. Each doubles the first point, or the second if
 * the bit is set, and leaves that first and the sum second. Only the first is given back. Each
 * processor has its own code for this. */
void CURVE(ladder_steps)(ladder_state *state, const uint32_t swaps[FE_WORDS]);

void CURVE(multiply)(montgomery_point *product, const fe *scalar, const fe *u);
void CURVE(multiply_base)(montgomery_point *product, const fe *scalar);

#endif
