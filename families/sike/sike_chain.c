/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sike_chain.h"

#include <stdbool.h>

#include "pkm4_secrets.h"

typedef void push_function(sike_point *point, const sike_isogeny *isogeny);

typedef struct {
    unsigned steps;
    bool starts_with_degree_2;
    const uint8_t *next_height;
    unsigned normalise_from; /* the least height whose descent repays an inversion */
    void (*multiply)(sike_point *result, const sike_point *point, const sike_curve *curve);
    void (*isogeny)(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel);
    push_function *push;
} chain;

static void quadruple(sike_point *result, const sike_point *point, const sike_curve *curve) {
    sike_double(result, point, curve);
    sike_double(result, result, curve);
}

/* Adds multiples until the last has height 1. */
static void descend(const chain *c, sike_curve *curve, sike_kernel *kernel, uint8_t *heights) {
    unsigned height = heights[kernel->count - 1];
    if (height >= c->normalise_from && curve->shape == SIKE_PROJECTIVE) {
        sike_curve_normalise(curve);
    }
    while (height > 1) {
        unsigned next = heights[kernel->count] = c->next_height[height];
        sike_point *multiple = &kernel->multiples[kernel->count++];
        for (const sike_point *from = multiple - 1; height > next; height--, from = multiple) {
            c->multiply(multiple, from, curve);
        }
    }
}

static void push_all(push_function *push, const sike_isogeny *isogeny, sike_point *points,
                     unsigned count) {
    for (unsigned k = 0; k < count; k++) {
        push(&points[k], isogeny);
    }
}

static PKM4_OWN_FRAME void walk(const chain *c, sike_curve *curve, sike_kernel *kernel,
                                sike_point *points, unsigned count) {
    sike_isogeny isogeny;
    uint8_t heights[SIKE_CHAIN_DEPTH] = {(uint8_t)c->steps};
    for (unsigned k = 1; k < kernel->count; k++) {
        heights[k] = c->next_height[heights[k - 1]];
    }
    if (SIKE_EA % 2 && c->starts_with_degree_2) {
        /* The first descent serves this step too: it ends at a point of order 8. */
        sike_point order_2;
        descend(c, curve, kernel, heights);
        quadruple(&order_2, &kernel->multiples[kernel->count - 1], curve);
        sike_isogeny2(&isogeny, curve, &order_2);
        push_all(sike_push2, &isogeny, kernel->multiples, kernel->count);
        push_all(sike_push2, &isogeny, points, count);
    }
    while (kernel->count) {
        descend(c, curve, kernel, heights);
        c->isogeny(&isogeny, curve, &kernel->multiples[--kernel->count]);
        push_all(c->push, &isogeny, kernel->multiples, kernel->count);
        push_all(c->push, &isogeny, points, count);
        if (kernel->count) { /* it has lost the height of the multiple that came after it */
            heights[kernel->count - 1] -= c->next_height[heights[kernel->count - 1]];
        }
    }
}

void sike_chain2(sike_curve *curve, sike_kernel *kernel, sike_point *points, unsigned count) {
    static const chain fours = {
        .steps = SIKE_EA / 2,
        .starts_with_degree_2 = SIKE_EA % 2,
        .next_height = sike_next_height2,
        .normalise_from = SIKE_NORMALISE_FROM2,
        .multiply = quadruple,
        .isogeny = sike_isogeny4,
        .push = sike_push4,
    };
    walk(&fours, curve, kernel, points, count);
}

void sike_chain3(sike_curve *curve, sike_kernel *kernel, sike_point *points, unsigned count) {
    static const chain threes = {
        .steps = SIKE_EB,
        .next_height = sike_next_height3,
        .normalise_from = SIKE_NORMALISE_FROM3,
        .multiply = sike_triple,
        .isogeny = sike_isogeny3,
        .push = sike_push3,
    };
    walk(&threes, curve, kernel, points, count);
}
