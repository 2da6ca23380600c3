/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "crandall_comb.h"
#include "crandall_config.h"
#include "crandall_ladder.h"
#include "pkm4_secrets.h"

/* With e = 2 x y, g = y^2 - x^2, f = 2 z^2 - g and h = y^2 + x^2, the double is (e / g, h / f). */
static void double_point(edwards_point *p) {
    fe e, g;
    fe_mul(&e, &p->x, &p->y);
    fe_add(&e, &e, &e);
    fe_sqr(&p->x, &p->x);
    fe_sqr(&p->y, &p->y);
    fe_sub(&g, &p->y, &p->x);
    fe_add(&p->y, &p->y, &p->x);
    fe_sqr(&p->z, &p->z);
    fe_add(&p->z, &p->z, &p->z);
    fe_sub(&p->z, &p->z, &g);
    fe_mul(&p->t, &e, &p->y);
    fe_mul(&p->x, &e, &p->z);
    fe_mul(&p->y, &g, &p->y);
    fe_mul(&p->z, &g, &p->z);
}

/* The signs of one comb's teeth. Past the scalar's end they are 0. */
static uint32_t signs_from(const fe *scalar, unsigned first) {
    uint32_t signs = 0;
    for (unsigned tooth = 0, at = first; tooth < TEETH && at < PRIME_BITS; tooth++, at += SPACING) {
        signs |= (scalar->word[at / 32] >> at % 32 & 1) << tooth;
    }
    return signs;
}

void CURVE(multiply_base)(montgomery_point *product, const fe *scalar) {
    edwards_point sum;
    PKM4_COPY(sum, CURVE(comb_start));
    for (unsigned row = SPACING; row--;) {
        for (unsigned comb = 0; comb < COMBS; comb++) {
            comb_entry entry;
            uint32_t signs = signs_from(scalar, CLEARED_BITS + comb * TEETH * SPACING + row);
            uint32_t subtract = pkm4_opaque(signs / COMB_ENTRIES - 1);
            CURVE(look_up)(&entry, &CURVE(combs)[comb], (signs ^ subtract) % COMB_ENTRIES);
            CURVE(add_entry)(&sum, &entry, subtract);
        }
        if (row) {
            double_point(&sum);
        }
    }
    if (COMB_IS_ISOGENOUS) { /* u = 1 / (1 + x^2 - y^2) */
        fe_sqr(&product->x, &sum.z);
        fe_sqr(&sum.z, &sum.x);
        fe_sqr(&sum.y, &sum.y);
        fe_add(&sum.z, &sum.z, &product->x);
    } else { /* u = (1 + y) / (1 - y) */
        fe_add(&product->x, &sum.z, &sum.y);
    }
    fe_sub(&product->z, &sum.z, &sum.y);
}
