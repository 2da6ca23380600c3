/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Chains as in sike_chain.h, but with every step shown to an observer. SIKE is broken: this code is
 * a benchmark. */
#ifndef SIKEC_WALK_H
#define SIKEC_WALK_H

#include "sike_chain.h"
#include "sikec_field.h"

typedef struct sikec_walk sikec_walk;

/* Takes as many steps as the point is high, and moves all the points that come before it. */
typedef void sikec_advance(sikec_walk *walk, sike_point *point, unsigned height);

typedef struct {
    const uint8_t *next_height;
    unsigned normalise_from;
    sike_multiplier *multiply;
    sikec_advance *step; /* for height 1 */
} sikec_route;

/* The fastest for each degree, and the one that the sign of a ciphertext depends on. */
extern const sikec_route sikec_route2, sikec_route3, sikec_prescribed_route;

/* Its strategy, and the x of [3^(eB - 1)]Q3. */
extern const uint8_t sikec_prescribed_heights[SIKE_EB + 1];
extern const fp2 sikec_low_q3;

struct sikec_walk {
    const sikec_route *route;
    bool degree_2_is_due; /* before the next step of degree 4 */
    bool drops_curve;     /* the last step that is asked for need not find its image */
    sike_point *points;
    sike_curve curve;
    void (*observe)(sikec_walk *walk, const sike_point *kernel); /* after each step */
    void *observer;                                              /* its own data */
};

/* Puts P2 + [k]Q2 first in the kernel, and gives its x. */
void sikec_start2(sikec_walk *walk, sike_kernel *kernel, fp2 *generator, const uint8_t *k);

/* Puts P3 + [r]Q3 second. The first point has order 3, and after each step it generates the kernel
 * of that step's dual. */
void sikec_start3(sikec_walk *walk, sike_point points[1 + SIKEC_PRESCRIBED_DEPTH],
                  const uint8_t *r);

/* Follows the route down to blocks of at most that height, and leaves those to `advance`. The
 * point's multiples go in the places after it. */
void sikec_walk_in_blocks(sikec_walk *walk, sike_point *point, unsigned height,
                          unsigned block_height, sikec_advance *advance);

sikec_advance sikec_walk_in_steps;

#endif
