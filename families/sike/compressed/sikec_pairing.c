/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Factors in Fp vanish in the final power, so the conjugate serves as the inverse. */
#include "sikec_pairing.h"

#include "pkm4_secrets.h"

/* To the power (1 - p) prime^exponent. */
static void final_power(fp2 values[2], unsigned prime, unsigned exponent) {
    sikec_to_units(&values[0], &values[1]);
    sikec_unit_power(&values[0], prime, exponent);
    sikec_unit_power(&values[1], prime, exponent);
}

/* ---- Order 2^eA */

static void conjugate(fp2 *a) {
    sikec_fp_negate_if(&a->im, 1);
}

static void divide(fp2 *f, const fp2 *divisor) {
    fp2 inverse = *divisor;
    conjugate(&inverse);
    fp2_mul(f, f, &inverse);
}

/* The function that takes the place of a first doubling, and leaves a Miller loop at h(base). Its
 * divisor is 2 (base) - 2 (O), less the pull-back of (h(base)) - (O). */
static void cross_over(fp2 *f, const sikec_base *base, const sikec_affine *point) {
    fp2 line;
    fp2_sub(f, &point->x, &base->x); /* [6] */
    fp2_mul(f, f, &point->x);
    fp2_mul(&line, &base->y_over_x, &point->x);
    fp2_add(&line, &line, &point->y);
    divide(f, &line);
}

/* h(x, y) = ((x + 1 / x + 2) / 4, (y / x)(x - 1 / x) / 8). Also gives y / x. */
static void apply_h(sikec_affine *image, fp2 *y_over_x, const sikec_affine *point) {
    fp2 inverse;
    fp fraction;
    fp2_invert(&inverse, &point->x);
    fp2_mul(y_over_x, &point->y, &inverse);
    fp2_add_sub(&image->x, &image->y, &point->x, &inverse);
    fp2_add(&image->x, &image->x, &sike_one);
    fp2_add(&image->x, &image->x, &sike_one); /* [6] */
    fp_sqr(&fraction, &sikec_half);
    sikec_mul_real(&image->x, &image->x, &fraction);
    fp_mul(&fraction, &fraction, &sikec_half);
    sikec_mul_real(&image->y, &image->y, &fraction);
    fp2_mul(&image->y, &image->y, y_over_x);
}

/* What the lines are evaluated at: (x, y[1]) for R, and (-x, y[0]) for P2. */
typedef struct {
    fp2 x, y[2];
} twin;

/* Two doublings from a point multiply f^4 by the square of its tangent, over the mirror image of
 * its double's tangent: no vertical line remains. So every other line is a mirror image, and is
 * evaluated at the conjugate point. The last is one of those. */
static void follow_lines(fp2 f[2], const twin at[2]) {
    for (unsigned step = 0; step < SIKE_EA - 2; step++) {
        const fp *line = sikec_miller2.lines[step];
        const twin *here = &at[(SIKE_EA - step) % 2];
        fp2 values[2];
        fp_mul(&values[1].re, &line[0], &here->x.re);
        fp_mul(&values[1].im, &line[0], &here->x.im);
        fp2_sub(&values[0], &here->y[0], &values[1]);
        fp2_add(&values[1], &here->y[1], &values[1]);
        for (unsigned k = 0; k < 2; k++) {
            fp_add(&values[k].re, &values[k].re, &line[1]); /* [7] */
            fp2_sqr(&f[k], &f[k]);
            fp2_mul(&f[k], &f[k], &values[k]);
        }
    }
}

