/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Scalar multiplication in little flash. The same combs serve signing and verification.
 *
 * Verification has half-size scalars (Antipa et al.; Pornin). For k = n / d mod L, the equation
 * times d is [4]([d s]B - [d]R - [n]A) = 0, which takes half the doublings. */
#include "ec_eddsa_group.h"

#include <string.h>

#include "ec_comb.h"
#include "ec_comb_tables.h"
#include "ec_edwards_negate.h"
#include "ec_naf.h"
#include "ec_split.h"

/* In the assembly. The formulas have no exceptions. If p's z is first multiplied by some z, the
 * addition is of (x / z, y / z). An entry of a comb is x and y. */
void ed448_double(projective_point *p);
void ed448_add(projective_point *p, const fe *x, const fe *y);
void ed448_look_up(fe entry[2], const uint32_t *comb, uint32_t index);

enum { MULTIPLES = 8 };

/* The multiple of the base point that is being added. */
typedef struct {
    union {
        scalar order;
        uint32_t signs[FE_WORDS + 1];
    };
    comb_step step;
} base_term;

static PKM4_OWN_FRAME void set_neutral(projective_point *p) {
    fe_set(&p->x, 0);
    fe_set(&p->y, 1);
    fe_set(&p->z, 1);
}

static PKM4_OWN_FRAME void start_combs(base_term *base, const scalar *k) {
    base->order = scalar_order;
    base->step = (comb_step){0};
    comb_recode(base->signs, k->word, FE_WORDS, COMBS * TEETH * SPACING);
}

/* Adds what lies between two doublings. */
static PKM4_OWN_FRAME void add_row(projective_point *p, base_term *base, bool is_secret) {
    for (unsigned turn = 0; turn < COMBS; turn++) {
        fe q[2];
        comb_next(&base->step, (comb_shape){COMBS, TEETH, SPACING, false}, base->signs);
        const uint32_t *comb = CURVE(combs) + base->step.comb * COMB_WORDS;
        if (is_secret) {
            ed448_look_up(q, comb, base->step.digit.index);
        } else {
            memcpy(q, comb + base->step.digit.index * 2 * FE_WORDS, sizeof q);
        }
        fe_negate_entry_if(&q[0], base->step.digit.negate);
        ed448_add(p, &q[0], &q[1]);
    }
}

PKM4_OWN_FRAME void EDDSA(multiply_base)(projective_point *product, const scalar *k) {
    base_term base;
    start_combs(&base, k);
    set_neutral(product);
    for (unsigned row = 0; row < SPACING; row++) {
        ed448_double(product);
        add_row(product, &base, true);
    }
}

/* Adds the multiple that an odd digit names. */
static PKM4_OWN_FRAME void add(projective_point *p, const projective_point *odd, int digit) {
    const projective_point *q = &odd[naf_place(digit)];
    fe x;
    fe_set(&x, 0);
    (digit < 0 ? fe_sub : fe_add)(&x, &x, &q->x);
    fe_mul(&p->z, &p->z, &q->z);
    ed448_add(p, &x, &q->y);
}

/* A multiple of a point, as a sum of its signed odd multiples. */
typedef struct {
    int8_t digits[HALF_BITS + 1];
    projective_point odd[MULTIPLES];
} term;

static PKM4_OWN_FRAME void prepare(term *t, const scalar *n, const projective_point *p, int sign) {
    scalar_naf(t->digits, n, 0, HALF_BITS, MULTIPLES, sign);
    projective_point twice = t->odd[0] = *p;
    ed448_double(&twice);
    for (unsigned k = 1; k < MULTIPLES; k++) {
        t->odd[k] = t->odd[k - 1];
        add(&t->odd[k], &twice, 1);
    }
}

static PKM4_OWN_FRAME void split(base_term *base, term terms[2], const scalar *s,
                                 const projective_point *r, const scalar *k,
                                 const projective_point *a) {
    scalar n, d;
    bool is_negative = scalar_split(&n, &d, k);
    prepare(&terms[0], &d, r, -1);
    prepare(&terms[1], &n, a, is_negative ? 1 : -1);
    scalar_mul_add(&d, &d, s, NULL);
    start_combs(base, &d);
}

bool EDDSA(equation_holds)(const scalar *s, const projective_point *r, const scalar *k,
                           const projective_point *a) {
    base_term base;
    term terms[2];
    split(&base, terms, s, r, k, a);

    projective_point sum;
    set_neutral(&sum);
    for (unsigned at = HALF_BITS + 1; at--;) {
        for (const term *t = terms; t < terms + 2; t++) {
            if (t->digits[at]) {
                add(&sum, t->odd, t->digits[at]);
            }
        }
        if (at < SPACING) {
            add_row(&sum, &base, false);
        }
        ed448_double(&sum);
    }
    /* That was one doubling more, and x is 0 for just the points that another makes neutral. */
    return fe_is_zero(&sum.x);
}
