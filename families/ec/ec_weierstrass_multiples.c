/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"

#include <string.h>

/* With one inversion. The addition uses no constant of the curve, so it also
 * holds on the isomorphic curve on which the Jacobian 2 P is affine. */
PKM4_OWN_FRAME void CURVE(odd_multiples)(affine_point *entry, unsigned count,
                                         const affine_point *point) {
    fe ratio[MOST_MULTIPLES - 1], inverse;
    affine_point twice;
    jacobian_point sum;
    CURVE(to_jacobian)(&sum, point);
    CURVE(double)(&sum);
    memcpy(&twice, &sum, sizeof twice);
    memcpy(&inverse, &sum.z, sizeof inverse);
    CURVE(scale)(&entry[0], &point->x, &point->y, &sum.z);
    CURVE(to_jacobian)(&sum, &entry[0]);
    for (unsigned k = 1; k < count; k++) {
        CURVE(add)(&sum, &twice, &ratio[k - 1]);
        memcpy(&entry[k], &sum, sizeof *entry);
    }

    fe_mul(&inverse, &inverse, &sum.z); /* the last entry's z, on the curve itself */
    fe_invert(&inverse, &inverse);
    for (unsigned k = count - 1; k > 0; k--) {
        CURVE(scale)(&entry[k], &entry[k].x, &entry[k].y, &inverse);
        fe_mul(&inverse, &inverse, &ratio[k - 1]);
    }
    memcpy(entry, point, sizeof *entry);
}
