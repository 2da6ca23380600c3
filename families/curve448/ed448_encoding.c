/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "ed448_encoding.h"

void ed448_point_encode(uint8_t bytes[ED448_POINT_BYTES], const ed448_point *p) {
    fe448 x, y;
    fe448_invert(&y, &p->z);
    fe448_mul(&x, &y, &p->x);
    fe448_mul(&y, &y, &p->y);
    fe448_reduce(&x);
    fe448_reduce(&y);
    fe448_encode(bytes, &y);
    bytes[FE448_BYTES] = (uint8_t)(x.word[0] << 7);
}

/* Whether u / v has a square root. u (u v)^((p - 3) / 4) is the RFC's candidate, as v is not 0. */
static bool root_of_ratio(fe448 *x, const fe448 *u, const fe448 *v) {
    fe448 t;
    fe448_mul(&t, u, v);
    fe448_inverse_root(x, &t);
    fe448_mul(x, x, u);

    fe448_sqr(&t, x);
    fe448_mul(&t, &t, v);
    fe448_sub(&t, &t, u);
    return fe448_is_zero(&t);
}

bool ed448_point_decode(ed448_point *p, const uint8_t bytes[ED448_POINT_BYTES]) {
    static const fe448 zero = {{0}}, one = {{1}};
    uint32_t x_is_odd = bytes[FE448_BYTES] >> 7;
    fe448_decode(&p->y, bytes);
    if (bytes[FE448_BYTES] & 0x7F || fe448_reduce(&p->y)) {
        return false; /* y is p or more */
    }

    fe448 u, v; /* x^2 = (1 - y^2) / (1 - d y^2) */
    fe448_sqr(&v, &p->y);
    fe448_sub(&u, &one, &v);
    fe448_scale_add(&v, &v, &one, ED448_MINUS_D);
    if (!root_of_ratio(&p->x, &u, &v) || (x_is_odd && fe448_is_zero(&p->x))) {
        return false;
    }
    fe448_reduce(&p->x);
    if ((p->x.word[0] & 1) != x_is_odd) {
        fe448_sub(&p->x, &zero, &p->x);
    }
    p->z = one;
    return true;
}
