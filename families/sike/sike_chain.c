/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sike_chain.h"

#include <stddef.h>

#include "pkm4_secrets.h"

/* The multiples that have been set aside, with their heights, and the other points to be moved. */
typedef struct {
    sike_kernel *kernel;
    const uint8_t *next_height;
    uint8_t heights[SIKE_CHAIN_DEPTH];
    sike_point *points;
    unsigned count;
} chain;

/* Given the first height, finds those of the other multiples that the kernel comes with. */
static void find_heights(chain *c) {
    for (unsigned k = 1; k < c->kernel->count; k++) {
        c->heights[k] = c->next_height[c->heights[k - 1]];
    }
}

static sike_point *last(const chain *c) {
    return &c->kernel->multiples[c->kernel->count - 1];
}

/* It is 0 when the chain is done. */
static unsigned last_height(const chain *c) {
    return c->kernel->count ? c->heights[c->kernel->count - 1] : 0;
}

/* Adds a copy of the last multiple, and returns by how much the caller must lower it. */
static unsigned set_aside(chain *c) {
    unsigned height = last_height(c), next = c->next_height[height];
    last(c)[1] = *last(c);
    c->heights[c->kernel->count++] = (uint8_t)next;
    return height - next;
}

/* Takes off the last multiple, which has height 1. It stays in place until another is set aside. */
static const sike_point *take(chain *c) {
    if (--c->kernel->count) { /* the one before has lost the height that this one began with */
        c->heights[c->kernel->count - 1] -= c->next_height[last_height(c)];
    }
    return &c->kernel->multiples[c->kernel->count];
}

/* Adds multiples until the last has height 1. */
static void descend(chain *c, sike_multiplier *multiply, const sike_curve *curve) {
    while (last_height(c) > 1) {
        unsigned times = set_aside(c);
        multiply(last(c), last(c), times, curve);
    }
}

/* ---- Degree 2^eA */

static PKM4_OWN_FRAME void step2(const chain *c, sike_curve *curve, const sike_point *kernel) {
    sike_isogeny isogeny;
    sike_isogeny2(&isogeny, curve, kernel);
    sike_push2(c->kernel->multiples, c->kernel->count, &isogeny);
    sike_push2(c->points, c->count, &isogeny);
}

/* For an odd eA. The first descent serves this step too: it ends at a point of order 8. */
static PKM4_OWN_FRAME void first_step(const chain *c, sike_curve *curve) {
    sike_point order_2;
    sike_quadruple(&order_2, last(c), 1, curve);
    step2(c, curve, &order_2);
}

/* The curve is left behind if the next kernel is already known. */
static PKM4_OWN_FRAME void step4(chain *c, sike_curve *curve) {
    sike_isogeny_of_4 isogeny;
    const sike_point *kernel = take(c);
    sike_isogeny4(&isogeny, last_height(c) == 1 ? NULL : curve, kernel);
    sike_push4(c->kernel->multiples, c->kernel->count, &isogeny);
    sike_push4(c->points, c->count, &isogeny);
}

void sike_chain2(sike_curve *curve, sike_kernel *kernel, sike_point *points, unsigned count) {
    chain c = {kernel, sike_next_height2, {SIKE_EA / 2}, points, count};
    find_heights(&c);
    descend(&c, sike_quadruple, curve);
    if (SIKE_EA % 2) {
        first_step(&c, curve);
    }
    while (kernel->count) {
        step4(&c, curve);
        if (last_height(&c) >= SIKE_NORMALISE_FROM2) {
            sike_curve_normalise(curve);
        }
        descend(&c, sike_quadruple, curve);
    }
}

/* ---- Degree 3^eB. To triple is to go back along the last step and forth again. That takes about
 * as long as sike_triple does, and needs no curve. */

static PKM4_OWN_FRAME void descend_by_dual(chain *c, const sike_isogeny *isogeny,
                                           const sike_point *kernel) {
    fp2 s, d;
    sike_dual3(&s, &d, kernel);
    while (last_height(c) > 1) {
        for (unsigned times = set_aside(c); times > 0; times--) {
            sike_push3_once(last(c), &s, &d);
            sike_push3(last(c), 1, isogeny);
        }
    }
}

/* The s / d of the dual and of the step itself, with one inversion. */
static PKM4_OWN_FRAME void find_ratios(fp2_factor ratios[2], const sike_point *kernel) {
    fp2 s[2], d[2];
    sike_dual3(&s[0], &d[0], kernel);
    fp2_add_sub(&s[1], &d[1], &kernel->x, &kernel->z);
    fp2_mul(&s[0], &s[0], &d[1]);
    fp2_mul(&s[1], &s[1], &d[0]);
    fp2_mul(&d[0], &d[0], &d[1]);
    fp2_invert(&d[0], &d[0]);
    for (unsigned k = 0; k < 2; k++) {
        fp2_mul(&s[k], &s[k], &d[0]);
        fp2_prepare(&ratios[k], &s[k]);
    }
}

static PKM4_OWN_FRAME void descend_by_ratios(chain *c, const sike_point *kernel) {
    fp2_factor ratios[2];
    find_ratios(ratios, kernel);
    while (last_height(c) > 1) {
        for (unsigned times = set_aside(c); times > 0; times--) {
            sike_push3_by_ratio(last(c), 1, &ratios[0]);
            sike_push3_by_ratio(last(c), 1, &ratios[1]);
        }
    }
}

/* It goes on to make the next descent, unless that is long enough to repay an inversion. */
static PKM4_OWN_FRAME void step3(chain *c, sike_curve *curve, const sike_point *kernel) {
    sike_isogeny isogeny;
    sike_isogeny3(&isogeny, c->kernel->count ? NULL : curve, kernel);
    sike_push3(c->kernel->multiples, c->kernel->count, &isogeny);
    sike_push3(c->points, c->count, &isogeny);
    if (last_height(c) > 1 && last_height(c) < SIKE_NORMALISE_FROM3) {
        descend_by_dual(c, &isogeny, kernel);
    }
}

void sike_chain3(sike_curve *curve, sike_kernel *kernel, sike_point *points, unsigned count) {
    chain c = {kernel, sike_next_height3, {SIKE_EB}, points, count};
    find_heights(&c);
    descend(&c, sike_triple, curve);
    while (kernel->count) {
        const sike_point *order_3 = take(&c);
        step3(&c, curve, order_3);
        if (last_height(&c) > 1) {
            descend_by_ratios(&c, order_3);
        }
    }
}
