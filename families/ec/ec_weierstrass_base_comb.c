/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of the generator by signed combs. */
#include "ec_comb_tables.h"
#include "ec_weierstrass.h"

void CURVE(multiply_base)(affine_point *product, const uint8_t k[FE_BYTES]) {
    const comb_shape shape = {COMBS, TEETH, SPACING, .descends = true};
    scalar_signs signs;
    affine_point addend;
    jacobian_point sum;
    fe ratio;
    CURVE(recode)(&signs, k, COMBS * TEETH * SPACING);
    for (comb_step step = {0}; comb_next(&step, shape, signs.word);) {
        if (step.follows_doubling) {
            CURVE(double)(&sum);
        }
        CURVE(select)(&addend, CURVE(combs) + step.comb * COMB_WORDS, step.digit);
        if (step.is_first) {
            CURVE(to_jacobian)(&sum, &addend);
        } else if (step.is_last) {
            CURVE(add_or_double)(&sum, &addend);
        } else {
            CURVE(add)(&sum, &addend, &ratio);
        }
    }
    CURVE(to_affine)(product, &sum);
}
