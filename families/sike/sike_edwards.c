/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The formulas are those of Hisil, Wong, Carter and Dawson, and for tripling of Bernstein,
 * Chuengsatiansup and Lange. Each starts by making the projective coordinates that it needs, so no
 * product is made that the next one would not use. */
#include "sike_edwards.h"

/* Arithmetic in the field of the point p. */
#define FIELD_OPERATION static __attribute__((noinline)) void

FIELD_OPERATION mul(fp2 *c, const fp2 *a, const fp2 *b, const sike_edwards *p) {
    p->real ? fp_mul(&c->re, &a->re, &b->re) : fp2_mul(c, a, b);
}

FIELD_OPERATION sqr(fp2 *c, const fp2 *a, const sike_edwards *p) {
    p->real ? fp_sqr(&c->re, &a->re) : fp2_sqr(c, a);
}

FIELD_OPERATION add(fp2 *c, const fp2 *a, const fp2 *b, const sike_edwards *p) {
    p->real ? fp_add(&c->re, &a->re, &b->re) : fp2_add(c, a, b);
}

FIELD_OPERATION sub(fp2 *c, const fp2 *a, const fp2 *b, const sike_edwards *p) {
    p->real ? fp_sub(&c->re, &a->re, &b->re) : fp2_sub(c, a, b);
}

FIELD_OPERATION swap(fp2 *a, fp2 *b, uint32_t bit, const sike_edwards *p) {
    p->real ? fp_swap(&a->re, &b->re, bit) : fp2_swap(a, b, bit);
}

/* Puts X, Y and Z [2] in the places of e, h and f, which leaves g free. */
static void make_projective(sike_edwards *p) {
    mul(&p->e, &p->e, &p->f, p);
    mul(&p->h, &p->h, &p->g, p);
    mul(&p->f, &p->f, &p->g, p);
}

void sike_edwards_neutral(sike_edwards *p, bool real) {
    p->e = sike_zero;
    p->f = p->g = p->h = sike_one;
    p->real = real;
}

/* x' = 2XY / (Y^2 - X^2) and y' = (Y^2 + X^2) / (2Z^2 + X^2 - Y^2) */
void sike_edwards_double(sike_edwards *p) {
    fp2 xx, yy;
    make_projective(p);
    sqr(&xx, &p->e, p);
    sqr(&yy, &p->h, p);
    add(&p->e, &p->e, &p->h, p);
    sqr(&p->e, &p->e, p);
    add(&p->h, &yy, &xx, p);
    sub(&p->e, &p->e, &p->h, p); /* [6] */
    sub(&p->g, &yy, &xx, p);     /* [6] */
    sqr(&p->f, &p->f, p);
    add(&p->f, &p->f, &p->f, p);
    add(&p->f, &p->f, &xx, p);
    sub(&p->f, &p->f, &yy, p); /* [10] */
}

/* With a = Y^4 - X^4 and b = 2 (2Z^2 + X^2 - Y^2):
 * x' = X (a + b Y^2) / Z (a - b X^2) and y' = Y (a + b X^2) / Z (b Y^2 - a). */
void sike_edwards_triple(sike_edwards *p) {
    fp2 xx, yy, a, *b = &p->g;
    make_projective(p);
    sqr(&xx, &p->e, p);
    sqr(&yy, &p->h, p);
    add(&a, &yy, &xx, p);
    sub(b, &yy, &xx, p); /* [6] */
    mul(&a, &a, b, p);
    sqr(b, &p->f, p);
    add(b, b, b, p);
    add(b, b, &xx, p);
    sub(b, b, &yy, p); /* [10] */
    add(&xx, &xx, &xx, p);
    add(&yy, &yy, &yy, p);
    mul(&xx, &xx, b, p);
    mul(&yy, &yy, b, p);

    add(b, &a, &yy, p);
    mul(&p->e, &p->e, b, p);
    add(b, &a, &xx, p);
    mul(&p->h, &p->h, b, p);
    sub(b, &a, &xx, p); /* [6] */
    mul(&p->g, &p->f, b, p);
    sub(&yy, &yy, &a, p); /* [6] */
    mul(&p->f, &p->f, &yy, p);
}

/* With a = (Y - X)(y - x), b = (Y + X)(y + x) and c = xy XY / Z:
 * x' = (b - a) / (2Z - c) and y' = (b + a) / (2Z + c). Negating x exchanges y - x with y + x, and
 * the two denominators. */
void sike_edwards_add(sike_edwards *p, fp2 *x, fp2 *y, uint32_t negate) {
    fp2 c, *a = x, *b = &p->g, sum;
    mul(&c, x, y, p);
    mul(&c, &c, &p->e, p);
    mul(&c, &c, &p->h, p);
    make_projective(p);
    add(&sum, y, x, p);
    sub(y, y, x, p); /* [5] */
    swap(y, &sum, negate, p);
    sub(a, &p->h, &p->e, p); /* [6] */
    add(b, &p->h, &p->e, p);
    mul(a, a, y, p);
    mul(b, b, &sum, p);
    sub(&p->e, b, a, p); /* [6] */
    add(&p->h, b, a, p);
    add(&p->f, &p->f, &p->f, p);
    sub(&p->g, &p->f, &c, p); /* [8] */
    add(&p->f, &p->f, &c, p);
    swap(&p->f, &p->g, negate, p);
}

/* u = (1 + y) / (1 - y). Multiplying by one restores the bounds. */
static void from_y(sike_point *result, const fp2 *numerator, const fp2 *denominator) {
    fp2_add_sub(&result->x, &result->z, denominator, numerator); /* [12] */
    fp2_mul(&result->x, &result->x, &sike_one);
    fp2_mul(&result->z, &result->z, &sike_one);
}

void sike_edwards_to_montgomery(sike_point *result, const sike_edwards *p) {
    from_y(result, &p->h, &p->f);
}

/* y' = 2Z (yY + i xX) / (2Z^2 + i xX yY) */
void sike_edwards_sum_to_montgomery(sike_point *result, const sike_edwards *point, const fp *x,
                                    const fp *y) {
    sike_edwards p = *point;
    fp2 *numerator = &result->x, *denominator = &result->z;
    fp *xx = &p.e.re, *yy = &p.h.re, *z = &p.f.re, *twice_z = &p.g.re;
    make_projective(&p);
    fp_mul(xx, xx, x);
    fp_mul(yy, yy, y);
    fp_add(twice_z, z, z);
    fp_mul(&numerator->re, twice_z, yy);
    fp_mul(&numerator->im, twice_z, xx);
    fp_mul(&denominator->re, twice_z, z);
    fp_mul(&denominator->im, xx, yy);
    from_y(result, numerator, denominator);
}
