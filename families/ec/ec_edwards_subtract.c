/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* For a folder whose addition is too large to have twice. */
#include "ec_edwards.h"

void CURVE(subtract)(edwards_point *p, const edwards_addend *q) {
    edwards_addend negative;
    negative.sum = q->difference, negative.difference = q->sum;
    fe_set(&negative.product, 0);
    fe_sub(&negative.product, &negative.product, &q->product);
    CURVE(add)(p, &negative);
}
