/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of any point, five signs at a time. */
#include "ec_weierstrass.h"

enum { WIDTH = 5, ENTRIES = 1 << (WIDTH - 1), SIGNS = (ORDER_BITS + WIDTH - 1) / WIDTH * WIDTH };

/* P, 3 P, ..., 31 P, with one inversion. The addition uses no constant of the curve, so it also
 * holds on the isomorphic curve on which the Jacobian 2 P is affine. */
static PKM4_OWN_FRAME void odd_multiples(affine_point entry[ENTRIES], const affine_point *point) {
    fe ratio[ENTRIES - 1], inverse;
    jacobian_point sum = {point->x, point->y, {{0}}};
    fe_set(&sum.z, 1);
    CURVE(double)(&sum);
    affine_point twice = {sum.x, sum.y};
    CURVE(scale)(&entry[0], &point->x, &point->y, &sum.z);
    sum.x = entry[0].x;
    sum.y = entry[0].y;
    inverse = sum.z;
    fe_set(&sum.z, 1);
    for (unsigned k = 1; k < ENTRIES; k++) {
        CURVE(add)(&sum, &twice, &ratio[k - 1]);
        entry[k].x = sum.x;
        entry[k].y = sum.y;
    }

    fe_mul(&inverse, &inverse, &sum.z); /* the last entry's z, on the curve itself */
    fe_invert(&inverse, &inverse);
    for (unsigned k = ENTRIES - 1; k > 0; k--) {
        CURVE(scale)(&entry[k], &entry[k].x, &entry[k].y, &inverse);
        fe_mul(&inverse, &inverse, &ratio[k - 1]);
    }
    entry[0] = *point;
}

static PKM4_OWN_FRAME void run_windows(affine_point *product, const uint8_t *k,
                                       const affine_point *table) {
    scalar_signs signs;
    affine_point addend;
    fe ratio;
    unsigned first = SIGNS - WIDTH;
    CURVE(recode)(&signs, k, SIGNS);
    CURVE(select)(&addend, table, comb_read(signs.word, first, WIDTH, 1));
    jacobian_point sum = {addend.x, addend.y, {{0}}};
    fe_set(&sum.z, 1);
    while (first) {
        first -= WIDTH;
        for (unsigned doubling = 0; doubling < WIDTH; doubling++) {
            CURVE(double)(&sum);
        }
        CURVE(select)(&addend, table, comb_read(signs.word, first, WIDTH, 1));
        if (first) {
            CURVE(add)(&sum, &addend, &ratio);
        } else {
            CURVE(add_or_double)(&sum, &addend);
        }
    }
    CURVE(to_affine)(product, &sum);
}

void CURVE(multiply)(affine_point *product, const uint8_t k[FE_BYTES], const affine_point *point) {
    affine_point table[ENTRIES];
    odd_multiples(table, point);
    run_windows(product, k, table);
}
