/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* (X, Z) is the point that is pushed, and (X', Z') the kernel's generator. */
#include "sike_isogeny.h"

#include "pkm4_secrets.h"

/* Leaves X' + Z' [4] in s and X' - Z' [6] in d. */
static void prepare(sike_isogeny *isogeny, fp2 *s, fp2 *d, const sike_point *kernel) {
    fp2_add_sub(s, d, &kernel->x, &kernel->z);
    fp2_prepare(&isogeny->s, s);
    fp2_prepare(&isogeny->d, d);
}

/* u = 2 (X X' - Z Z') [4] and v = 2 (X Z' - Z X') [6], from u = X + Z and v = X - Z. */
static void cross(fp2 *u, fp2 *v, const sike_isogeny *isogeny) {
    fp2_mul_by(u, u, &isogeny->d);
    fp2_mul_by(v, v, &isogeny->s);
    fp2_add_sub(u, v, v, u);
}

/* ---- Degree 2 */

void sike_isogeny2(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel) {
    prepare(isogeny, &image->plus, &image->minus, kernel);
    fp2_sqr(&image->minus, &kernel->x);
    fp2_sqr(&image->four_c, &kernel->z);
    fp2_sub(&image->plus, &image->four_c, &image->minus);
    fp2_sub(&image->minus, &sike_zero, &image->minus);
    image->shape = SIKE_PROJECTIVE;
}

PKM4_OWN_FRAME void sike_push2(sike_point *points, unsigned count, const sike_isogeny *isogeny) {
    for (sike_point *point = points; count--; point++) {
        fp2 u, v;
        fp2_add_sub(&u, &v, &point->x, &point->z);
        cross(&u, &v, isogeny);
        fp2_mul(&point->x, &point->x, &u);
        fp2_mul(&point->z, &point->z, &v);
    }
}

/* ---- Degree 3 */

/* (Z' + 3X')^3 (Z' - X') = (2 (ss + xx) - dd)(ss - xx), with xx = (2X')^2. */
static void coefficient3(fp2 *result, const fp2 *ss, const fp2 *dd, const fp2 *xx) {
    fp2 t;
    fp2_add_sub(result, &t, ss, xx);
    fp2_add(result, result, result);
    fp2_sub(result, result, dd); /* [12] */
    fp2_mul(result, result, &t);
}

PKM4_OWN_FRAME void sike_isogeny3(sike_isogeny *isogeny, sike_curve *image,
                                  const sike_point *kernel) {
    fp2 ss, dd;
    prepare(isogeny, &ss, &dd, kernel);
    if (image) {
        fp2 *xx = &image->four_c;
        fp2_sqr(&ss, &ss);
        fp2_sqr(&dd, &dd);
        fp2_add(xx, &kernel->x, &kernel->x);
        fp2_sqr(xx, xx);
        coefficient3(&image->plus, &ss, &dd, xx);
        coefficient3(&image->minus, &dd, &ss, xx); /* the same with -X' for X' */
        fp2_sub(&image->four_c, &image->plus, &image->minus);
        image->shape = SIKE_PROJECTIVE;
    }
}

/* (X uu, Z vv), which overwrites u and v. */
static void times_squares(sike_point *point, fp2 *u, fp2 *v) {
    fp2_sqr(u, u);
    fp2_sqr(v, v);
    fp2_mul(&point->x, &point->x, u);
    fp2_mul(&point->z, &point->z, v);
}

PKM4_OWN_FRAME void sike_push3(sike_point *points, unsigned count, const sike_isogeny *isogeny) {
    for (sike_point *point = points; count--; point++) {
        fp2 u, v;
        fp2_add_sub(&u, &v, &point->x, &point->z);
        cross(&u, &v, isogeny);
        times_squares(point, &u, &v);
    }
}

PKM4_OWN_FRAME void sike_push3_by_ratio(sike_point *points, unsigned count,
                                        const fp2_factor *ratio) {
    for (sike_point *point = points; count--; point++) {
        fp2 u, v;
        fp2_add_sub(&u, &v, &point->x, &point->z);
        fp2_mul_by(&v, &v, ratio);
        fp2_add_sub(&u, &v, &v, &u); /* [6] */
        times_squares(point, &u, &v);
    }
}

/* The dual's kernel has x = -1 / 3k, and so s = Z' - 3X' and d = Z' + 3X'. */
void sike_dual3(fp2 *s, fp2 *d, const sike_point *kernel) {
    fp2_add(d, &kernel->x, &kernel->x);
    fp2_add_sub(d, s, &kernel->z, d);
    fp2_add(d, d, &kernel->x); /* [8] */
    fp2_sub(s, s, &kernel->x); /* [10] */
}

PKM4_OWN_FRAME void sike_push3_once(sike_point *point, const fp2 *s, const fp2 *d) {
    fp2 u, v;
    fp2_add_sub(&u, &v, &point->x, &point->z);
    fp2_mul(&u, &u, d);
    fp2_mul(&v, &v, s);
    fp2_add_sub(&u, &v, &v, &u);
    times_squares(point, &u, &v);
}

/* ---- Degree 4 */

PKM4_OWN_FRAME void sike_isogeny4(sike_isogeny_of_4 *isogeny, sike_curve *image,
                                  const sike_point *kernel) {
    fp2 xx, zz;
    prepare(&isogeny->kernel, &xx, &zz, kernel);
    fp2_add(&zz, &kernel->z, &kernel->z);
    fp2_sqr(&zz, &zz);
    fp2_prepare(&isogeny->four_zz, &zz);
    if (image) {
        fp2_add(&xx, &kernel->x, &kernel->x);
        fp2_sqr(&xx, &xx);
        fp2_sqr(&image->plus, &xx);
        fp2_sqr(&image->four_c, &zz);
        fp2_sub(&image->minus, &image->plus, &image->four_c);
        image->shape = SIKE_PROJECTIVE;
    }
}

/* (uu (uu + t), vv (vv - t)), with t = (2Z')^2 (X^2 - Z^2). */
PKM4_OWN_FRAME void sike_push4(sike_point *points, unsigned count,
                               const sike_isogeny_of_4 *isogeny) {
    for (sike_point *point = points; count--; point++) {
        fp2 *u = &point->x, *v = &point->z, t, sum;
        fp2_add_sub(u, v, u, v);
        fp2_mul(&t, u, v);
        fp2_mul_by(&t, &t, &isogeny->four_zz);
        cross(u, v, &isogeny->kernel);
        fp2_sqr(u, u);
        fp2_sqr(v, v);
        fp2_add(&sum, u, &t);
        fp2_sub(&t, v, &t); /* [6] */
        fp2_mul(u, u, &sum);
        fp2_mul(v, v, &t);
    }
}
