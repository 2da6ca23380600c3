/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Isogenies of degree 2^eA and 3^eB, as chains of small steps. SIKE is broken: this code is a
 * benchmark.
 *
 * A point's height is the number of steps that it takes to reach the neutral element. Each step
 * needs a multiple of the kernel's generator of height 1. Multiples that are passed on the way down
 * to it are set aside and pushed along, so that later descents are short. */
#ifndef SIKE_CHAIN_H
#define SIKE_CHAIN_H

#include "sike_isogeny.h"

/* The strategies: the next multiple to set aside after one of height h has height next[h]. */
extern const uint8_t sike_next_height2[SIKE_EA / 2 + 1], sike_next_height3[SIKE_EB + 1];

/* The generator, and then as many of the strategy's multiples as are known: often none. */
typedef struct {
    sike_point multiples[SIKE_CHAIN_DEPTH];
    unsigned count;
} sike_kernel;

/* Moves the curve and some points on it through the isogeny, and uses up the kernel. Its generator
 * has order 2^eA or 3^eB; any other gives a meaningless result in the same time. The first descent
 * takes the curve as it is, so that had better not be projective. */
void sike_chain2(sike_curve *curve, sike_kernel *kernel, sike_point *points, unsigned count);
void sike_chain3(sike_curve *curve, sike_kernel *kernel, sike_point *points, unsigned count);

#endif
