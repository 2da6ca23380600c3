/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Multiples of the base point by signed combs, on the twisted curve. */
#include "ec_edwards.h"

#include "ec_comb.h"
#include "ec_comb_tables.h"

static void start_at(edwards_point *p, const edwards_addend *q) {
    __builtin_memset(p, 0, sizeof *p);
    p->z.low.word[0] = 1;
    fe_sub(&p->x.low, &q->sum, &q->difference);
    fe_add(&p->y.low, &q->sum, &q->difference);
    p->e = p->x;
    p->h = p->y;
}

static PKM4_OWN_FRAME void on_twisted_curve(edwards_point *p, const scalar *k) {
    static const PKM4_FLASH scalar order = {ORDER};
    union {
        scalar order;
        uint32_t word[FE_WORDS + 1];
    } signs;
    PKM4_COPY(signs.order, order);
    comb_recode(signs.word, k->word, FE_WORDS, COMBS * TEETH * SPACING);
    for (comb_step step = {0};
         comb_next(&step, (comb_shape){COMBS, TEETH, SPACING, false}, signs.word);) {
        edwards_addend q;
        if (step.follows_doubling) {
            CURVE(double)(p);
        }
        CURVE(look_up)(&q, CURVE(combs) + step.comb * COMB_WORDS, step.digit.index,
                       step.digit.negate);
        if (step.is_first) {
            start_at(p, &q);
        } else {
            CURVE(add)(p, &q);
        }
    }
}

/* (x, y) -> (2 x y / (y^2 + x^2), (y^2 - x^2) / (2 - y^2 + x^2)). The combs hold multiples of a
 * quarter of B's image, which cancels the isogenies' factor. */
static void apply_dual_isogeny(edwards_point *p) {
    fe *x = &p->x.low, *y = &p->y.low, *z = &p->z.low, *xy = &p->e.low, *sum = &p->h.low;
    fe_mul(xy, x, y);
    fe_add(xy, xy, xy);
    fe_sqr(x, x);
    fe_sqr(y, y);
    fe_sqr(z, z);
    fe_add(sum, y, x);
    fe_sub(y, y, x);
    fe_add(z, z, z);
    fe_sub(z, z, y);
    fe_mul(x, xy, z);
    fe_mul(y, y, sum);
    fe_mul(z, sum, z);
}

void CURVE(run_combs)(edwards_point *product, const scalar *k) {
    on_twisted_curve(product, k);
    fe_tighten(&product->x.low, &product->x);
    fe_tighten(&product->y.low, &product->y);
    fe_tighten(&product->z.low, &product->z);
    if (EDWARDS_A == 1) {
        apply_dual_isogeny(product);
    }
}
