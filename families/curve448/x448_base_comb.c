/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "curve448_comb.h"
#include "x448_multiply.h"

/* RFC 7748, section 4.2: u = y^2 / x^2 maps Ed448 and its base point to this curve and its own. */
PKM4_OWN_FRAME void x448_multiply_base(x448_point *product, const uint32_t k[FE448_WORDS]) {
    ed448_point point;
    ed448_multiply_base(&point, k);
    fe448_sqr(&product->x, &point.y);
    fe448_sqr(&product->z, &point.x);
}
