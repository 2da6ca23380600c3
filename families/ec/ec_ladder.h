/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* A Montgomery ladder. Each kind of curve has its own state of two points, and its own step. */
#ifndef EC_LADDER_H
#define EC_LADDER_H

#include "ec_field.h"

typedef struct ladder_state ladder_state;

/* Doubles the first point, or the second if the bit is 1. Leaves that first, and their sum second.
 */
void CURVE(ladder_step)(ladder_state *state, uint32_t bit);

/* Takes a step for each of the PRIME_BITS of k, from the top. The points change roles wherever a
 * bit differs from the one above it, so k's multiple ends up first if k is even, and else second.
 */
void CURVE(ladder)(ladder_state *state, const scalar *k);

#endif
