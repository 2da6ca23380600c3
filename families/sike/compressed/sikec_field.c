/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_field.h"

#include "crypto_declassify.h"
#include "pkm4_secrets.h"

PKM4_OWN_FRAME uint32_t sikec_fp_is_zero(const fp *a) {
    fp integer;
    fp_to_integer(&integer, a);
    uint32_t any = 0;
    for (unsigned k = 0; k < SIKE_WORDS; k++) {
        any |= integer.word[k];
    }
    return pkm4_opaque((~any & (any - 1)) >> 31);
}

uint32_t sikec_is_zero(const fp2 *a) {
    return sikec_fp_is_zero(&a->re) & sikec_fp_is_zero(&a->im);
}

PKM4_OWN_FRAME void sikec_fp_negate_if(fp *a, uint32_t bit) {
    fp sign = sike_one.re, other = sikec_minus_one;
    fp_swap(&sign, &other, bit);
    fp_mul(a, a, &sign);
}

void sikec_negate_if(fp2 *a, uint32_t bit) {
    sikec_fp_negate_if(&a->re, bit);
    sikec_fp_negate_if(&a->im, bit);
}

void sikec_mul_real(fp2 *c, const fp2 *a, const fp *b) {
    fp_mul(&c->re, &a->re, b);
    fp_mul(&c->im, &a->im, b);
}

void sikec_tighten(fp2 *c, const fp2 *a) {
    sikec_mul_real(c, a, &sike_one.re);
}

/* (x + iy)^3 = x (xx - 3yy) + iy (3xx - yy) */
PKM4_OWN_FRAME void sikec_cube(fp2 *c, const fp2 *a) {
    fp xx, yy, difference;
    fp_sqr(&xx, &a->re);
    fp_sqr(&yy, &a->im);
    fp_sub(&difference, &xx, &yy); /* [6] */
    fp_add(&xx, &xx, &xx);
    fp_add(&yy, &yy, &yy);
    fp_add(&xx, &difference, &xx); /* [10] */
    fp_sub(&yy, &difference, &yy); /* [10] */
    fp_mul(&c->re, &a->re, &yy);
    fp_mul(&c->im, &a->im, &xx);
}

void sikec_reduce(fp2 *a) {
    sikec_tighten(a, a);
    fp_reduce(&a->re, &a->re);
    fp_reduce(&a->im, &a->im);
}

void sikec_publish(fp2 *a) {
    sikec_reduce(a);
    crypto_declassify(a, sizeof *a);
}

/* [4] */
static void norm_of(fp *norm, const fp2 *a) {
    fp t;
    fp_sqr(norm, &a->re);
    fp_sqr(&t, &a->im);
    fp_add(norm, norm, &t);
}

/* ---- Squares */

static bool is_below(const uint32_t *a, const uint32_t *b, unsigned words) {
    while (--words && a[words] == b[words]) {
    }
    return a[words] < b[words];
}

static void subtract(uint32_t *a, const uint32_t *b, unsigned words) {
    int64_t borrow = 0;
    for (unsigned k = 0; k < words; k++, borrow >>= 32) {
        a[k] = (uint32_t)(borrow += (int64_t)a[k] - b[k]);
    }
}

/* By 1 to 31 bits. */
static void shift_down(uint32_t *a, unsigned bits, unsigned words) {
    for (unsigned k = 0; k + 1 < words; k++) {
        a[k] = a[k] >> bits | a[k + 1] << (32 - bits);
    }
    a[words - 1] >>= bits;
}

/* The Jacobi symbol of the norm, by the binary algorithm. */
PKM4_OWN_FRAME bool sikec_is_square(const fp2 *element) {
    fp norm, modulus = sike_p;
    norm_of(&norm, element);
    if (sikec_fp_is_zero(&norm)) {
        return true;
    }
    fp_to_integer(&norm, &norm);
    uint32_t *a = norm.word, *n = modulus.word, flips = 0; /* bit 1 counts the changes of sign */
    for (unsigned words = SIKE_WORDS; words > 1 || a[0]; words -= !(a[words - 1] | n[words - 1])) {
        if (a[0] % 2) {
            if (is_below(a, n, words)) {
                uint32_t *t = a;
                a = n, n = t;
                flips ^= a[0] & n[0];
            }
            subtract(a, n, words);
        }
        unsigned zeros = (unsigned)__builtin_ctz(a[0] | 1u << 31);
        shift_down(a, zeros, words);
        flips ^= zeros << 1 & (n[0] ^ n[0] >> 1);
    }
    return !(flips & 2);
}

