/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The bases that both sides derive from a curve's A [2] and a few small numbers. SIKE is broken:
 * this code is a benchmark. All of this is public, and takes variable time. */
#ifndef SIKEC_BASIS_H
#define SIKEC_BASIS_H

#include "sikec_curve.h"

/* ---- For order 3^eB: two candidates, each named by a counter below 256 and a side, 0 or 1 */

void sikec_candidate(fp2 *x, const fp2 *a, unsigned counter, unsigned side);

/* The candidate with this counter that is on the curve. Returns its side. */
unsigned sikec_candidate_on_curve(fp2 *x, const fp2 *a, unsigned counter);

/* Given the pair's two x, fixes its relative sign. */
void sikec_join_candidates(sikec_pair *pair, const fp2 *a);

/* ---- For order 2^eA: an entangled pair, named by whether A is a square and an index below 256 */

/* The least rho for which 1 + 2 rho^2 i is a square, and those for which it is not. */
#define SIKEC_LISTED_RHOS 17
extern const uint8_t sikec_rhos[2][SIKEC_LISTED_RHOS];

void sikec_entangled_pair(sikec_pair *pair, const fp2 *a, bool a_is_square, unsigned index);

/* The x of the first pair that is a basis. Returns its index. */
unsigned sikec_find_entangled_pair(fp2 x[2], const fp2 *a, bool a_is_square);

/* Whether S1 - S2 pairs to 1 with the points of order 4 whose x is 1. If not, then S1 + S2 does. */
bool sikec_difference_is_orthogonal(const fp2 *x1, bool a_is_square, unsigned index);

#endif
