/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of the base point, with no table in flash. */
#include "ec_xdh.h"

void XDH(multiply_base)(montgomery_point *product, const scalar *k) {
#ifdef SMALL_BASE_U
    fe_set(&product->x, SMALL_BASE_U);
#else
    product->x = (fe){BASE_U};
#endif
    XDH(multiply)(product, k, &product->x);
}