/* a^((p + 1) / 4), a root of a or of -a. The exponent is even, so the root is itself a square. */
static void fp_root(fp *root, const fp *a) {
    fp_sqr(root, a);
    for (unsigned k = 1; k < SIKE_EA - 2; k++) {
        fp_sqr(root, root);
    }
    for (unsigned k = 0; k < SIKE_EB; k++) {
        fp t;
        fp_sqr(&t, root);
        fp_mul(root, root, &t);
    }
}

/* For w = a + ib, let n be whichever of +-(a^2 + b^2) is a square, and h = (a^2 - b^2 + n) / 2. If
 * w is a square then h = a^2, and otherwise h = -b^2. */
PKM4_OWN_FRAME void sikec_residue_root(fp2 *w, const fp2 *square) {
    fp h, t, r;
    norm_of(&t, square);
    fp_root(&h, &t);
    fp_add(&h, &h, &square->re); /* [10] */
    fp_mul(&h, &h, &sikec_half);
    fp_mul(&t, &square->re, &sike_one.re);
    fp_swap(&h, &t, sikec_fp_is_zero(&h)); /* w is imaginary, and the other n serves */
    fp_root(&r, &h);
    fp_sqr(&t, &r);
    fp_add(&t, &t, &h);
    uint32_t is_b = sikec_fp_is_zero(&t);
    fp_add(&t, &r, &r);
    fp_invert(&t, &t);
    fp_mul(&w->im, &square->im, &t);
    w->re = r;
    fp_swap(&w->re, &w->im, is_b);
    sikec_negate_if(w, is_b);
}

PKM4_OWN_FRAME void sikec_even_root(fp2 *w, const fp2 *square) {
    fp re, im;
    sikec_residue_root(w, square);
    fp_to_integer(&re, &w->re);
    fp_to_integer(&im, &w->im);
    sikec_negate_if(w, (re.word[0] | (im.word[0] & sikec_fp_is_zero(&w->re))) & 1);
}

/* ---- Units, held as x + iy with xx + yy = 4 */

PKM4_OWN_FRAME void sikec_to_units(fp2 *a, fp2 *b) {
    fp a_norm, b_norm, inverse;
    norm_of(&a_norm, a);
    norm_of(&b_norm, b);
    fp_mul(&inverse, &a_norm, &b_norm);
    fp_invert(&inverse, &inverse);
    fp_add(&inverse, &inverse, &inverse);
    fp_mul(&a_norm, &a_norm, &inverse);
    fp_mul(&b_norm, &b_norm, &inverse);
    fp2_sqr(a, a);
    fp2_sqr(b, b);
    sikec_mul_real(a, a, &b_norm);
    sikec_mul_real(b, b, &a_norm);
}

/* The square is xx - 2 + ixy, and the cube x (xx - 3) + iy (xx - 1). */
PKM4_OWN_FRAME void sikec_unit_power(fp2 *unit, unsigned prime, unsigned count) {
    fp *x = &unit->re, *y = &unit->im, t;
    while (count--) {
        if (prime == 2) {
            fp_mul(y, y, x);
            fp_sqr(x, x);
            fp_add(x, x, &sikec_minus_two);
        } else {
            fp_sqr(&t, x);
            fp_add(&t, &t, &sikec_minus_one);
            fp_mul(y, y, &t);
            fp_add(&t, &t, &sikec_minus_two);
            fp_mul(x, x, &t);
        }
    }
}

/* Whether its power (p + 1) / 3 is 1. The real part alone tells. */
PKM4_OWN_FRAME uint32_t sikec_unit_is_cube(const fp2 *unit) {
    fp x = unit->re, t, minus_three;
    fp_add(&minus_three, &sikec_minus_two, &sikec_minus_one);
    for (unsigned k = 0; k < SIKE_EA; k++) {
        fp_sqr(&x, &x);
        fp_add(&x, &x, &sikec_minus_two);
    }
    for (unsigned k = 1; k < SIKE_EB; k++) {
        fp_sqr(&t, &x);
        fp_add(&t, &t, &minus_three);
        fp_mul(&x, &x, &t);
    }
    fp_add(&x, &x, &sikec_minus_two);
    return sikec_fp_is_zero(&x);
}
