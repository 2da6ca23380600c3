/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of the generator, with no table in flash. */
#include "ec_weierstrass.h"

void CURVE(multiply_base)(affine_point *product, const uint8_t k[FE_BYTES]) {
    CURVE(generator)(product);
    CURVE(multiply)(product, k, product);
}
