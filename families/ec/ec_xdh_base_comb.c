/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of the base point, from those on the Edwards curve. */
#include "ec_edwards.h"
#include "ec_xdh.h"

PKM4_OWN_FRAME void XDH(multiply_base)(montgomery_point *product, const scalar *k) {
    edwards_point sum;
    CURVE(run_combs)(&sum, k);
    if (XDH_IS_ISOGENOUS) { /* RFC 7748, section 4.2: u = y^2 / x^2 */
        fe_sqr(&product->x, &sum.y.low);
        fe_sqr(&product->z, &sum.x.low);
    } else { /* u = (1 + y) / (1 - y) */
        fe_add(&product->x, &sum.z.low, &sum.y.low);
        fe_sub(&product->z, &sum.z.low, &sum.y.low);
    }
}
