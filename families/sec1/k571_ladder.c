/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Montgomery's ladder in the coordinates of Lopez and Dahab. It keeps k P and (k + 1) P, and its
 * formulas also hold when one of them is at infinity. */
#include "k571_group.h"

enum { SCALAR_BITS = 570 };

/* A point's x-coordinate is x / z. At infinity, z is zero. */
typedef struct {
    fe571 x, z;
} projective;

static void swap_if(projective *a, projective *b, uint32_t bit) {
    fe571_swap_if(&a->x, &b->x, bit);
    fe571_swap_if(&a->z, &b->z, bit);
}

/* (a, b) = (2 a, a + b), where b - a has the x-coordinate `difference`. */
static void step(projective *a, projective *b, const fe571 *difference) {
    fe571 s, t;
    fe571_mul(&s, &a->x, &b->z);
    fe571_mul(&t, &b->x, &a->z);
    fe571_add(&b->z, &s, &t);
    fe571_sqr(&b->z, &b->z); /* (s + t)^2 */
    fe571_mul(&s, &s, &t);
    fe571_mul(&t, &b->z, difference);
    fe571_add(&b->x, &s, &t); /* s t + difference (s + t)^2 */

    fe571_add(&s, &a->x, &a->z);
    fe571_mul(&t, &a->x, &a->z);
    fe571_sqr(&a->z, &t); /* (x z)^2 */
    fe571_sqr(&s, &s);
    fe571_sqr(&a->x, &s); /* (x + z)^4 */
}

/* From P = (x, y) and the x-coordinates u of k P and v of (k + 1) P, the y-coordinate of k P is
 * (u + x) ((u + x) (v + x) + x^2 + y) / x + y. If (k + 1) P is at infinity, k P is (x, x + y). */
static void recover(k571_affine *product, const projective *a, const projective *b,
                    k571_affine point) {
    fe571 *u = &product->x, *y = &product->y, v, t;
    fe571_invert(u, &a->z);
    fe571_mul(u, u, &a->x);
    fe571_invert(&v, &b->z);
    fe571_mul(&v, &v, &b->x);

    fe571_add(&t, u, &point.x);
    fe571_add(&v, &v, &point.x);
    fe571_mul(&v, &v, &t);
    fe571_sqr(y, &point.x);
    fe571_add(y, y, &v);
    fe571_add(y, y, &point.y);
    fe571_mul(y, y, &t);
    fe571_invert(&t, &point.x);
    fe571_mul(y, y, &t);
    fe571_add(y, y, &point.y);

    fe571_add(&t, &point.x, &point.y);
    fe571_swap_if(y, &t, fe571_is_zero(&b->z));
}

void k571_multiply(k571_affine *product, const uint8_t scalar[K571_BYTES],
                   const k571_affine *point) {
    projective a = {fe571_one, fe571_zero}, b = {point->x, fe571_one};
    for (unsigned k = SCALAR_BITS; k--;) {
        uint32_t bit = scalar[K571_BYTES - 1 - k / 8] >> k % 8 & 1;
        swap_if(&a, &b, bit);
        step(&a, &b, &point->x);
        swap_if(&a, &b, bit);
    }
    recover(product, &a, &b, *point);
}

void k571_multiply_base(k571_affine *product, const uint8_t scalar[K571_BYTES]) {
    k571_decode_point(product, k571_generator);
    k571_multiply(product, scalar, product);
}
