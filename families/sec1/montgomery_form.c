/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* An element a stands for a / R, with R = 2^(32 FE_WORDS), since a product is divided by that. */
#include "ec_weierstrass.h"

void fe_enter(fe *a) {
    static const fe r_squared = {PRIME_R2};
    fe_mul(a, a, &r_squared);
}

/* The product with a plain 1 is at most p. */
void fe_reduce(fe *c, const fe *a) {
    fe plain = {{1}};
    fe_mul(c, &plain, a);
    CURVE(reduce_once)(c->word, field_prime);
}
