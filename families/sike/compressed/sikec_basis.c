/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_basis.h"

#include "pkm4_secrets.h"

static void gaussian(fp2 *c, uint32_t re, uint32_t im) {
    *c = sike_zero;
    c->re.word[0] = re;
    c->im.word[0] = im;
    fp_from_integer(&c->re, &c->re);
    fp_from_integer(&c->im, &c->im);
}

/* -A / (re + im i) */
static PKM4_OWN_FRAME void elligator(fp2 *x, const fp2 *a, uint32_t re, uint32_t im) {
    gaussian(x, re, im);
    fp2_invert(x, x);
    fp2_mul(x, x, a);
    sikec_negate_if(x, 1);
}

/* -A - x */
static void other_side(fp2 *other, const fp2 *x, const fp2 *a) {
    fp2_add(other, x, a);
    sikec_negate_if(other, 1);
}

static PKM4_OWN_FRAME bool is_on_curve(const fp2 *x, const fp2 *a) {
    fp2 f;
    sikec_f(&f, x, a);
    return sikec_is_square(&f);
}

void sikec_candidate(fp2 *x, const fp2 *a, unsigned counter, unsigned side) {
    uint32_t rho = counter - (counter > 20); /* the known answers' library repeats 20 */
    elligator(x, a, 1 + SIKEC_U_RE * rho * rho, SIKEC_U_IM * rho * rho);
    if (side) {
        other_side(x, x, a);
    }
}

unsigned sikec_candidate_on_curve(fp2 *x, const fp2 *a, unsigned counter) {
    sikec_candidate(x, a, counter, 0);
    if (is_on_curve(x, a)) {
        return 0;
    }
    other_side(x, x, a);
    return 1;
}

/* 4 y1 y2 is the even root of 16 f(x1) f(x2). */
PKM4_OWN_FRAME void sikec_join_candidates(sikec_pair *pair, const fp2 *a) {
    fp2 f[2], *product = &pair->twice_yy;
    for (unsigned k = 0; k < 2; k++) {
        sikec_f(&f[k], &pair->x[k], a);
        fp2_add(&f[k], &f[k], &f[k]);
        fp2_add(&f[k], &f[k], &f[k]); /* [8] */
    }
    fp2_mul(product, &f[0], &f[1]);
    sikec_even_root(product, product);
    sikec_mul_real(product, product, &sikec_half);
}

static uint32_t rho_of(bool a_is_square, unsigned index) {
    unsigned listed = index < SIKEC_LISTED_RHOS ? index : SIKEC_LISTED_RHOS - 1;
    return sikec_rhos[a_is_square][listed] + index - listed;
}

static void entangled_x(fp2 x[2], const fp2 *a, uint32_t rho) {
    elligator(&x[0], a, 1, 2 * rho * rho);
    other_side(&x[1], &x[0], a);
}

/* y2 = (1 + i) rho y1 */
PKM4_OWN_FRAME void sikec_entangled_pair(sikec_pair *pair, const fp2 *a, bool a_is_square,
                                         unsigned index) {
    uint32_t rho = rho_of(a_is_square, index);
    fp2 f;
    entangled_x(pair->x, a, rho);
    sikec_f(&f, &pair->x[0], a);
    gaussian(&pair->twice_yy, 2 * rho, 2 * rho);
    fp2_mul(&pair->twice_yy, &pair->twice_yy, &f);
}

/* With d = 1 + 2 rho^2 i, a rho is admissible if x1 = -A / d is not a square. Then x1 is on the
 * curve unless d^2 f(x1) / x1 = d^2 - (d - 1) A^2 is a square. */
static PKM4_OWN_FRAME bool gives_basis(const fp2 *a, bool a_is_square, unsigned index) {
    uint32_t rho = rho_of(a_is_square, index);
    fp2 d, t, aa;
    gaussian(&d, 1, 2 * rho * rho);
    if (index >= SIKEC_LISTED_RHOS && sikec_is_square(&d) == a_is_square) {
        return false;
    }
    fp2_sqr(&aa, a);
    fp2_sub(&t, &d, &sike_one);
    fp2_mul(&t, &t, &aa);
    fp2_sqr(&d, &d);
    fp2_sub(&t, &d, &t);
    return !sikec_is_square(&t);
}

/* The last index is reached with a chance below 2^-100. */
unsigned sikec_find_entangled_pair(fp2 x[2], const fp2 *a, bool a_is_square) {
    unsigned index = 0;
    while (index < UINT8_MAX && !gives_basis(a, a_is_square, index)) {
        index++;
    }
    entangled_x(x, a, rho_of(a_is_square, index));
    return index;
}

/* That pairing is the quartic character of (y - x sqrt(A + 2))^2 / x. At S1 - S2, whose x is the
 * square of the chord's slope, it comes to the quadratic character of (1 + i) rho x1 - 1. */
PKM4_OWN_FRAME bool sikec_difference_is_orthogonal(const fp2 *x1, bool a_is_square,
                                                   unsigned index) {
    uint32_t rho = rho_of(a_is_square, index);
    fp2 t;
    gaussian(&t, rho, rho);
    fp2_mul(&t, &t, x1);
    fp2_sub(&t, &t, &sike_one);
    return sikec_is_square(&t);
}
