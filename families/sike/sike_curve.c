/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Formulas are written in s = X + Z [4] and d = X - Z [6], and their squares ss and dd. */
#include "sike_curve.h"

#include "pkm4_secrets.h"

void sike_curve_start(sike_curve *curve) {
    fp2_add(&curve->plus, &sike_one, &sike_one);
    curve->minus = curve->four_c = sike_one;
    curve->shape = SIKE_STARTING;
}

void sike_curve_normalise(sike_curve *curve) {
    fp2_invert(&curve->four_c, &curve->four_c);
    fp2_mul(&curve->plus, &curve->plus, &curve->four_c);
    fp2_sub(&curve->minus, &curve->plus, &sike_one);
    curve->four_c = sike_one;
    curve->shape = SIKE_NORMALISED;
}

void sike_curve_from_ratio(sike_curve *curve, const fp2 *a, const fp2 *c) {
    fp2 twice;
    fp2_add(&twice, c, c);
    fp2_add(&curve->plus, a, &twice);        /* [12] */
    fp2_add(&curve->four_c, &twice, &twice); /* [8] */
    sike_curve_normalise(curve);
}

/* A = (uv + uw + vw - 1)^2 / (4uvw) - u - v - w */
PKM4_OWN_FRAME void sike_curve_from_basis(sike_curve *curve, const sike_basis *basis) {
    const fp2 *u = &basis->x[0], *v = &basis->x[1], *w = &basis->x[2];
    fp2 a, c, sum, t;
    fp2_add(&sum, u, v);
    fp2_mul(&a, &sum, w);
    fp2_mul(&c, u, v);
    fp2_add(&a, &a, &c);
    fp2_sub(&a, &a, &sike_one); /* [8] */
    fp2_sqr(&a, &a);
    fp2_add(&c, &c, &c);
    fp2_add(&t, w, w);
    fp2_mul(&c, &c, &t);
    fp2_add(&sum, &sum, w); /* [6] */
    fp2_mul(&t, &sum, &c);
    fp2_sub(&a, &a, &t); /* [6] */
    sike_curve_from_ratio(curve, &a, &c);
}

/* With c = (4C)^2 and m = 16 (A + 2C)(A - 2C): j = 256 (m + c)^3 / (m c^2). */
PKM4_OWN_FRAME void sike_j_invariant(fp2 *j, const sike_curve *curve) {
    fp2 c, m, t;
    fp2_sqr(&c, &curve->four_c);
    fp2_from_word(&t, 16);
    fp2_mul(&m, &curve->plus, &curve->minus);
    fp2_mul(&m, &m, &t);
    fp2_sqr(j, &t);
    fp2_add(&t, &m, &c);
    fp2_mul(j, j, &t);
    fp2_sqr(&t, &t);
    fp2_mul(j, j, &t);
    fp2_sqr(&c, &c);
    fp2_mul(&m, &m, &c);
    fp2_invert(&m, &m);
    fp2_mul(j, j, &m);
}

/* e = 4 (C X^2 + A XZ + C Z^2) [8], from ss, 4C dd and t = ss - dd = 4XZ. */
static void quadratic(fp2 *e, const fp2 *ss, const fp2 *scaled_dd, const fp2 *t,
                      const sike_curve *curve) {
    if (curve->shape == SIKE_STARTING) {
        fp2_add(e, ss, t);
    } else {
        fp2_mul(e, &curve->plus, t);
        fp2_add(e, e, scaled_dd);
    }
}

/* (4C ss dd, 4XZ e). Overwrites s and d. */
static void double_from(sike_point *result, fp2 *s, fp2 *d, const sike_curve *curve) {
    fp2 t;
    fp2_sqr(s, s);
    fp2_sqr(d, d);
    fp2_sub(&t, s, d); /* [6] */
    if (curve->shape == SIKE_PROJECTIVE) {
        fp2_mul(d, d, &curve->four_c);
    }
    fp2_mul(&result->x, s, d);
    quadratic(&result->z, s, d, &t, curve);
    fp2_mul(&result->z, &result->z, &t);
}

void sike_double(sike_point *result, const sike_point *point, const sike_curve *curve) {
    fp2 s, d;
    fp2_add_sub(&s, &d, &point->x, &point->z);
    double_from(result, &s, &d, curve);
}

