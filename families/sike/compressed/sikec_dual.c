/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Formulas are written in s = X + Z [4] and d = X - Z [6], and their squares ss and dd. */
#include "sikec_dual.h"

#include "pkm4_secrets.h"

/* ---- Recording */

unsigned sikec_batch_end(unsigned start, unsigned steps, unsigned slots) {
    unsigned end = (start + slots) / 2;
    return end < steps ? end : steps;
}

/* Montgomery's trick, which leaves the product at 1. */
static PKM4_OWN_FRAME void divide_batch(sikec_recorder *r) {
    fp2 *ratios = &r->slots[r->batch_start], *denominators = &r->slots[r->done];
    if (r->scales) {
        sikec_scale(r->scales++, denominators, r->done - r->batch_start);
    }
    fp2_invert(&r->product, &r->product);
    for (unsigned j = r->done - r->batch_start; j-- > 0;) {
        fp2_mul(&ratios[j], &ratios[j], &r->product);
        fp2_mul(&r->product, &r->product, &denominators[j]);
    }
    r->batch_start = r->done;
}

void sikec_record(sikec_recorder *r, const fp2 *numerator, const fp2 *denominator) {
    unsigned end = sikec_batch_end(r->batch_start, r->steps, r->slot_count);
    if (!r->done) {
        r->product = sike_one;
    }
    r->slots[end + r->done - r->batch_start] = *denominator;
    fp2_mul(&r->slots[r->done++], numerator, &r->product);
    fp2_mul(&r->product, &r->product, denominator);
    if (r->done == end) {
        divide_batch(r);
    }
}

void sikec_record_kernel(sikec_walk *walk, const sike_point *kernel) {
    sikec_record(walk->observer, &kernel->x, &kernel->z);
}

/* ---- Degree 2^eA, where k is the x of a step's own kernel */

/* x' = (x + 1)^2 / 4kx */
static PKM4_OWN_FRAME void undo2(sike_point *points, unsigned count, const fp2 *k) {
    for (sike_point *point = points; count--; point++) {
        fp2 *s = &point->x, *d = &point->z;
        fp2_add_sub(s, d, s, d);
        fp2_sqr(s, s);
        fp2_sqr(d, d);
        fp2_sub(d, s, d); /* [6] */
        fp2_mul(d, d, k);
    }
}

/* -x goes through two of the above, with kk and (kk + 1) / 2k. For q = dd - ss that comes to
 * x' = (dd + kk q)^2 / (2k (kk + 1) dd q). */
static PKM4_OWN_FRAME void undo4(sike_point *points, unsigned count, const fp2 *k) {
    fp2 kk, factor, t;
    fp2_sqr(&kk, k);
    fp2_add(&factor, k, k);
    fp2_add(&t, &kk, &sike_one);
    fp2_mul(&factor, &factor, &t);
    for (sike_point *point = points; count--; point++) {
        fp2 *q = &point->x, *dd = &point->z;
        fp2_add_sub(q, dd, &point->x, &point->z);
        fp2_sqr(q, q);
        fp2_sqr(dd, dd);
        fp2_sub(q, dd, q); /* [6] */
        fp2_mul(&t, q, &kk);
        fp2_add(&t, &t, dd);
        fp2_mul(&point->z, dd, q);
        fp2_mul(&point->z, &point->z, &factor);
        fp2_sqr(&point->x, &t);
    }
}

PKM4_OWN_FRAME void sikec_dual2(sike_point *points, unsigned count, const fp2 *slots,
                                unsigned steps, bool from_start) {
    while (steps--) {
        (SIKE_EA % 2 && from_start && !steps ? undo2 : undo4)(points, count, &slots[steps]);
    }
    if (from_start) {
        const fp2 i = {.im = sike_one.re};
        undo2(points, count, &i);
    }
}

/* ---- Degree 3^eB */

PKM4_OWN_FRAME void sikec_dual3(sike_point points[2], const fp2 *slots, unsigned steps) {
    while (steps--) {
        fp2_factor ratio;
        fp2_prepare(&ratio, &slots[steps]);
        sike_push3_by_ratio(points, 2, &ratio);
    }
}

/* By Horner's rule. */
void sikec_scale(fp2 *scale, const fp2 *denominators, unsigned steps) {
    *scale = denominators[--steps];
    while (steps--) {
        sikec_cube(scale, scale);
        fp2_mul(scale, scale, &denominators[steps]);
    }
    fp2_sqr(scale, scale);
}

void sikec_rescale(sike_point *point, const fp2 *scale) {
    fp2_mul(&point->x, &point->x, scale);
    fp2_mul(&point->z, &point->z, scale);
}
