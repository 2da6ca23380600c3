/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of any point, five signs at a time. */
#include "p521_digits.h"
#include "pkm4_secrets.h"

/* P, 3 P, ..., 31 P, with one inversion. The addition uses no constant of the curve, so it also
 * holds on the isomorphic curve on which the Jacobian 2 P is affine. */
static PKM4_OWN_FRAME void odd_multiples(p521_table *table, const p521_affine *point) {
    p521_affine *entry = table->entry;
    fe521 ratio[P521_ENTRIES - 1], inverse;
    p521_jacobian sum = {point->x, point->y, fe521_one};
    p521_double(&sum);
    p521_affine twice = {sum.x, sum.y};
    p521_scale(&entry[0], &point->x, &point->y, &sum.z);
    sum.x = entry[0].x;
    sum.y = entry[0].y;
    inverse = sum.z;
    sum.z = fe521_one;
    for (unsigned k = 1; k < P521_ENTRIES; k++) {
        p521_add(&sum, &twice, &ratio[k - 1]);
        entry[k].x = sum.x;
        entry[k].y = sum.y;
    }

    fe521_mul(&inverse, &inverse, &sum.z); /* the last entry's z, on the curve itself */
    fe521_invert(&inverse, &inverse);
    for (unsigned k = P521_ENTRIES - 1; k > 0; k--) {
        p521_scale(&entry[k], &entry[k].x, &entry[k].y, &inverse);
        fe521_mul(&inverse, &inverse, &ratio[k - 1]);
    }
    entry[0] = *point;
}

static PKM4_OWN_FRAME void run_windows(p521_affine *product, const uint8_t *scalar,
                                       const p521_table *table) {
    p521_signs signs;
    p521_affine addend;
    fe521 ratio;
    unsigned first = P521_SIGNS - P521_TEETH;
    p521_recode(&signs, scalar);
    p521_select(&addend, table, &signs, first, 1);
    p521_jacobian sum = {addend.x, addend.y, fe521_one};
    while (first) {
        first -= P521_TEETH;
        for (unsigned k = 0; k < P521_TEETH; k++) {
            p521_double(&sum);
        }
        p521_select(&addend, table, &signs, first, 1);
        if (first) {
            p521_add(&sum, &addend, &ratio);
        } else {
            p521_add_or_double(&sum, &addend);
        }
    }
    p521_to_affine(product, &sum);
}

void p521_multiply(p521_affine *product, const uint8_t scalar[P521_BYTES],
                   const p521_affine *point) {
    p521_table table;
    odd_multiples(&table, point);
    run_windows(product, scalar, &table);
}
