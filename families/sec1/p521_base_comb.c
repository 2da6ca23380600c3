/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of the generator by signed combs: 104 additions and 14 doublings. */
#include "p521_comb.h"

void p521_multiply_base(p521_affine *product, const uint8_t scalar[P521_BYTES]) {
    p521_signs signs;
    p521_affine addend;
    p521_jacobian sum;
    fe521 ratio;
    p521_recode(&signs, scalar);
    for (unsigned row = P521_SPACING; row--;) {
        for (unsigned comb = P521_COMBS; comb--;) {
            unsigned first = comb * P521_TEETH * P521_SPACING + row;
            p521_select(&addend, &p521_combs[comb], &signs, first, P521_SPACING);
            if (row == P521_SPACING - 1 && comb == P521_COMBS - 1) {
                sum = (p521_jacobian){addend.x, addend.y, fe521_one};
            } else if (first) {
                p521_add(&sum, &addend, &ratio);
            } else {
                p521_add_or_double(&sum, &addend);
            }
        }
        if (row) {
            p521_double(&sum);
        }
    }
    p521_to_affine(product, &sum);
}
