/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples by tau-adic digits, in the lambda coordinates of Oliveira, Lopez, Aranha and
 * Rodriguez-Henriquez. Every table is read whole. */
#include "k571_tau.h"

#include "pkm4_secrets.h"

#include <arm_neon.h>

/* The point (x / z, l / z). */
typedef struct {
    fe571 x, l, z;
} projective;

/* sum += (x, l), once both have the denominator `z`. They must be neither equal nor opposite. */
static void add_at(projective *sum, const fe571 *x, const fe571 *l) {
    fe571 a, b, t;
    fe571_add(&a, &sum->l, l);
    fe571_add(&b, &sum->x, x);
    fe571_sqr(&b, &b);
    fe571_mul(&t, &a, x);
    fe571_mul(&sum->x, &sum->x, &a);
    fe571_mul(&sum->x, &sum->x, &t);
    fe571_mul(&a, &a, &b);
    fe571_add(&t, &t, &b);
    fe571_sqr(&t, &t);
    fe571_add(&sum->l, &sum->l, &sum->z);
    fe571_mul(&sum->l, &sum->l, &a);
    fe571_add(&sum->l, &sum->l, &t);
    fe571_mul(&sum->z, &sum->z, &a);
}

static void add(projective *sum, const k571_lambda *point) {
    fe571 x, l;
    fe571_mul(&x, &point->x, &sum->z);
    fe571_mul(&l, &point->lambda, &sum->z);
    add_at(sum, &x, &l);
}

static void scale(projective *point, const fe571 *factor) {
    fe571_mul(&point->x, &point->x, factor);
    fe571_mul(&point->l, &point->l, factor);
    fe571_mul(&point->z, &point->z, factor);
}

static void twice(projective *p) {
    fe571 lz, t;
    fe571_mul(&lz, &p->l, &p->z);
    fe571_sqr(&t, &p->l);
    fe571_add(&t, &t, &lz);
    fe571_mul(&p->l, &p->x, &p->z);
    fe571_sqr(&p->l, &p->l);
    fe571_sqr(&p->x, &t);
    fe571_sqr(&p->z, &p->z);
    fe571_mul(&p->z, &p->z, &t);
    fe571_mul(&t, &t, &lz);
    fe571_add(&p->l, &p->l, &p->x);
    fe571_add(&p->l, &p->l, &t);
    fe571_add(&p->l, &p->l, &p->z);
}

static void frobenius(projective *point, unsigned times) {
    fe571_sqr_times(&point->x, &point->x, times);
    fe571_sqr_times(&point->l, &point->l, times);
    fe571_sqr_times(&point->z, &point->z, times);
}

static void look_up(k571_lambda *point, const k571_lambda *table, unsigned entries, int32_t odd) {
    enum { VECTORS = sizeof *point / sizeof(uint32x4_t) };
    uint32_t sign = pkm4_opaque((uint32_t)(odd >> 31));
    uint32x4_t index = vdupq_n_u32(((uint32_t)odd ^ sign) >> 1), chosen[VECTORS] = {0};
    for (unsigned k = 0; k < entries; k++) {
        uint32x4_t mask = vceqq_u32(index, vdupq_n_u32(k));
#pragma GCC unroll 9
        for (unsigned v = 0; v < VECTORS; v++) {
            chosen[v] = vbslq_u32(mask, vld1q_u32((const uint32_t *)&table[k] + 4 * v), chosen[v]);
        }
    }
#pragma GCC unroll 9
    for (unsigned v = 0; v < VECTORS; v++) {
        vst1q_u32((uint32_t *)point + 4 * v, chosen[v]);
    }
    point->lambda.word[0] ^= sign & 1;
}

static PKM4_OWN_FRAME void multiply(k571_affine *product, const uint8_t scalar[K571_BYTES],
                                    const k571_window *window, const k571_lambda *table) {
    int8_t odd[K571_PLACES / 4 + 1];
    unsigned bits = window->width - 1, place = K571_PLACES / bits, entries = 1u << (bits - 1);
    k571_lambda addend;
    k571_recode(odd, scalar, window);
    look_up(&addend, table, entries, odd[place]);
    projective sum = {addend.x, addend.lambda, fe571_one}, doubled;
    while (place--) {
        frobenius(&sum, bits);
        look_up(&addend, table, entries, odd[place]);
        if (place == 0) {
            doubled = sum;
            twice(&doubled);
        }
        add(&sum, &addend);
    }
    uint32_t were_equal = fe571_is_zero(&sum.z);
    fe571_swap_if(&sum.x, &doubled.x, were_equal);
    fe571_swap_if(&sum.l, &doubled.l, were_equal);
    fe571_swap_if(&sum.z, &doubled.z, were_equal);

    fe571_invert(&addend.x, &sum.z);
    scale(&sum, &addend.x);
    product->x = sum.x;
    fe571_add(&sum.l, &sum.l, &sum.x);
    fe571_mul(&product->y, &sum.l, &sum.x);
}

/* The narrow window's digits times a public point, with one inversion. */
static PKM4_OWN_FRAME void make_table(k571_lambda table[K571_NARROW_DIGITS], const k571_affine *p) {
    projective points[K571_NARROW_DIGITS] = {{.z = p->x}};
    fe571_sqr(&points[0].x, &p->x);
    fe571_add(&points[0].l, &points[0].x, &p->y);
    for (const k571_recipe *r = k571_recipes; r < k571_recipes + K571_NARROW_DIGITS - 1; r++) {
        projective *sum = &points[r->target], other = points[r->second];
        *sum = points[r->first];
        frobenius(sum, r->power);
        fe571_add(&sum->l, &sum->l, r->negates_first ? &sum->z : &fe571_zero);
        fe571_add(&other.l, &other.l, r->negates_second ? &other.z : &fe571_zero);
        scale(&other, &sum->z);
        scale(sum, &points[r->second].z);
        add_at(sum, &other.x, &other.l);
    }
    fe571 inverse = fe571_one; /* until it is inverted, the product of the denominators so far */
    for (unsigned k = 0; k < K571_NARROW_DIGITS; k++) {
        table[k].x = inverse;
        fe571_mul(&inverse, &inverse, &points[k].z);
    }
    fe571_invert(&inverse, &inverse);
    for (unsigned k = K571_NARROW_DIGITS; k--;) {
        fe571_mul(&table[k].x, &table[k].x, &inverse);
        fe571_mul(&inverse, &inverse, &points[k].z);
        fe571_mul(&table[k].lambda, &table[k].x, &points[k].l);
        fe571_mul(&table[k].x, &table[k].x, &points[k].x);
    }
}

void k571_multiply(k571_affine *product, const uint8_t scalar[K571_BYTES],
                   const k571_affine *point) {
    k571_lambda table[K571_NARROW_DIGITS];
    make_table(table, point);
    multiply(product, scalar, &k571_narrow, table);
}

void k571_multiply_base(k571_affine *product, const uint8_t scalar[K571_BYTES]) {
    multiply(product, scalar, &k571_wide, k571_base_table);
}