/* (X (f - 2sd e)^2, Z (f + 2sd e)^2), with f = (A + 2C) ss^2 - (A - 2C) dd^2. */
void sike_triple(sike_point *result, const sike_point *point, const sike_curve *curve) {
    fp2 ss, dd, sum, e, f, t;
    fp2_add_sub(&ss, &dd, &point->x, &point->z);
    fp2_sqr(&ss, &ss);
    fp2_sqr(&dd, &dd);
    if (curve->shape == SIKE_PROJECTIVE) {
        fp2_add(&sum, &ss, &dd);
        fp2_mul(&f, &curve->plus, &ss);
        fp2_mul(&t, &curve->minus, &dd);
        fp2_sub(&e, &f, &t); /* [6] */
        fp2_mul(&f, &f, &ss);
        fp2_mul(&t, &t, &dd);
    } else { /* f = e (ss + dd) - 4C ss dd */
        fp2_add_sub(&sum, &t, &ss, &dd);
        quadratic(&e, &ss, &dd, &t, curve);
        fp2_mul(&f, &e, &sum);
        fp2_mul(&t, &ss, &dd);
    }
    fp2_sub(&f, &f, &t); /* [6] */
    fp2_add(&t, &point->x, &point->x);
    fp2_sqr(&t, &t);
    fp2_sub(&t, &t, &sum); /* 2sd = (2X)^2 - ss - dd [6] */
    fp2_mul(&e, &e, &t);
    fp2_add_sub(&t, &f, &f, &e); /* [8] and [10] */
    fp2_sqr(&f, &f);
    fp2_sqr(&t, &t);
    fp2_mul(&result->x, &point->x, &f);
    fp2_mul(&result->z, &point->z, &t);
}

/* P + Q, from Q's s and d. */
static void add_from(sike_point *result, const sike_point *p, const fp2 *s, const fp2 *d,
                     const sike_point *difference) {
    fp2 u, v;
    fp2_add_sub(&u, &v, &p->x, &p->z);
    fp2_mul(&u, &u, d);
    fp2_mul(&v, &v, s);
    fp2_add_sub(&u, &v, &u, &v);
    fp2_sqr(&u, &u);
    fp2_sqr(&v, &v);
    if (result == difference) {
        fp2_mul(&v, &v, &difference->x);
        fp2_mul(&result->x, &u, &difference->z);
        result->z = v;
    } else {
        fp2_mul(&result->x, &u, &difference->z);
        fp2_mul(&result->z, &v, &difference->x);
    }
}

void sike_add(sike_point *result, const sike_point *p, const sike_point *q,
              const sike_point *difference) {
    fp2 s, d;
    fp2_add_sub(&s, &d, &q->x, &q->z);
    add_from(result, p, &s, &d, difference);
}

void sike_point_swap(sike_point *p, sike_point *q, uint32_t bit) {
    fp2_swap(&p->x, &q->x, bit);
    fp2_swap(&p->z, &q->z, bit);
}

/* Q is doubled for each bit. A set bit adds it to P, and a clear one takes it from P - Q. */
PKM4_OWN_FRAME void sike_ladder(sike_point *result, const sike_basis *basis, const uint8_t *scalar,
                                unsigned bits, const sike_curve *curve) {
    sike_point points[3], *p = &points[0], *q = &points[1], *difference = &points[2];
    sike_basis_to_points(points, basis);
    uint32_t swapped = 0;
    for (unsigned k = 0; k < bits; k++) {
        uint32_t bit = scalar[k / 8] >> k % 8 & 1;
        sike_point_swap(p, difference, bit ^ swapped);
        swapped = bit;
        fp2 s, d;
        fp2_add_sub(&s, &d, &q->x, &q->z);
        add_from(difference, difference, &s, &d, p);
        double_from(q, &s, &d, curve);
    }
    sike_point_swap(p, difference, swapped);
    *result = *p;
}

void sike_basis_to_points(sike_point points[3], const sike_basis *basis) {
    for (unsigned k = 0; k < 3; k++) {
        points[k].x = basis->x[k];
        points[k].z = sike_one;
    }
}

void sike_basis_from_points(sike_basis *basis, const sike_point points[3]) {
    fp2 inverse;
    fp2_mul(&basis->x[2], &points[0].z, &points[1].z);
    fp2_mul(&inverse, &basis->x[2], &points[2].z);
    fp2_invert(&inverse, &inverse);
    fp2_mul(&basis->x[2], &basis->x[2], &inverse);
    fp2_mul(&inverse, &inverse, &points[2].z);
    fp2_mul(&basis->x[0], &inverse, &points[1].z);
    fp2_mul(&basis->x[1], &inverse, &points[0].z);
    for (unsigned k = 0; k < 3; k++) {
        fp2_mul(&basis->x[k], &basis->x[k], &points[k].x);
    }
}
