/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The group of RFC 8032, section 5.2.4, with its names, and multiplication a bit at a time. */
#include "curve448_constants.h"
#include "ed448_equation.h"

/* Complete: it also doubles, and takes the neutral point. The sum may be either input. */
static void add(ed448_point *sum, const ed448_point *p, const ed448_point *q) {
    fe448 a, b, c, d, f, g, h;
    fe448_mul(&a, &p->z, &q->z);
    fe448_sqr(&b, &a);
    fe448_mul(&c, &p->x, &q->x);
    fe448_mul(&d, &p->y, &q->y);
    fe448_mul(&f, &c, &d);
    fe448_scale_add(&f, &f, &b, ED448_MINUS_D); /* F = B - E */
    fe448_add(&g, &b, &b);
    fe448_sub(&g, &g, &f); /* G = B + E */
    fe448_add(&h, &p->x, &p->y);
    fe448_add(&b, &q->x, &q->y);
    fe448_mul(&h, &h, &b);

    fe448_sub(&h, &h, &c); /* X3 = A F (H - C - D) */
    fe448_sub(&h, &h, &d);
    fe448_mul(&h, &h, &f);
    fe448_mul(&sum->x, &h, &a);
    fe448_sub(&d, &d, &c); /* Y3 = A G (D - C) */
    fe448_mul(&d, &d, &g);
    fe448_mul(&sum->y, &d, &a);
    fe448_mul(&sum->z, &f, &g);
}

static void multiply(ed448_point *product, const uint32_t k[FE448_WORDS], const ed448_point *p) {
    *product = (ed448_point){.y = {{1}}, .z = {{1}}};
    for (unsigned t = 448; t--;) {
        uint32_t bit = k[t / 32] >> t % 32 & 1;
        ed448_point sum;
        add(product, product, product);
        add(&sum, product, p);
        fe448_swap(&product->x, &sum.x, bit);
        fe448_swap(&product->y, &sum.y, bit);
        fe448_swap(&product->z, &sum.z, bit);
    }
}

void ed448_multiply_base(ed448_point *product, const uint32_t k[FE448_WORDS]) {
    const ed448_point base = {curve448_base_x, curve448_base_y, {{1}}};
    multiply(product, k, &base);
}

/* Whether a / b = c / d. */
static bool same_ratio(const fe448 *a, const fe448 *b, const fe448 *c, const fe448 *d) {
    fe448 left, right;
    fe448_mul(&left, a, d);
    fe448_mul(&right, c, b);
    fe448_sub(&left, &left, &right);
    return fe448_is_zero(&left);
}

bool ed448_equation_holds(const ed448_scalar *s, const ed448_point *r, const ed448_scalar *k,
                          const ed448_point *a) {
    ed448_point left, right;
    ed448_multiply_base(&left, s->word);
    multiply(&right, k->word, a);
    add(&right, &right, r);
    for (unsigned doubling = 0; doubling < 2; doubling++) {
        add(&left, &left, &left);
        add(&right, &right, &right);
    }
    return same_ratio(&left.x, &left.z, &right.x, &right.z) &&
           same_ratio(&left.y, &left.z, &right.y, &right.z);
}
