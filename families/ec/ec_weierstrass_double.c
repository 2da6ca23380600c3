/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"

/* With m = (x - z^2) (x + z^2) and s = x y^2, the double is
 * x' = 9 m^2 - 8 s,  y' = m (12 s - 3 x') - 8 y^4,  z' = 2 y z. */
void CURVE(double)(jacobian_point *point) {
    fe *x = &point->x, *y = &point->y, *z = &point->z, m, s, t;
    fe_sqr(&t, z);
    fe_sub(&m, x, &t);
    fe_add(&t, x, &t);
    fe_mul(&m, &m, &t);

    fe_add(&t, y, y);
    fe_mul(z, z, &t);

    fe_sqr(y, y);
    fe_mul(&s, x, y);
    fe_sqr(x, &m);
    fe_combine(x, 9, x, 8, &s);

    fe_combine(&s, 12, &s, 3, x);
    fe_mul(&s, &s, &m);
    fe_sqr(y, y);
    fe_combine(y, 1, &s, 8, y);
}
