/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Scalar multiplication in little flash. The same combs serve signing and verification.
 *
 * Verification has half-size scalars (Antipa et al.; Pornin). For k = n / d mod L, the equation
 * times d is [4]([d s]B - [d]R - [n]A) = 0, which takes half the doublings. */
#include <string.h>

#include "ed448_equation.h"
#include "ed448_small.h"
#include "ed448_split.h"

enum { HALF = FE448_WORDS / 2, WINDOW = 4, MULTIPLES = 1 << (WINDOW - 1) };

static const fe448 zero = {{0}};

static CURVE448_ONE_COPY void set_neutral(ed448_point *p) {
    fe448_set(&p->x, 0);
    fe448_set(&p->y, 1);
    fe448_set(&p->z, 1);
}

/* Adds what the combs give when `offset` doublings are still to come. */
static PKM4_OWN_FRAME void add_combs(ed448_point *p, const curve448_signs *signs, unsigned offset,
                                     bool is_secret) {
    for (unsigned comb = 0; comb < CURVE448_COMBS; comb++) {
        fe448 q[2];
        uint32_t negate, index = curve448_entry(&negate, signs, comb, offset);
        if (is_secret) {
            ed448_look_up(q, ed448_combs[comb], index);
        } else {
            memcpy(q, ed448_combs[comb][index], sizeof q);
        }
        /* -x = ~x - 2^224, and in no entry does that borrow. */
        for (unsigned k = 0; k < FE448_WORDS; k++) {
            q[0].word[k] ^= negate;
        }
        q[0].word[HALF] += negate;
        ed448_add(p, &q[0], &q[1]);
    }
}

PKM4_OWN_FRAME void ed448_multiply_base(ed448_point *product, const uint32_t k[FE448_WORDS]) {
    curve448_signs signs;
    curve448_recode(&signs, k);
    set_neutral(product);
    for (unsigned offset = CURVE448_SPACING; offset--;) {
        ed448_double(product);
        add_combs(product, &signs, offset, true);
    }
}

static CURVE448_ONE_COPY void add(ed448_point *p, const ed448_point *q) {
    fe448_mul(&p->z, &p->z, &q->z);
    ed448_add(p, &q->x, &q->y);
}

/* A multiple of a point, as a sum of odd multiples that are at least WINDOW doublings apart. */
typedef struct {
    uint8_t digits[ED448_HALF_BITS]; /* each is 0, or odd and below 2^WINDOW */
    ed448_point odd[MULTIPLES];
} term;

static PKM4_OWN_FRAME void prepare(term *t, const ed448_scalar *n, const ed448_point *p,
                                   bool is_negated) {
    memset(t->digits, 0, sizeof t->digits);
    for (unsigned at = 0; at < ED448_HALF_BITS; at++) {
        uint32_t bits = n->word[at / 32] >> at % 32 | n->word[at / 32 + 1] << 1 << (31 - at % 32);
        if (bits & 1) {
            t->digits[at] = bits % (1 << WINDOW);
            at += WINDOW - 1;
        }
    }

    t->odd[0] = *p;
    if (is_negated) {
        fe448_sub(&t->odd[0].x, &zero, &p->x);
    }
    ed448_point twice = t->odd[0];
    ed448_double(&twice);
    for (unsigned k = 1; k < MULTIPLES; k++) {
        t->odd[k] = t->odd[k - 1];
        add(&t->odd[k], &twice);
    }
}

static PKM4_OWN_FRAME void split(curve448_signs *signs, term terms[2], const ed448_scalar *s,
                                 const ed448_point *r, const ed448_scalar *k,
                                 const ed448_point *a) {
    ed448_scalar n, d, nothing = {{0}};
    bool is_negative = ed448_split(&n, &d, k);
    prepare(&terms[0], &d, r, true);
    prepare(&terms[1], &n, a, !is_negative);
    ed448_scalar_mul_add(&d, &d, s, &nothing);
    curve448_recode(signs, d.word);
}

bool ed448_equation_holds(const ed448_scalar *s, const ed448_point *r, const ed448_scalar *k,
                          const ed448_point *a) {
    curve448_signs signs;
    term terms[2];
    split(&signs, terms, s, r, k, a);

    ed448_point sum;
    set_neutral(&sum);
    for (unsigned at = ED448_HALF_BITS; at--;) {
        for (const term *t = terms; t < terms + 2; t++) {
            if (t->digits[at]) {
                add(&sum, &t->odd[t->digits[at] / 2]);
            }
        }
        if (at < CURVE448_SPACING) {
            add_combs(&sum, &signs, at, false);
        }
        ed448_double(&sum);
    }
    /* That was one doubling more, and x is 0 for just the points that another makes neutral. */
    return fe448_is_zero(&sum.x);
}
