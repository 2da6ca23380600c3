/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Verification with half-size scalars (Antipa et al.; Pornin). For k = n / d modulo the order, the
 * equation times d is [d s]B - [d]R - [n]A = 0. With d s cut in two, that has four scalars of
 * HALF_BITS, and takes half the doublings. It holds up to a point of low order, for which d loses
 * nothing.
 *
 * It is checked on the twisted curve. Where an isogeny leads there, its kernel is those points. */
#include <string.h>

#include "ec_eddsa_group.h"
#include "ec_naf.h"
#include "ec_odd_multiples.h"
#include "ec_split.h"

enum { DIGITS = HALF_BITS + 1, POINT_MULTIPLES = HALF_BITS > 160 ? 8 : 4 };

/* An addend whose parts are all z times too large. */
typedef struct {
    edwards_addend addend;
    fe z;
} scaled_addend;

/* The isogeny is (x, y) -> (e / g, h / f) = (2xy / (y^2 - x^2), (y^2 + x^2) / (2 - y^2 - x^2)). */
static PKM4_OWN_FRAME void to_twisted_curve(edwards_point *p, const projective_point *affine) {
    fe *e = &p->e.low, *h = &p->h.low, f = {{2}}, g;
    memset(p, 0, sizeof *p);
    if (EDWARDS_A == -1) {
        p->x.low = *e = affine->x;
        p->y.low = *h = affine->y;
        p->z.low = affine->z;
        return;
    }
    fe_sqr(e, &affine->x);
    fe_sqr(h, &affine->y);
    fe_sub(&g, h, e);
    fe_add(h, h, e);
    fe_sub(&f, &f, h);
    fe_mul(e, &affine->x, &affine->y);
    fe_add(e, e, e);
    fe_mul(&p->x.low, e, &f);
    fe_mul(&p->y.low, &g, h);
    fe_mul(&p->z.low, &f, &g);
}

/* Y + X, Y - X and 2 d' E H are the addend's parts times 2 Z. */
static PKM4_OWN_FRAME void to_addend(scaled_addend *out, const edwards_point *p) {
    static const fe twice_d = {TWISTED_2D};
    edwards_addend *q = &out->addend;
    fe_tighten(&out->z, &p->x);
    fe_tighten(&q->sum, &p->y);
    fe_sub(&q->difference, &q->sum, &out->z);
    fe_add(&q->sum, &q->sum, &out->z);
    fe_tighten(&q->product, &p->h);
    fe_mul(&q->product, &q->product, &p->e.low);
    fe_mul(&q->product, &q->product, &twice_d);
    fe_tighten(&out->z, &p->z);
    fe_add(&out->z, &out->z, &out->z);
}

static void add_signed(edwards_point *p, const edwards_addend *q, int sign) {
    (sign < 0 ? CURVE(subtract) : CURVE(add))(p, q);
}

static void add_scaled(edwards_point *p, const scaled_addend *q, int sign) {
#ifdef FE_HAS_LOOSE_FORM
    CURVE(scale_z)(p, &q->z);
#else
    fe_mul(&p->z.low, &p->z.low, &q->z);
#endif
    add_signed(p, &q->addend, sign);
}

/* The odd multiples of a point's image. The last place holds twice the image until it is due. */
static PKM4_OWN_FRAME void tabulate(scaled_addend table[POINT_MULTIPLES], edwards_point *work,
                                    const projective_point *affine) {
    scaled_addend *twice = &table[POINT_MULTIPLES - 1];
    to_twisted_curve(work, affine);
    to_addend(&table[0], work);
    double_public(work);
    to_addend(twice, work);
#pragma GCC unroll 1
    for (unsigned k = 1; k < POINT_MULTIPLES; k++) {
        add_scaled(work, k == 1 ? &table[0] : twice, 1);
        to_addend(&table[k], work);
    }
}

/* Those of B's two halves, of R and of A. */
static PKM4_OWN_FRAME void find_digits(int8_t digits[4][DIGITS], const scalar *s, const scalar *k) {
    scalar n, d;
    bool negative = scalar_split(&n, &d, k);
    scalar_naf(digits[2], &d, 0, HALF_BITS, POINT_MULTIPLES, -1);
    scalar_naf(digits[3], &n, 0, HALF_BITS, POINT_MULTIPLES, negative ? 1 : -1);
    scalar_mul_add(&d, &d, s, NULL);
    scalar_naf(digits[0], &d, 0, HALF_BITS, BASE_MULTIPLES, 1);
    scalar_naf(digits[1], &d, HALF_BITS, HALF_BITS, BASE_MULTIPLES, 1);
}

static PKM4_OWN_FRAME bool sum_is_neutral(int8_t digits[4][DIGITS], const projective_point *r,
                                          const projective_point *a) {
    scaled_addend tables[2][POINT_MULTIPLES];
    edwards_point sum;
    tabulate(tables[0], &sum, r);
    tabulate(tables[1], &sum, a);

    sum = (edwards_point){.y = {.low = {{1}}}, .z = {.low = {{1}}}};
    unsigned at = DIGITS - 1;
    while (!(digits[0][at] | digits[1][at] | digits[2][at] | digits[3][at])) {
        at--; /* not below 0, as the denominator has a digit */
    }
    for (;; at--) {
#pragma GCC unroll 2
        for (unsigned k = 0; k < 2; k++) {
            int of_base = digits[k][at], of_point = digits[2 + k][at];
            if (of_base) {
                add_signed(&sum, &CURVE(odd_multiples)[k][naf_place(of_base)], of_base);
            }
            if (of_point) {
                add_scaled(&sum, &tables[k][naf_place(of_point)], of_point);
            }
        }
        if (at == 0) {
            break;
        }
        double_public(&sum);
    }
    /* x is 0 for the points of order 1 and 2, and the latter is not in the isogeny's image. With no
     * isogeny the cofactor is 8, and x y is 0 for the doubles of all those points. */
    if (EDWARDS_A == -1) {
        double_public(&sum);
        fe_mul(&sum.x.low, &sum.x.low, &sum.y.low);
    }
    fe_tighten(&sum.x.low, &sum.x);
    fe_reduce(&sum.x.low, &sum.x.low);
    return pkm4_is_zero(sum.x.low.word, FE_WORDS);
}

bool EDDSA(equation_holds)(const scalar *s, const projective_point *r, const scalar *k,
                           const projective_point *a) {
    int8_t digits[4][DIGITS];
    find_digits(digits, s, k);
    return sum_is_neutral(digits, r, a);
}
