/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The curve y^2 = x^3 - 3 x + CURVE_B, whose order n is prime. Scalars are big-endian, from 1 to
 * n - 1, so no product is the point at infinity.
 *
 * A multiplication adds signed digits, as ec_comb.h has them. An addition fails if its two points
 * are equal or opposite, which takes some of the scalar's terms to sum to a multiple of n. The
 * generator checks that only the last addition can meet that, if it has the term 2^0. There the
 * points cannot be opposite, as the scalar is no multiple of n. */
#ifndef EC_WEIERSTRASS_H
#define EC_WEIERSTRASS_H

#include "ec_field.h"

#include "ec_comb.h"

enum { POINT_BYTES = 1 + 2 * FE_BYTES };

/* The field has this: c = f a - g b, for f and g up to 255, which may be secret. They travel in one
 * word, so that registers hold all four arguments. */
void FIELD(combine_packed)(fe *c, const fe *a, const fe *b, uint32_t factors);
#define fe_combine(c, f, a, g, b) FIELD(combine_packed)(c, a, b, (f) | (g) << 8)

typedef struct {
    fe x, y;
} affine_point;

/* The point (x / z^2, y / z^3). */
typedef struct {
    fe x, y, z;
} jacobian_point;

#define order_bytes CURVE(order_bytes)
extern const uint8_t order_bytes[FE_BYTES];

#define field_prime CURVE(prime)
extern const uint32_t field_prime[FE_WORDS];

/* Plain numbers of FE_WORDS, with big-endian bytes. These are functions so that a folder has one
 * copy of each. */
void CURVE(read)(uint32_t *number, const uint8_t bytes[FE_BYTES]);
void CURVE(write)(uint8_t bytes[FE_BYTES], const uint32_t *number);

/* Subtracts the modulus if the number reaches it. Returns 1 if it did not, and else 0. */
uint32_t CURVE(reduce_once)(uint32_t *number, const uint32_t *modulus);

/* 1 if the element is 0 mod p, and else 0. */
uint32_t CURVE(is_zero)(const fe *a);

/* Returns whether the bytes, which are public, are below p. */
int CURVE(decode)(fe *c, const uint8_t bytes[FE_BYTES]);

/* Also gives the right side of the curve's equation. */
int CURVE(is_on_curve)(const affine_point *point, fe *right);

/* Returns whether the bytes, which are public, encode a point of the curve. */
int CURVE(decode_peer)(affine_point *point, const uint8_t bytes[POINT_BYTES]);
void CURVE(encode_point)(uint8_t bytes[POINT_BYTES], const affine_point *point);

/* out = (x factor^2, y factor^3). x and y may be those of out. */
void CURVE(scale)(affine_point *out, const fe *x, const fe *y, const fe *factor);
void CURVE(to_jacobian)(jacobian_point *out, const affine_point *point);
void CURVE(to_affine)(affine_point *out, const jacobian_point *point);

void CURVE(double)(jacobian_point *point);
void double_public(jacobian_point *point);

/* sum += point, which must be neither the sum nor its negative. sum->z is multiplied by *ratio. */
void CURVE(add)(jacobian_point *sum, const affine_point *point, fe *ratio);

/* The same, but the point may equal the sum. */
void CURVE(add_or_double)(jacobian_point *sum, const affine_point *point);

typedef struct {
    uint32_t word[FE_WORDS + 1];
} scalar_signs;

void CURVE(recode)(scalar_signs *signs, const uint8_t k[FE_BYTES], unsigned count);

/* The digit's multiple, from a table of points. */
void CURVE(select)(affine_point *point, const void *table, comb_digit digit);

/* Reads every entry, whatever the index. Each processor has its own code for it. */
void CURVE(look_up)(affine_point *point, const void *table, uint32_t index);

static inline void CURVE(generator)(affine_point *point) {
    *point = (affine_point){{BASE_X}, {BASE_Y}};
    fe_enter(&point->x);
    fe_enter(&point->y);
}

#ifndef MOST_MULTIPLES
#define MOST_MULTIPLES 16
#endif

/* P, 3 P, 5 P and so on, for a count from 2 to MOST_MULTIPLES. */
void CURVE(odd_multiples)(affine_point *table, unsigned count, const affine_point *point);

/* product may be point. A folder that has combs need give only its x. */
void CURVE(multiply)(affine_point *product, const uint8_t k[FE_BYTES], const affine_point *point);
void CURVE(multiply_base)(affine_point *product, const uint8_t k[FE_BYTES]);

#endif
