/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_walk.h"

#include "pkm4_secrets.h"
#include "sike_start.h"
#include "sikec_curve.h"
#include "sikec_ladder.h"

void sikec_walk_in_blocks(sikec_walk *walk, sike_point *point, unsigned height,
                          unsigned block_height, sikec_advance *advance) {
    const sikec_route *route = walk->route;
    while (height > block_height) {
        unsigned low = route->next_height[height];
        if (height >= route->normalise_from && walk->curve.shape == SIKE_PROJECTIVE) {
            sike_curve_normalise(&walk->curve);
        }
        height -= low;
        for (unsigned k = 0; k < height; k++) {
            route->multiply(point + 1, k ? point + 1 : point, &walk->curve);
        }
        sikec_walk_in_blocks(walk, point + 1, low, block_height, advance);
    }
    advance(walk, point, height);
}

void sikec_walk_in_steps(sikec_walk *walk, sike_point *point, unsigned height) {
    sikec_walk_in_blocks(walk, point, height, 1, walk->route->step);
}

static void quadruple(sike_point *result, const sike_point *point, const sike_curve *curve) {
    sike_double(result, point, curve);
    sike_double(result, result, curve);
}

/* For an odd eA the first descent ends at a point of order 8, which serves two steps. */
static void step4(sikec_walk *walk, sike_point *kernel, unsigned height) {
    (void)height;
    sike_isogeny isogeny;
    if (SIKE_EA % 2 && walk->degree_2_is_due) {
        sike_point order_2;
        quadruple(&order_2, kernel, &walk->curve);
        sike_isogeny2(&isogeny, &walk->curve, &order_2);
        for (sike_point *point = walk->points; point <= kernel; point++) {
            sike_push2(point, &isogeny);
        }
        walk->degree_2_is_due = false;
        walk->observe(walk, &order_2);
    }
    sike_isogeny4(&isogeny, &walk->curve, kernel);
    for (sike_point *point = walk->points; point < kernel; point++) {
        sike_push4(point, &isogeny);
    }
    walk->observe(walk, kernel);
}

static void step3(sikec_walk *walk, sike_point *kernel, unsigned height) {
    (void)height;
    sike_isogeny isogeny;
    sike_isogeny3(&isogeny, &walk->curve, kernel);
    for (sike_point *point = walk->points; point < kernel; point++) {
        sike_push3(point, &isogeny);
    }
    walk->observe(walk, kernel);
}

const sikec_route sikec_route2 = {sike_next_height2, SIKE_NORMALISE_FROM2, quadruple, step4};
const sikec_route sikec_route3 = {sike_next_height3, SIKE_NORMALISE_FROM3, sike_triple, step3};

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
