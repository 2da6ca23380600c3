/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* (X, Z) is the point that is pushed, and (X', Z') the kernel's generator. */
#include "sike_isogeny.h"

/* u = 2 (X X' - Z Z') [4] and v = 2 (X Z' - Z X') [6], from s = X + Z and d = X - Z. */
static void cross(fp2 *u, fp2 *v, const fp2 *s, const fp2 *d, const sike_isogeny *isogeny) {
    fp2_mul(u, s, &isogeny->d);
    fp2_mul(v, d, &isogeny->s);
    fp2_add_sub(u, v, v, u);
}

void sike_isogeny2(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel) {
    fp2_add_sub(&isogeny->s, &isogeny->d, &kernel->x, &kernel->z);
    fp2_sqr(&image->minus, &kernel->x);
    fp2_sqr(&image->four_c, &kernel->z);
    fp2_sub(&image->plus, &image->four_c, &image->minus);
    fp2_sub(&image->minus, &sike_zero, &image->minus);
    image->shape = SIKE_PROJECTIVE;
}

void sike_push2(sike_point *point, const sike_isogeny *isogeny) {
    fp2 u, v;
    fp2_add_sub(&u, &v, &point->x, &point->z);
    cross(&u, &v, &u, &v, isogeny);
    fp2_mul(&point->x, &point->x, &u);
    fp2_mul(&point->z, &point->z, &v);
}

/* (Z' + 3X')^3 (Z' - X') = (2 (ss + xx) - dd)(ss - xx), with xx = (2X')^2. */
static void coefficient3(fp2 *result, const fp2 *ss, const fp2 *dd, const fp2 *xx) {
    fp2 t;
    fp2_add_sub(result, &t, ss, xx);
    fp2_add(result, result, result);
    fp2_sub(result, result, dd); /* [12] */
    fp2_mul(result, result, &t);
}

void sike_isogeny3(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel) {
    fp2 ss, dd, xx;
    fp2_add_sub(&isogeny->s, &isogeny->d, &kernel->x, &kernel->z);
    fp2_sqr(&ss, &isogeny->s);
    fp2_sqr(&dd, &isogeny->d);
    fp2_add(&xx, &kernel->x, &kernel->x);
    fp2_sqr(&xx, &xx);
    coefficient3(&image->plus, &ss, &dd, &xx);
    coefficient3(&image->minus, &dd, &ss, &xx); /* the same with -X' for X' */
    fp2_sub(&image->four_c, &image->plus, &image->minus);
    image->shape = SIKE_PROJECTIVE;
}

void sike_push3(sike_point *point, const sike_isogeny *isogeny) {
    fp2 u, v;
    fp2_add_sub(&u, &v, &point->x, &point->z);
    cross(&u, &v, &u, &v, isogeny);
    fp2_sqr(&u, &u);
    fp2_sqr(&v, &v);
    fp2_mul(&point->x, &point->x, &u);
    fp2_mul(&point->z, &point->z, &v);
}

void sike_isogeny4(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel) {
    fp2_add_sub(&isogeny->s, &isogeny->d, &kernel->x, &kernel->z);
    fp2_add(&image->plus, &kernel->x, &kernel->x);
    fp2_add(&image->four_c, &kernel->z, &kernel->z);
    fp2_sqr(&image->plus, &image->plus);
    fp2_sqr(&isogeny->four_zz, &image->four_c);
    fp2_sqr(&image->plus, &image->plus);
    fp2_sqr(&image->four_c, &isogeny->four_zz);
    fp2_sub(&image->minus, &image->plus, &image->four_c);
    image->shape = SIKE_PROJECTIVE;
}

/* (uu (uu + t), vv (vv - t)), with t = (2Z')^2 (X^2 - Z^2). */
void sike_push4(sike_point *point, const sike_isogeny *isogeny) {
    fp2 u, v, t;
    fp2_add_sub(&u, &v, &point->x, &point->z);
    fp2_mul(&t, &u, &v);
    fp2_mul(&t, &t, &isogeny->four_zz);
    cross(&u, &v, &u, &v, isogeny);
    fp2_sqr(&u, &u);
    fp2_sqr(&v, &v);
    fp2_add(&point->x, &u, &t);
    fp2_sub(&point->z, &v, &t);
    fp2_mul(&point->x, &point->x, &u);
    fp2_mul(&point->z, &point->z, &v);
}
