/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Fixed-base multiplication by Hamburg's signed combs, on the twisted curve. */
#include "curve448_comb.h"

static void start_at(curve448_point *p, const curve448_addend *q) {
    *p = (curve448_point){.z = {.low = {{1}}}};
    fe448_sub(&p->x.low, &q->sum, &q->difference);
    fe448_add(&p->y.low, &q->sum, &q->difference);
    p->e = p->x;
    p->h = p->y;
}

static PKM4_OWN_FRAME void run_combs(curve448_point *p, const uint32_t k[FE448_WORDS]) {
    curve448_signs signs;
    curve448_recode(&signs, k);
    for (unsigned offset = CURVE448_SPACING; offset--;) {
#pragma GCC unroll 1
        for (unsigned comb = 0; comb < CURVE448_COMBS; comb++) {
            curve448_addend q;
            uint32_t negate, index = curve448_entry(&negate, &signs, comb, offset);
            curve448_look_up(&q, &curve448_combs[comb], index, negate);
            if (offset == CURVE448_SPACING - 1 && comb == 0) {
                start_at(p, &q);
            } else {
                curve448_add(p, &q);
            }
        }
        if (offset) {
            curve448_double(p);
        }
    }
}

/* The dual isogeny: (x, y) -> (2 x y / (y^2 + x^2), (y^2 - x^2) / (2 - y^2 + x^2)). Overwrites p.
 */
static void to_ed448(ed448_point *out, curve448_point *p) {
    fe448 *x = &p->x.low, *y = &p->y.low, *z = &p->z.low, *xy = &p->e.low, *sum = &p->h.low;
    fe448_tighten(x, &p->x);
    fe448_tighten(y, &p->y);
    fe448_tighten(z, &p->z);
    fe448_mul(xy, x, y);
    fe448_add(xy, xy, xy);
    fe448_sqr(x, x);
    fe448_sqr(y, y);
    fe448_sqr(z, z);
    fe448_add(sum, y, x);
    fe448_sub(y, y, x);
    fe448_add(z, z, z);
    fe448_sub(z, z, y);
    fe448_mul(&out->x, xy, z);
    fe448_mul(&out->y, y, sum);
    fe448_mul(&out->z, sum, z);
}

/* The combs hold multiples of a quarter of B's image, which cancels the isogenies' factor. */
PKM4_OWN_FRAME void ed448_multiply_base(ed448_point *product, const uint32_t k[FE448_WORDS]) {
    curve448_point p;
    run_combs(&p, k);
    to_ed448(product, &p);
}
