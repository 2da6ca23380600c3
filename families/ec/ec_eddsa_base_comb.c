/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_eddsa_group.h"
#include "ec_edwards.h"

PKM4_OWN_FRAME void EDDSA(multiply_base)(projective_point *product, const scalar *k) {
    edwards_point sum;
    CURVE(run_combs)(&sum, k);
    *product = (projective_point){sum.x.low, sum.y.low, sum.z.low};
}
