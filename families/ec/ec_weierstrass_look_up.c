/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"

void CURVE(look_up)(affine_point *point, const void *table, uint32_t index) {
    pkm4_look_up((uint32_t *)point, table, index, 16, 2 * FE_LIMBS);
}
