/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of any point, five signs at a time. */
#include "ec_weierstrass.h"

enum { WIDTH = 5, ENTRIES = 1 << (WIDTH - 1), SIGNS = (ORDER_BITS + WIDTH - 1) / WIDTH * WIDTH };

static PKM4_OWN_FRAME void run_windows(affine_point *product, const uint8_t *k,
                                       const affine_point *table) {
    scalar_signs signs;
    affine_point addend;
    fe ratio;
    unsigned first = SIGNS - WIDTH;
    CURVE(recode)(&signs, k, SIGNS);
    CURVE(select)(&addend, table, comb_read(signs.word, first, WIDTH, 1));
    jacobian_point sum;
    CURVE(to_jacobian)(&sum, &addend);
    while (first) {
        first -= WIDTH;
        for (unsigned doubling = 0; doubling < WIDTH; doubling++) {
            CURVE(double)(&sum);
        }
        CURVE(select)(&addend, table, comb_read(signs.word, first, WIDTH, 1));
        if (first) {
            CURVE(add)(&sum, &addend, &ratio);
        } else {
            CURVE(add_or_double)(&sum, &addend);
        }
    }
    CURVE(to_affine)(product, &sum);
}

void CURVE(multiply)(affine_point *product, const uint8_t k[FE_BYTES], const affine_point *point) {
    affine_point table[ENTRIES];
    CURVE(odd_multiples)(table, ENTRIES, point);
    run_windows(product, k, table);
}
