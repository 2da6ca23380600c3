/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The x of a multiple of any point P, by Hamburg's ladder of 2020, which needs no table. */
#include "ec_weierstrass.h"

#include "ec_ladder.h"

_Static_assert(ORDER_BITS == 32 * FE_WORDS, "a padded scalar's top bit is its words' carry");

/* The points j P and -(j + 1) P lie on a line with P. With one Z for all three, these are
 * Z^2 (x - x_P) of each, the slope times Z, and 2 y_P Z^3. */
struct ladder_state {
    fe first, second, slope, y;
};

/* The ladder starts at j = 1, so it takes the k + n or k + 2 n that has bit ORDER_BITS for its top.
 * It meets infinity only for k = 1, n - 2 and n - 1. As -k has the same x, an odd k is replaced by
 * that, which leaves n - 1. For that, y becomes zero, and the result is rightly the x of P. */
static void pad(scalar *k, const uint8_t bytes[FE_BYTES]) {
    static const scalar order = {ORDER};
    scalar negative;
    CURVE(read)(k->word, bytes);
    pkm4_subtract(negative.word, order.word, k->word, UINT32_MAX, FE_WORDS);
    pkm4_move_if(k->word, negative.word, k->word[0] & 1, FE_WORDS);
    uint32_t carry = pkm4_add_multiple(k->word, 1, order.word, FE_WORDS);
    pkm4_add_multiple(k->word, pkm4_opaque(carry ^ 1), order.word, FE_WORDS);
}

/* The tangent at P, with Z = 2 y_P. */
static void start(ladder_state *s, const affine_point *p) {
    fe_add(&s->y, &p->y, &p->y);
    fe_sqr(&s->y, &s->y);
    fe_mul(&s->first, &p->x, &s->y);
    fe_sqr(&s->y, &s->y);
    fe_set(&s->second, 1);
    fe_sqr(&s->slope, &p->x);
    fe_combine(&s->slope, 3, &s->slope, 3, &s->second);
    fe_sqr(&s->second, &s->slope);
    fe_combine(&s->second, 1, &s->second, 3, &s->first);
    fe_set(&s->first, 0);
}

/* Z could be had from x_P, but that may be 0. The cubic's next coefficient always gives it:
 * 9 Z^4 = (slope^2 - first - second)^2 - 3 (first second + slope y), and then 1 / Z = Z^3 / Z^4. */
static void finish(fe *x, ladder_state *s, uint32_t is_second, const affine_point *p) {
    fe t, u;
    fe_mul(&t, &s->first, &s->second);
    fe_mul(&u, &s->slope, &s->y);
    fe_add(&u, &u, &t);
    fe_sqr(&t, &s->slope);
    fe_sub(&t, &t, &s->first);
    fe_sub(&t, &t, &s->second);
    fe_sqr(&t, &t);
    fe_combine(&t, 2, &t, 6, &u);
    fe_mul(&t, &t, &p->y);
    fe_invert(&t, &t);
    fe_mul(&t, &t, &s->y);
    fe_combine(&t, 10, &t, 1, &t);
    fe_sqr(&t, &t);
    pkm4_move_if(s->first.word, s->second.word, is_second, FE_LIMBS);
    fe_mul(&t, &t, &s->first);
    fe_add(x, &t, &p->x);
}

void CURVE(multiply)(affine_point *product, const uint8_t k[FE_BYTES], const affine_point *point) {
    scalar padded;
    ladder_state state;
    pad(&padded, k);
    start(&state, point);
    CURVE(ladder)(&state, &padded);
    finish(&product->x, &state, padded.word[0] & 1, point);
}
