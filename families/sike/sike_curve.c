/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Formulas are written in s = X + Z [4] and d = X - Z [6], and their squares ss and dd. */
#include "sike_curve.h"

#include "pkm4_secrets.h"

void sike_curve_start(sike_curve *curve) {
    fp2_add(&curve->plus, &sike_one, &sike_one);
    curve->minus = curve->four_c = sike_one;
    curve->shape = SIKE_STARTING;
}

void sike_curve_from_plus(sike_curve *curve, const fp2 *plus) {
    curve->plus = *plus;
    fp2_sub(&curve->minus, &curve->plus, &sike_one);
    curve->four_c = sike_one;
    curve->shape = SIKE_NORMALISED;
}

void sike_curve_normalise(sike_curve *curve) {
    fp2_invert(&curve->four_c, &curve->four_c);
    fp2_mul(&curve->four_c, &curve->plus, &curve->four_c);
    sike_curve_from_plus(curve, &curve->four_c);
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

/* What doubling needs of a curve. A constant that the shape gives is left out. */
typedef struct {
    fp2_factor plus, four_c;
    sike_shape shape;
} doubler;

static void prepare_doubler(doubler *result, const sike_curve *curve) {
    result->shape = curve->shape;
    if (curve->shape != SIKE_STARTING) {
        fp2_prepare(&result->plus, &curve->plus);
    }
    if (curve->shape == SIKE_PROJECTIVE) {
        fp2_prepare(&result->four_c, &curve->four_c);
    }
}

/* From (s, d) to (4C ss dd, 4XZ e), with e = 4 (C X^2 + A XZ + C Z^2). */
static void finish_double(sike_point *point, const doubler *curve) {
    fp2 *s = &point->x, *d = &point->z, t, e;
    fp2_sqr(s, s);
    fp2_sqr(d, d);
    fp2_sub(&t, s, d); /* 4XZ [6] */
    if (curve->shape == SIKE_PROJECTIVE) {
        fp2_mul_by(d, d, &curve->four_c);
    }
    if (curve->shape == SIKE_STARTING) {
        fp2_add(&e, s, &t); /* [8] */
    } else {
        fp2_mul_by(&e, &t, &curve->plus);
        fp2_add(&e, &e, d);
    }
    fp2_mul(&point->x, s, d);
    fp2_mul(&point->z, &e, &t);
}

PKM4_OWN_FRAME void sike_double(sike_point *result, const sike_point *point, unsigned times,
                                const sike_curve *curve) {
    doubler prepared;
    prepare_doubler(&prepared, curve);
    for (; times > 0; times--, point = result) {
        fp2_add_sub(&result->x, &result->z, &point->x, &point->z);
        finish_double(result, &prepared);
    }
}

void sike_quadruple(sike_point *result, const sike_point *point, unsigned times,
                    const sike_curve *curve) {
    sike_double(result, point, 2 * times, curve);
}

/* (X (f - 2sd e)^2, Z (f + 2sd e)^2), with f = (A + 2C) ss^2 - (A - 2C) dd^2. */
static void triple(sike_point *result, const sike_point *point, const sike_curve *curve) {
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
        if (curve->shape == SIKE_STARTING) {
            fp2_add(&e, &ss, &t); /* [8] */
        } else {
            fp2_mul(&e, &curve->plus, &t);
            fp2_add(&e, &e, &dd);
        }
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

PKM4_OWN_FRAME void sike_triple(sike_point *result, const sike_point *point, unsigned times,
                                const sike_curve *curve) {
    for (; times > 0; times--, point = result) {
        triple(result, point, curve);
    }
}

void sike_point_swap(sike_point *p, sike_point *q, uint32_t bit) {
    fp2_swap(&p->x, &q->x, bit);
    fp2_swap(&p->z, &q->z, bit);
}

PKM4_OWN_FRAME void sike_ladder(sike_point ends[2], const fp2 *x, const uint8_t *scalar,
                                unsigned bits, const sike_curve *curve) {
    sike_point *low = &ends[0], *high = &ends[1];
    doubler prepared;
    fp2_factor *difference = &prepared.four_c; /* which is not in use */
    prepare_doubler(&prepared, curve);
    fp2_prepare(difference, x);
    low->x = high->z = sike_one;
    low->z = sike_zero;
    high->x = *x;
    uint32_t swapped = 0;
    while (bits--) {
        uint32_t bit = scalar[bits / 8] >> bits % 8 & 1;
        sike_point_swap(low, high, bit ^ swapped);
        swapped = bit;

        fp2 *s = &low->x, *d = &low->z, *u = &high->x, *v = &high->z;
        fp2_add_sub(s, d, s, d);
        fp2_add_sub(u, v, u, v);
        fp2_mul(u, u, d);
        fp2_mul(v, v, s);
        fp2_add_sub(u, v, u, v);
        fp2_sqr(u, u);
        fp2_sqr(v, v);
        fp2_mul_by(v, v, difference);
        finish_double(low, &prepared);
    }
    sike_point_swap(low, high, swapped);
}

/* The sum and the difference of two points have the roots of a t^2 - b t + c as their x. For x and
 * (X, Z) this replaces X by a = (xZ - X)^2 and Z by c = (xX - Z)^2, and gives
 * b = 2 (xX + Z)(xZ + X) + 4A xXZ [8]. */
static PKM4_OWN_FRAME void sum_or_difference(fp2 *b, sike_point *point, const fp2 *x,
                                             const sike_curve *curve) {
    fp2 xx, t;
    fp2_mul(&xx, x, &point->x);
    fp2_add(&t, &curve->plus, &curve->minus); /* A / 2 [8] */
    fp2_add(b, &point->z, &point->z);
    fp2_mul(b, b, &t);
    fp2_add(&t, &xx, &xx);
    fp2_mul(b, b, &t);
    fp2_mul(&t, x, &point->z);
    fp2_add_sub(&t, &point->x, &t, &point->x);
    fp2_add_sub(&xx, &point->z, &xx, &point->z);
    fp2_mul(&t, &t, &xx);
    fp2_add(b, b, &t);
    fp2_add(b, b, b);
    fp2_sqr(&point->x, &point->x);
    fp2_sqr(&point->z, &point->z);
}

/* c = first second - third fourth, which overwrites the third. Multiplying by one makes it [2]. */
static void determinant(fp2 *c, const fp2 *first, const fp2 *second, fp2 *third,
                        const fp2 *fourth) {
    fp2_mul(third, third, fourth);
    fp2_mul(c, first, second);
    fp2_sub(c, c, third);
    fp2_mul(c, c, &sike_one);
}

/* P + [k]Q is the sum of P and the first end, and also of P - Q and the second. The two differences
 * have another x each, so it is the one root that two quadratics share, whatever k is. */
static PKM4_OWN_FRAME void join_ends(sike_point ends[2], const sike_basis *basis,
                                     const sike_curve *curve) {
    fp2 b[2], x;
    sum_or_difference(&b[0], &ends[0], &basis->x[0], curve);
    sum_or_difference(&b[1], &ends[1], &basis->x[2], curve);
    determinant(&x, &ends[0].z, &ends[1].x, &ends[1].z, &ends[0].x);
    determinant(&ends[0].z, &b[0], &ends[1].x, &b[1], &ends[0].x);
    ends[0].x = x;
}

void sike_combination(sike_point result[2], const sike_basis *basis, const uint8_t *scalar,
                      unsigned bits, const sike_curve *curve) {
    sike_ladder(result, &basis->x[1], scalar, bits, curve);
    join_ends(result, basis, curve);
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
