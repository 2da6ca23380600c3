/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* With s = X + Z and d = X - Z, the double of a multiple of Q3 has s = c (uu - ww) and
 * d = c (uu + ww + 2iuw) for some c in Fp2, and the next double has c^4 for c. Modulo Fp, c lies in
 * a group of order 2^eA 3^eB. So after eA / 2 doublings it can be left out, and doubling needs only
 * products in Fp. */
#include "sikec_ladder.h"

#include "pkm4_secrets.h"

/* Gives the double's d and its real s, and moves u and w on to it. */
static void double_real(fp2 *s, fp2 *d, fp *u, fp *w) {
    fp_add(&d->im, u, u);
    fp_mul(&d->im, &d->im, w);
    fp_sqr(u, u);
    fp_sqr(w, w);
    fp_add(&d->re, u, w);
    fp_sub(&s->re, u, w); /* [6] */
    fp_sqr(u, &s->re);
    fp_add(w, &d->im, &d->im);
    fp_mul(w, w, &d->re);
}

/* Adds the point that has this s and d. */
static void add(sike_point *point, const fp2 *s, const fp2 *d, bool s_is_real,
                const sike_point *difference) {
    fp2 *u = &point->x, *v = &point->z;
    fp2_add_sub(u, v, u, v);
    fp2_mul(u, u, d);
    s_is_real ? sikec_mul_real(v, v, &s->re) : fp2_mul(v, v, s);
    fp2_add_sub(u, v, u, v);
    fp2_sqr(u, u);
    fp2_sqr(v, v);
    fp2_mul(u, u, &difference->z);
    fp2_mul(v, v, &difference->x);
}

PKM4_OWN_FRAME void sikec_prescribed_ladder(sike_point points[3], const uint8_t *r) {
    sike_point *p = &points[0], *q = &points[1], *difference = &points[2];
    sike_curve curve;
    fp u = sikec_real_q3[0], w = sikec_real_q3[1];
    sike_curve_start(&curve);
    sike_basis_to_points(points, &sikec_basis3);
    uint32_t swapped = 0;
    for (unsigned k = 0; k < SIKEC_HASH_BITS + 2; k++) {
        fp2 s, d;
        bool real = k > SIKE_EA / 2;
        if (real) {
            double_real(&s, &d, &u, &w);
        } else {
            if (k) {
                sike_double(q, q, 1, &curve);
            }
            fp2_add_sub(&s, &d, &q->x, &q->z);
        }
        uint32_t bit = r[k / 8] >> k % 8 & 1;
        sike_point_swap(p, difference, bit ^ swapped);
        swapped = bit;
        add(difference, &s, &d, real, p);
    }
    sike_point_swap(p, difference, swapped);
}
