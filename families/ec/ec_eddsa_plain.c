/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The group of RFC 8032, section 5.2.4, for either sign of a, with its names, and multiplication a
 * bit at a time. */
#include "ec_eddsa_group.h"

/* Complete: it also doubles, and takes the neutral point. The sum may be either input. */
static void add(projective_point *sum, const projective_point *p, const projective_point *q) {
    static const fe curve_d = {EDWARDS_D};
    fe a, b, c, d, f, g, h;
    fe_mul(&a, &p->z, &q->z);
    fe_sqr(&b, &a);
    fe_mul(&c, &p->x, &q->x);
    fe_mul(&d, &p->y, &q->y);
    fe_mul(&f, &c, &d);
    fe_mul(&f, &f, &curve_d);
    fe_add(&g, &b, &f); /* G = B + E */
    fe_sub(&f, &b, &f); /* F = B - E */
    fe_add(&h, &p->x, &p->y);
    fe_add(&b, &q->x, &q->y);
    fe_mul(&h, &h, &b);

    fe_sub(&h, &h, &c); /* X3 = A F (H - C - D) */
    fe_sub(&h, &h, &d);
    fe_mul(&h, &h, &f);
    fe_mul(&sum->x, &h, &a);
    (EDWARDS_A == 1 ? fe_sub : fe_add)(&d, &d, &c); /* Y3 = A G (D - a C) */
    fe_mul(&d, &d, &g);
    fe_mul(&sum->y, &d, &a);
    fe_mul(&sum->z, &f, &g);
}

static void multiply(projective_point *product, const scalar *k, const projective_point *p) {
    *product = (projective_point){.y = {{1}}, .z = {{1}}};
    for (unsigned t = PRIME_BITS; t--;) {
        uint32_t bit = pkm4_bit(k->word, t);
        projective_point sum;
        add(product, product, product);
        add(&sum, product, p);
        pkm4_move_if(product->x.word, sum.x.word, bit, FE_WORDS);
        pkm4_move_if(product->y.word, sum.y.word, bit, FE_WORDS);
        pkm4_move_if(product->z.word, sum.z.word, bit, FE_WORDS);
    }
}

void EDDSA(multiply_base)(projective_point *product, const scalar *k) {
    static const projective_point base = {{BASE_X}, {BASE_Y}, {{1}}};
    multiply(product, k, &base);
}

/* Whether a / b = c / d. */
static bool same_ratio(const fe *a, const fe *b, const fe *c, const fe *d) {
    fe left, right;
    fe_mul(&left, a, d);
    fe_mul(&right, c, b);
    fe_sub(&left, &left, &right);
    return fe_is_zero(&left);
}

bool EDDSA(equation_holds)(const scalar *s, const projective_point *r, const scalar *k,
                           const projective_point *a) {
    projective_point left, right;
    EDDSA(multiply_base)(&left, s);
    multiply(&right, k, a);
    add(&right, &right, r);
    for (unsigned doubling = 0; doubling < COFACTOR_BITS; doubling++) {
        add(&left, &left, &left);
        add(&right, &right, &right);
    }
    return same_ratio(&left.x, &left.z, &right.x, &right.z) &&
           same_ratio(&left.y, &left.z, &right.y, &right.z);
}
