/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"

/* With (x + h, y + r) the other point at the same z, and v = x h^2, the sum is
 * x' = r^2 - h^3 - 2 v,  y' = r (v - x') - y h^3,  z' = z h. */
void CURVE(add)(jacobian_point *sum, const affine_point *point, fe *ratio) {
    fe *x = &sum->x, *y = &sum->y, *z = &sum->z, *h = ratio, v, cube;
    affine_point other;
    fe *r = &other.y;
    CURVE(scale)(&other, &point->x, &point->y, z);
    fe_sub(h, &other.x, x);
    fe_sub(r, &other.y, y);
    fe_mul(z, z, h);

    fe_sqr(&v, h);
    fe_mul(&cube, &v, h);
    fe_mul(&v, &v, x);
    fe_sqr(x, r);
    fe_sub(x, x, &cube);
    fe_combine(x, 1, x, 2, &v);

    fe_sub(&v, &v, x);
    fe_mul(&v, &v, r);
    fe_mul(y, y, &cube);
    fe_sub(y, &v, y);
}
