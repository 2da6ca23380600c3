/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"

#include "ec_secret_key.h"

/* Returns whether the bytes, which are public, are below p. */
static PKM4_OWN_FRAME int decode(fe *c, const uint8_t bytes[FE_BYTES]) {
    uint32_t p[] = PRIME;
    pkm4_decode(c->word, FE_WORDS, bytes, FE_BYTES, PKM4_HIGHEST_FIRST);
    uint32_t is_below = pkm4_subtract(p, c->word, p, UINT32_MAX, FE_WORDS);
    fe_enter(c);
    return (int)is_below;
}

static PKM4_OWN_FRAME void encode(uint8_t bytes[FE_BYTES], const fe *a) {
    fe reduced;
    fe_reduce(&reduced, a);
    pkm4_encode(bytes, FE_BYTES, reduced.word, PKM4_HIGHEST_FIRST);
}

int CURVE(decode_peer)(affine_point *point, const uint8_t bytes[POINT_BYTES]) {
    fe right, term = {CURVE_B};
    if (bytes[0] != SEC1_UNCOMPRESSED || !decode(&point->x, bytes + 1) ||
        !decode(&point->y, bytes + 1 + FE_BYTES)) {
        return 0;
    }
    fe_sqr(&right, &point->x);
    fe_mul(&right, &right, &point->x);
    fe_combine(&right, 1, &right, 3, &point->x);
    fe_enter(&term);
    fe_add(&right, &right, &term);
    fe_sqr(&term, &point->y);
    fe_sub(&term, &term, &right);
    return (int)fe_is_zero(&term);
}

void CURVE(encode_point)(uint8_t bytes[POINT_BYTES], const affine_point *point) {
    bytes[0] = SEC1_UNCOMPRESSED;
    encode(bytes + 1, &point->x);
    encode(bytes + 1 + FE_BYTES, &point->y);
}

void CURVE(scale)(affine_point *out, const fe *x, const fe *y, const fe *factor) {
    fe power;
    fe_sqr(&power, factor);
    fe_mul(&out->x, x, &power);
    fe_mul(&power, &power, factor);
    fe_mul(&out->y, y, &power);
}

void CURVE(to_affine)(affine_point *out, const jacobian_point *point) {
    fe inverse;
    fe_invert(&inverse, &point->z);
    CURVE(scale)(out, &point->x, &point->y, &inverse);
}

/* With m = (x - z^2) (x + z^2) and s = x y^2, the double is
 * x' = 9 m^2 - 8 s,  y' = m (12 s - 3 x') - 8 y^4,  z' = 2 y z. */
void CURVE(double)(jacobian_point *point) {
    fe *x = &point->x, *y = &point->y, *z = &point->z, m, s, t;
    fe_sqr(&t, z);
    fe_sub(&m, x, &t);
    fe_add(&t, x, &t);
    fe_mul(&m, &m, &t);

    fe_add(&t, y, y);
    fe_mul(z, z, &t);

    fe_sqr(y, y);
    fe_mul(&s, x, y);
    fe_sqr(x, &m);
    fe_combine(x, 9, x, 8, &s);

    fe_combine(&s, 12, &s, 3, x);
    fe_mul(&s, &s, &m);
    fe_sqr(y, y);
    fe_combine(y, 1, &s, 8, y);
}

/* With (x + h, y + r) the other point at the same z, and v = x h^2, the sum is
 * x' = r^2 - h^3 - 2 v,  y' = r (v - x') - y h^3,  z' = z h. */
void CURVE(add)(jacobian_point *sum, const affine_point *point, fe *ratio) {
    fe *x = &sum->x, *y = &sum->y, *z = &sum->z, *h = ratio, v, cube;
    affine_point other;
    fe *r = &other.y;
    CURVE(scale)(&other, &point->x, &point->y, z);
    fe_sub(h, &other.x, x);
    fe_sub(r, &other.y, y);
    fe_mul(z, z, h);

    fe_sqr(&v, h);
    fe_mul(&cube, &v, h);
    fe_mul(&v, &v, x);
    fe_sqr(x, r);
    fe_sub(x, x, &cube);
    fe_combine(x, 1, x, 2, &v);

    fe_sub(&v, &v, x);
    fe_mul(&v, &v, r);
    fe_mul(y, y, &cube);
    fe_sub(y, &v, y);
}

void CURVE(add_or_double)(jacobian_point *sum, const affine_point *point) {
    jacobian_point twice = *sum;
    fe ratio;
    CURVE(double)(&twice);
    CURVE(add)(sum, point, &ratio);
    pkm4_move_if((uint32_t *)sum, (const uint32_t *)&twice, fe_is_zero(&ratio), 3 * FE_LIMBS);
}

void CURVE(recode)(scalar_signs *signs, const uint8_t k[FE_BYTES], unsigned count) {
    scalar words;
    *signs = (scalar_signs){ORDER};
    pkm4_decode(words.word, FE_WORDS, k, FE_BYTES, PKM4_HIGHEST_FIRST);
    comb_recode(signs->word, words.word, FE_WORDS, count);
}

void CURVE(select)(affine_point *point, const void *table, comb_digit digit) {
    static const fe zero = {{0}};
    fe negated;
    CURVE(look_up)(point, table, digit.index);
    fe_sub(&negated, &zero, &point->y);
    pkm4_move_if(point->y.word, negated.word, digit.negate & 1, FE_LIMBS);
}
