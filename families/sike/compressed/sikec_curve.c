/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* All of this rests on one identity. With the gap (x1 - x2)^2 and the middle
 * (x1 x2 + 1)(x1 + x2) + 2A x1 x2,
 *
 *     x(P1 -+ P2) gap = middle +- 2 y1 y2. */
#include "sikec_curve.h"

#include "pkm4_secrets.h"

PKM4_OWN_FRAME void sikec_curve_of(sike_curve *curve, const fp2 *a) {
    fp quarter;
    fp_sqr(&quarter, &sikec_half);
    sikec_mul_real(&curve->minus, a, &quarter);
    fp_add(&curve->minus.re, &curve->minus.re, &sikec_half);
    sike_curve_from_plus(curve, &curve->minus);
}

/* A = 4 (A + 2C) / 4C - 2 */
PKM4_OWN_FRAME void sikec_coefficient_of(fp2 *a, const sike_curve *curve) {
    fp2_invert(a, &curve->four_c);
    fp2_mul(a, a, &curve->plus);
    fp2_add(a, a, a);
    fp_add(&a->re, &a->re, &sikec_minus_one);
    fp2_add(a, a, a); /* [10] */
    sikec_tighten(a, a);
}

PKM4_OWN_FRAME void sikec_f(fp2 *f, const fp2 *x, const fp2 *a) {
    fp2 t;
    fp2_add(&t, x, a);
    fp2_mul(&t, &t, x);
    fp2_add(&t, &t, &sike_one);
    fp2_mul(f, &t, x);
}

PKM4_OWN_FRAME void sikec_x_of(fp2 *x, const sike_point *point) {
    fp2 inverse;
    fp2_invert(&inverse, &point->z);
    fp2_mul(x, &point->x, &inverse);
}

/* Of x and X / Z, both times Z^2. The middle is [4]. */
static PKM4_OWN_FRAME void middle_and_gap(fp2 *middle, fp2 *gap, const fp2 *x,
                                          const sike_point *point, const fp2 *a) {
    fp2 xx, t;
    fp2_mul(&xx, x, &point->x);
    fp2_mul(&t, x, &point->z);
    fp2_add_sub(&t, gap, &t, &point->x);
    fp2_sqr(gap, gap);
    fp2_add(middle, &xx, &point->z);
    fp2_mul(middle, middle, &t);
    fp2_add(&t, a, a);
    fp2_mul(&t, &t, &xx);
    fp2_mul(&t, &t, &point->z);
    fp2_add(middle, middle, &t);
}

PKM4_OWN_FRAME void sikec_pair_to_points(sike_point points[3], const sikec_pair *pair,
                                         const fp2 *a) {
    for (unsigned k = 0; k < 2; k++) {
        points[k].x = pair->x[k];
        points[k].z = sike_one;
    }
    sike_point *difference = &points[2];
    middle_and_gap(&difference->x, &difference->z, &pair->x[0], &points[1], a);
    fp2_add(&difference->x, &difference->x, &pair->twice_yy);
    sikec_tighten(&difference->x, &difference->x);
}

PKM4_OWN_FRAME void sikec_second_point(sikec_affine *q, const sikec_affine *p,
                                       const sike_basis *basis, const fp2 *a) {
    sike_point ratio = {basis->x[1], sike_one};
    fp2 middle, gap;
    middle_and_gap(&middle, &gap, &p->x, &ratio, a);
    fp2_mul(&gap, &gap, &basis->x[2]);
    fp2_sub(&gap, &gap, &middle); /* 2 y1 y2 [6] */
    fp2_add(&middle, &p->y, &p->y);
    fp2_invert(&middle, &middle);
    fp2_mul(&q->y, &gap, &middle);
    q->x = basis->x[1];
}

static PKM4_OWN_FRAME void ladder(sike_point ends[2], const fp2 *x, const sikec_scalar *k,
                                  unsigned bits, const sike_curve *curve) {
    uint8_t scalar[sizeof *k];
    sikec_scalar_encode(scalar, sizeof scalar, k);
    sike_ladder(ends, x, scalar, bits, curve);
}

PKM4_OWN_FRAME void sikec_multiple(sike_point *result, const fp2 *x, const sikec_scalar *k,
                                   unsigned bits, const sike_curve *curve) {
    sike_point ends[2];
    ladder(ends, x, k, bits, curve);
    *result = ends[0];
}

/* With L = [k]Q, the ladder's other end gives 2 y(L) y(Q), and then
 * 2 y(P) y(L) = 2 y(P) y(Q) * 2 y(L) y(Q) / 2 f(x(Q)). */
PKM4_OWN_FRAME void sikec_combination(sike_point *result, const sikec_pair *pair, unsigned scaled,
                                      const sikec_scalar *k, unsigned bits, const fp2 *a) {
    const fp2 *q = &pair->x[scaled], *p = &pair->x[1 - scaled];
    sike_point ends[2];
    sike_curve curve;
    sikec_curve_of(&curve, a);
    ladder(ends, q, k, bits, &curve);

    fp2 middle, gap, *numerator = &ends[1].x, *denominator = &ends[1].z;
    middle_and_gap(&middle, &gap, q, &ends[0], a);
    fp2_mul(&middle, &middle, denominator);
    fp2_mul(&gap, &gap, numerator);
    fp2_sub(numerator, &gap, &middle); /* [6] */
    fp2_mul(numerator, numerator, &pair->twice_yy);
    sikec_f(&gap, q, a);
    fp2_add(&gap, &gap, &gap);
    fp2_mul(denominator, denominator, &gap); /* the ratio is -2 y(P) y(L) Z(L)^2 */

    middle_and_gap(&middle, &gap, p, &ends[0], a);
    fp2_mul(&middle, &middle, denominator);
    fp2_add(&middle, &middle, numerator);
    sikec_tighten(&result->x, &middle);
    fp2_mul(&result->z, &gap, denominator);
}
