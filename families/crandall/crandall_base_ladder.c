/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of the base point, with no table in flash. */
#include "crandall_ladder.h"

void CURVE(multiply_base)(montgomery_point *product, const fe *scalar) {
    static const fe base = {BASE_U};
    CURVE(multiply)(product, scalar, &base);
}
