/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The curve y^2 = x^3 - 3 x + b, whose order n is prime. Scalars are big-endian, from 1 to n - 1,
 * so no product is the point at infinity. */
#ifndef P521_GROUP_H
#define P521_GROUP_H

#include "p521_field.h"

extern const uint8_t p521_b[P521_BYTES], p521_order[P521_BYTES], p521_generator[P521_POINT_BYTES];

typedef struct {
    fe521 x, y;
} p521_affine;

/* The point (x / z^2, y / z^3). */
typedef struct {
    fe521 x, y, z;
} p521_jacobian;

/* Returns whether the bytes, which are public, encode a point of the curve. */
int p521_decode_peer(p521_affine *point, const uint8_t bytes[P521_POINT_BYTES]);
void p521_encode_point(uint8_t bytes[P521_POINT_BYTES], const p521_affine *point);

/* out = (x factor^2, y factor^3). x and y may be those of out. */
void p521_scale(p521_affine *out, const fe521 *x, const fe521 *y, const fe521 *factor);
void p521_to_affine(p521_affine *out, const p521_jacobian *point);

void p521_double(p521_jacobian *point);

/* sum += point, which must be neither the sum nor its negative. sum->z is multiplied by *ratio. */
void p521_add(p521_jacobian *sum, const p521_affine *point, fe521 *ratio);

/* The same, but the point may equal the sum. */
void p521_add_or_double(p521_jacobian *sum, const p521_affine *point);

/* product may be point. */
void p521_multiply(p521_affine *product, const uint8_t scalar[P521_BYTES],
                   const p521_affine *point);
void p521_multiply_base(p521_affine *product, const uint8_t scalar[P521_BYTES]);

#endif