PKM4_OWN_FRAME void sikec_pairings2(fp2 f[2], const sikec_affine *point) {
    const sikec_doublings *miller = &sikec_miller2;
    sikec_affine image;
    fp2 y_over_x, t;
    apply_h(&image, &y_over_x, point);
    for (unsigned k = 0; k < 2; k++) {
        cross_over(&f[k], &miller->bases[k], point);
    }
    fp2_mul(&t, &miller->tangent[0], &image.x);
    fp2_add(&t, &t, &miller->tangent[1]);
    fp2_add(&t, &t, &image.y); /* [5] */
    fp2_sqr(&f[0], &f[0]);
    fp2_mul(&f[0], &f[0], &t);

    /* Before a mirror image, and only then, the last vertical line is still to be divided out. */
    t = image.x;
    if (SIKE_EA % 2) {
        fp_sub(&t.re, &t.re, &miller->first_x);
        fp2_mul(&f[1], &f[1], &t);
    } else {
        fp_add(&t.re, &t.re, &miller->first_x);
        divide(&f[0], &t);
    }

    twin at[2];
    at[0].x = image.x;
    at[0].y[1] = image.y;
    fp2_mul(&at[0].y[0], &image.y, &sikec_minus_i);
    at[1] = at[0];
    conjugate(&at[1].x);
    conjugate(&at[1].y[0]);
    conjugate(&at[1].y[1]);
    follow_lines(f, at);

    /* P2 has come to the kernel of h's dual, whose pull-back is the divisor of y / x, and its last
     * line lacks a factor i. R has come to another point of order 2. */
    fp2_mul(&f[0], &f[0], &y_over_x);
    fp2_mul(&f[0], &f[0], &sikec_minus_i);
    fp_sub(&image.x.re, &image.x.re, &miller->last_x);
    fp2_sqr(&f[1], &f[1]);
    fp2_mul(&f[1], &f[1], &image.x);
    final_power(f, 3, SIKE_EB);
}

/* ---- Order 3^eB. The map (x, y) -> (-x, i y) takes P to Q, and conjugation negates Q. */

/* The point (x, i y). Vertical lines are real there, and the others cheap. x is [8] and y [6]. */
typedef struct {
    fp x, y;
} imaginary_point;

/* A point plus its conjugate is [2u]P, which the map takes to [2u]Q. The chord's slope is real. */
static void trace(imaginary_point *result, const fp *x_re, const fp *y_re, const fp *slope) {
    fp t;
    fp_sqr(&t, slope);
    fp_add(&result->x, x_re, x_re);
    fp_sub(&result->x, &result->x, &t);
    fp_add(&t, &result->x, x_re); /* [10] */
    fp_mul(&t, &t, slope);
    fp_sub(&result->y, &t, y_re);
}

/* [2u]Q and [2v]Q. The second comes from (-x, -i y) = [v]P - [u]Q. */
static void split(imaginary_point parts[2], const sikec_affine *point) {
    fp inverse, slope, minus_x;
    fp_invert(&inverse, &point->x.im);
    fp_mul(&slope, &point->y.im, &inverse);
    trace(&parts[0], &point->x.re, &point->y.re, &slope);
    fp_mul(&slope, &point->y.re, &inverse);
    fp_mul(&minus_x, &point->x.re, &sikec_minus_one);
    trace(&parts[1], &minus_x, &point->y.im, &slope);
}

/* The last line, which alone is the Miller function of order 3. [6] */
static void flex_tangent(fp2 *line, const imaginary_point *at) {
    fp_mul(&line->re, &sikec_miller3.last[0], &at->x);
    fp_add(&line->re, &line->re, &sikec_miller3.last[1]);
    line->im = at->y;
}

static void miller3(fp2 *f, const imaginary_point *at) {
    *f = sike_one;
    fp2 line;
    for (unsigned step = 0; step < SIKE_EB - 1; step++) {
        const fp *parabola = sikec_miller3.parabolas[step];
        fp_add(&line.re, &at->x, &parabola[0]); /* [9] */
        fp_mul(&line.re, &line.re, &at->x);
        fp_add(&line.re, &line.re, &parabola[1]);
        fp_mul(&line.im, &at->y, &parabola[2]);
        fp2_mul(f, f, &line);
        sikec_cube(f, f);
    }
    flex_tangent(&line, at);
    fp2_mul(f, f, &line);
}

PKM4_OWN_FRAME void sikec_pairings3(fp2 values[2], const sikec_affine *point) {
    imaginary_point parts[2];
    split(parts, point);
    miller3(&values[0], &parts[0]);
    miller3(&values[1], &parts[1]);
    final_power(values, 2, SIKE_EA);
}

/* Pairings of order 3 tell whether v0 u + 2 u0 v is a multiple of 3. */
PKM4_OWN_FRAME uint32_t sikec_is_dependent3(const sikec_affine *point, unsigned u0, unsigned v0) {
    imaginary_point parts[2];
    fp2 f = sike_one, line;
    split(parts, point);
    for (unsigned k = 0; k < v0 + 2 * u0; k++) {
        flex_tangent(&line, &parts[k >= v0]);
        fp2_mul(&f, &f, &line);
    }
    sikec_to_units(&f, &line);
    return sikec_unit_is_cube(&f);
}
