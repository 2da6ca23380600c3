/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_walk.h"

#include <stddef.h>

#include "pkm4_secrets.h"
#include "sike_start.h"
#include "sikec_curve.h"
#include "sikec_ladder.h"

void sikec_walk_in_blocks(sikec_walk *walk, sike_point *point, unsigned height,
                          unsigned block_height, sikec_advance *advance) {
    const sikec_route *route = walk->route;
    bool drops_last_curve = walk->drops_curve;
    while (height > block_height) {
        unsigned low = route->next_height[height];
        if (height >= route->normalise_from && walk->curve.shape == SIKE_PROJECTIVE) {
            sike_curve_normalise(&walk->curve);
        }
        height -= low;
        route->multiply(point + 1, point, height, &walk->curve);
        walk->drops_curve = height == 1 && block_height == 1;
        sikec_walk_in_blocks(walk, point + 1, low, block_height, advance);
    }
    walk->drops_curve = drops_last_curve;
    advance(walk, point, height);
}

void sikec_walk_in_steps(sikec_walk *walk, sike_point *point, unsigned height) {
    sikec_walk_in_blocks(walk, point, height, 1, walk->route->step);
}

static sike_curve *image_of(sikec_walk *walk) {
    return walk->drops_curve ? NULL : &walk->curve;
}

static unsigned count_before(const sikec_walk *walk, const sike_point *point) {
    return (unsigned)(point - walk->points);
}

static PKM4_OWN_FRAME void move2(sikec_walk *walk, const sike_point *kernel, unsigned count) {
    sike_isogeny isogeny;
    sike_isogeny2(&isogeny, &walk->curve, kernel);
    sike_push2(walk->points, count, &isogeny);
}

static PKM4_OWN_FRAME void move3(sikec_walk *walk, const sike_point *kernel) {
    sike_isogeny isogeny;
    sike_isogeny3(&isogeny, image_of(walk), kernel);
    sike_push3(walk->points, count_before(walk, kernel), &isogeny);
}

static PKM4_OWN_FRAME void move4(sikec_walk *walk, const sike_point *kernel) {
    sike_isogeny_of_4 isogeny;
    sike_isogeny4(&isogeny, image_of(walk), kernel);
    sike_push4(walk->points, count_before(walk, kernel), &isogeny);
}

/* For an odd eA the first descent ends at a point of order 8, which serves two steps. */
static PKM4_OWN_FRAME void step2(sikec_walk *walk, const sike_point *order_8) {
    sike_point kernel;
    sike_quadruple(&kernel, order_8, 1, &walk->curve);
    move2(walk, &kernel, count_before(walk, order_8) + 1);
    walk->degree_2_is_due = false;
    walk->observe(walk, &kernel);
}

static void step3(sikec_walk *walk, sike_point *kernel, unsigned height) {
    (void)height;
    move3(walk, kernel);
    walk->observe(walk, kernel);
}

static void step4(sikec_walk *walk, sike_point *kernel, unsigned height) {
    (void)height;
    if (SIKE_EA % 2 && walk->degree_2_is_due) {
        step2(walk, kernel);
    }
    move4(walk, kernel);
    walk->observe(walk, kernel);
}

const sikec_route sikec_route2 = {sike_next_height2, SIKE_NORMALISE_FROM2, sike_quadruple, step4};

/* It serves blocks that are too short to repay an inversion. */
const sikec_route sikec_route3 = {sike_next_height3, SIKE_EB + 1, sike_triple, step3};

/* Every X and Z on it is prescribed up to a factor in Fp, so the curve is never normalised. */
const sikec_route sikec_prescribed_route = {sikec_prescribed_heights, SIKE_EB + 1, sike_triple,
                                            step3};

PKM4_OWN_FRAME void sikec_start2(sikec_walk *walk, sike_kernel *kernel, fp2 *generator,
                                 const uint8_t *k) {
    walk->route = &sikec_route2;
    walk->degree_2_is_due = SIKE_EA % 2;
    walk->points = kernel->multiples;
    sike_curve_start(&walk->curve);
    sike_start_kernel2(kernel, k);
    sikec_x_of(generator, kernel->multiples);
}

PKM4_OWN_FRAME void sikec_start3(sikec_walk *walk, sike_point points[1 + SIKEC_PRESCRIBED_DEPTH],
                                 const uint8_t *r) {
    walk->route = &sikec_prescribed_route;
    walk->points = points;
    sike_curve_start(&walk->curve);
    points[0].x = sikec_low_q3;
    points[0].z = sike_one;
    sikec_prescribed_ladder(&points[1], r);
}
