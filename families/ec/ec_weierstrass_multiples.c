/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"

/* With one inversion. The addition uses no constant of the curve, so it also
 * holds on the isomorphic curve on which the Jacobian 2 P is affine. */
PKM4_OWN_FRAME void CURVE(odd_multiples)(affine_point *entry, unsigned count,
                                         const affine_point *point) {
    fe ratio[MOST_MULTIPLES - 1], inverse;
    jacobian_point sum = {point->x, point->y, {{0}}};
    fe_set(&sum.z, 1);
    CURVE(double)(&sum);
    affine_point twice = {sum.x, sum.y};
    CURVE(scale)(&entry[0], &point->x, &point->y, &sum.z);
    sum.x = entry[0].x;
    sum.y = entry[0].y;
    inverse = sum.z;
    fe_set(&sum.z, 1);
    for (unsigned k = 1; k < count; k++) {
        CURVE(add)(&sum, &twice, &ratio[k - 1]);
        entry[k].x = sum.x;
        entry[k].y = sum.y;
    }

    fe_mul(&inverse, &inverse, &sum.z); /* the last entry's z, on the curve itself */
    fe_invert(&inverse, &inverse);
    for (unsigned k = count - 1; k > 0; k--) {
        CURVE(scale)(&entry[k], &entry[k].x, &entry[k].y, &inverse);
        fe_mul(&inverse, &inverse, &ratio[k - 1]);
    }
    entry[0] = *point;
}
