/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ec_weierstrass.h"

#include <string.h>

#include "ec_secret_key.h"

const uint8_t order_bytes[FE_BYTES] = ORDER_BYTES;
const uint32_t field_prime[FE_WORDS] = PRIME;

PKM4_OWN_FRAME void CURVE(read)(uint32_t *number, const uint8_t bytes[FE_BYTES]) {
    pkm4_decode(number, FE_WORDS, bytes, FE_BYTES, PKM4_HIGHEST_FIRST);
}

PKM4_OWN_FRAME void CURVE(write)(uint8_t bytes[FE_BYTES], const uint32_t *number) {
    pkm4_encode(bytes, FE_BYTES, number, PKM4_HIGHEST_FIRST);
}

PKM4_OWN_FRAME uint32_t CURVE(reduce_once)(uint32_t *number, const uint32_t *modulus) {
    uint32_t difference[FE_WORDS];
    uint32_t is_below = pkm4_subtract(difference, number, modulus, UINT32_MAX, FE_WORDS);
    pkm4_move_if(number, difference, is_below ^ 1, FE_WORDS);
    return is_below;
}

PKM4_OWN_FRAME uint32_t CURVE(is_zero)(const fe *a) {
    return fe_is_zero(a);
}

PKM4_OWN_FRAME int CURVE(decode)(fe *c, const uint8_t bytes[FE_BYTES]) {
    CURVE(read)(c->word, bytes);
    uint32_t is_below = CURVE(reduce_once)(c->word, field_prime);
    fe_enter(c);
    return (int)is_below;
}

static PKM4_OWN_FRAME void encode(uint8_t bytes[FE_BYTES], const fe *a) {
    fe reduced;
    fe_reduce(&reduced, a);
    CURVE(write)(bytes, reduced.word);
}

int CURVE(is_on_curve)(const affine_point *point, fe *right) {
    static const fe b = {CURVE_B};
    fe term;
    memcpy(&term, &b, sizeof term);
    fe_sqr(right, &point->x);
    fe_mul(right, right, &point->x);
    fe_combine(right, 1, right, 3, &point->x);
    fe_enter(&term);
    fe_add(right, right, &term);
    fe_sqr(&term, &point->y);
    fe_sub(&term, &term, right);
    return (int)CURVE(is_zero)(&term);
}

int CURVE(decode_peer)(affine_point *point, const uint8_t bytes[POINT_BYTES]) {
    fe right;
    return bytes[0] == SEC1_UNCOMPRESSED && CURVE(decode)(&point->x, bytes + 1) &&
           CURVE(decode)(&point->y, bytes + 1 + FE_BYTES) && CURVE(is_on_curve)(point, &right);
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

void CURVE(to_jacobian)(jacobian_point *out, const affine_point *point) {
    memcpy(out, point, sizeof *point);
    fe_set(&out->z, 1);
}

void CURVE(to_affine)(affine_point *out, const jacobian_point *point) {
    fe inverse;
    fe_invert(&inverse, &point->z);
    CURVE(scale)(out, &point->x, &point->y, &inverse);
}

void CURVE(add_or_double)(jacobian_point *sum, const affine_point *point) {
    jacobian_point twice = *sum;
    fe ratio;
    CURVE(double)(&twice);
    CURVE(add)(sum, point, &ratio);
    pkm4_move_if((uint32_t *)sum, (const uint32_t *)&twice, CURVE(is_zero)(&ratio), 3 * FE_LIMBS);
}

void CURVE(recode)(scalar_signs *signs, const uint8_t k[FE_BYTES], unsigned count) {
    scalar words;
    CURVE(read)(signs->word, order_bytes);
    CURVE(read)(words.word, k);
    comb_recode(signs->word, words.word, FE_WORDS, count);
}

void CURVE(select)(affine_point *point, const void *table, comb_digit digit) {
    CURVE(look_up)(point, table, digit.index);
    fe_combine(&point->y, digit.negate + 1, &point->y, digit.negate & 1, &point->y);
}
