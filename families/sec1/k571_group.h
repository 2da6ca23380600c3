/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The curve y^2 + x y = x^3 + 1, which has 4 n points for a prime n. Scalars are big-endian, from 1
 * to n - 1, and points have order n, so no product is the point at infinity. */
#ifndef K571_GROUP_H
#define K571_GROUP_H

#include "k571_field.h"

extern const uint8_t k571_order[K571_BYTES], k571_generator[K571_POINT_BYTES];

typedef struct {
    fe571 x, y;
} k571_affine;

/* Returns whether the bytes, which are public, encode a point of the curve. */
int k571_decode_point(k571_affine *point, const uint8_t bytes[K571_POINT_BYTES]);
void k571_encode_point(uint8_t bytes[K571_POINT_BYTES], const k571_affine *point);

/* Gives four times the encoded point, which has order n. Returns 0 if there is no such point. */
int k571_decode_peer(k571_affine *point, const uint8_t bytes[K571_POINT_BYTES]);

/* product may be point. */
void k571_multiply(k571_affine *product, const uint8_t scalar[K571_BYTES],
                   const k571_affine *point);
void k571_multiply_base(k571_affine *product, const uint8_t scalar[K571_BYTES]);

#endif
