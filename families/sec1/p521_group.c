/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "p521_group.h"

#include "sec1_scalar.h"

int p521_decode_peer(p521_affine *point, const uint8_t bytes[P521_POINT_BYTES]) {
    fe521 right, term;
    if (bytes[0] != SEC1_UNCOMPRESSED || !fe521_decode(&point->x, bytes + 1) ||
        !fe521_decode(&point->y, bytes + 1 + P521_BYTES)) {
        return 0;
    }
    fe521_sqr(&right, &point->x);
    fe521_mul(&right, &right, &point->x);
    fe521_combine(&right, 1, &right, 3, &point->x);
    fe521_decode(&term, p521_b);
    fe521_add(&right, &right, &term);
    fe521_sqr(&term, &point->y);
    fe521_sub(&term, &term, &right);
    return (int)fe521_is_zero(&term);
}

void p521_encode_point(uint8_t bytes[P521_POINT_BYTES], const p521_affine *point) {
    bytes[0] = SEC1_UNCOMPRESSED;
    fe521_encode(bytes + 1, &point->x);
    fe521_encode(bytes + 1 + P521_BYTES, &point->y);
}

void p521_scale(p521_affine *out, const fe521 *x, const fe521 *y, const fe521 *factor) {
    fe521 power;
    fe521_sqr(&power, factor);
    fe521_mul(&out->x, x, &power);
    fe521_mul(&power, &power, factor);
    fe521_mul(&out->y, y, &power);
}

void p521_to_affine(p521_affine *out, const p521_jacobian *point) {
    fe521 inverse;
    fe521_invert(&inverse, &point->z);
    p521_scale(out, &point->x, &point->y, &inverse);
}

/* With m = (x - z^2) (x + z^2) and s = x y^2, the double is
 * x' = 9 m^2 - 8 s,  y' = m (12 s - 3 x') - 8 y^4,  z' = 2 y z. */
void p521_double(p521_jacobian *point) {
    fe521 *x = &point->x, *y = &point->y, *z = &point->z, m, s, t;
    fe521_sqr(&t, z);
    fe521_sub(&m, x, &t);
    fe521_add(&t, x, &t);
    fe521_mul(&m, &m, &t);

    fe521_add(&t, y, y);
    fe521_mul(z, z, &t);

    fe521_sqr(y, y);
    fe521_mul(&s, x, y);
    fe521_sqr(x, &m);
    fe521_combine(x, 9, x, 8, &s);

    fe521_combine(&s, 12, &s, 3, x);
    fe521_mul(&s, &s, &m);
    fe521_sqr(y, y);
    fe521_combine(y, 1, &s, 8, y);
}

/* With (x + h, y + r) the other point at the same z, and v = x h^2, the sum is
 * x' = r^2 - h^3 - 2 v,  y' = r (v - x') - y h^3,  z' = z h. */
void p521_add(p521_jacobian *sum, const p521_affine *point, fe521 *ratio) {
    fe521 *x = &sum->x, *y = &sum->y, *z = &sum->z, *h = ratio, v, cube;
    p521_affine other;
    fe521 *r = &other.y;
    p521_scale(&other, &point->x, &point->y, z);
    fe521_sub(h, &other.x, x);
    fe521_sub(r, &other.y, y);
    fe521_mul(z, z, h);

    fe521_sqr(&v, h);
    fe521_mul(&cube, &v, h);
    fe521_mul(&v, &v, x);
    fe521_sqr(x, r);
    fe521_sub(x, x, &cube);
    fe521_combine(x, 1, x, 2, &v);

    fe521_sub(&v, &v, x);
    fe521_mul(&v, &v, r);
    fe521_mul(y, y, &cube);
    fe521_sub(y, &v, y);
}

void p521_add_or_double(p521_jacobian *sum, const p521_affine *point) {
    p521_jacobian twice = *sum;
    fe521 ratio;
    p521_double(&twice);
    p521_add(sum, point, &ratio);
    uint32_t were_equal = fe521_is_zero(&ratio);
    fe521_move_if(&sum->x, &twice.x, were_equal);
    fe521_move_if(&sum->y, &twice.y, were_equal);
    fe521_move_if(&sum->z, &twice.z, were_equal);
}
