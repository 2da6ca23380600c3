/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_trail.h"

#include "pkm4_secrets.h"
#include "sikec_curve.h"

/* The data of the first walk's observer. The last two serve degree 3 alone. */
typedef struct {
    sikec_block *block;
    fp2 *scale, *denominator;
} cursor;

/* Makes both affine with one inversion. */
static PKM4_OWN_FRAME void note_start(sikec_block *block, const sike_curve *curve,
                                      const sike_point *generator) {
    fp2 inverse;
    fp2_mul(&inverse, &curve->four_c, &generator->z);
    fp2_invert(&inverse, &inverse);
    fp2_mul(&block->plus, &curve->plus, &generator->z);
    fp2_mul(&block->plus, &block->plus, &inverse);
    fp2_mul(&block->generator, &generator->x, &curve->four_c);
    fp2_mul(&block->generator, &block->generator, &inverse);
}

static void note_block(sikec_walk *walk, sike_point *point, unsigned height) {
    sikec_block *block = ((cursor *)walk->observer)->block++;
    note_start(block, &walk->curve, point);
    block->height = height;
    sikec_walk_in_steps(walk, point, height);
}

static void replay(sikec_walk *walk, sike_point *points, const sikec_block *block) {
    points[0].x = block->generator;
    points[0].z = sike_one;
    walk->points = points;
    sike_curve_from_plus(&walk->curve, &block->plus);
    walk->drops_curve = true;
    sikec_walk_in_steps(walk, points, block->height);
}

/* ---- Degree 2^eA */

static void ignore(sikec_walk *walk, const sike_point *kernel) {
    (void)walk, (void)kernel;
}

PKM4_OWN_FRAME void sikec_lay_trail2(sikec_trail2 *trail, fp2 *a, fp2 *generator,
                                     const uint8_t *k) {
    cursor next = {.block = trail->blocks};
    sikec_walk walk = {.observe = ignore, .observer = &next};
    sike_kernel kernel;
    sikec_start2(&walk, &kernel, generator, k);
    sikec_walk_in_blocks(&walk, kernel.multiples, SIKE_EA / 2, SIKEC_BLOCK_HEIGHT2, note_block);
    sikec_coefficient_of(a, &walk.curve);
}

PKM4_OWN_FRAME void sikec_pull_back2(sike_point *points, unsigned count,
                                     const sikec_trail2 *trail) {
    fp2 slots[SIKEC_BLOCK_SLOTS2];
    sike_point multiples[SIKEC_BLOCK_DEPTH2];
    sikec_recorder recorder = {.slots = slots, .slot_count = SIKEC_BLOCK_SLOTS2};
    sikec_walk walk = {.route = &sikec_route2, .observe = sikec_record_kernel};
    walk.observer = &recorder;
    for (unsigned k = SIKEC_BLOCKS2; k-- > 0;) {
        walk.degree_2_is_due = SIKE_EA % 2 && !k;
        recorder.steps = trail->blocks[k].height + walk.degree_2_is_due;
        recorder.done = recorder.batch_start = 0;
        replay(&walk, multiples, &trail->blocks[k]);
        sikec_dual2(points, count, slots, recorder.steps, !k);
    }
}

/* ---- Degree 3^eB. Only the first walk has the prescribed X and Z, so it finds the scales. */

static void note_denominator(sikec_walk *walk, const sike_point *kernel) {
    (void)kernel;
    fp2_sub(((cursor *)walk->observer)->denominator++, &walk->points->x, &walk->points->z);
}

static void note_block_and_scale(sikec_walk *walk, sike_point *point, unsigned height) {
    fp2 denominators[SIKEC_BLOCK_HEIGHT3];
    cursor *next = walk->observer;
    next->denominator = denominators;
    note_block(walk, point, height);
    sikec_scale(next->scale++, denominators, height);
}

PKM4_OWN_FRAME void sikec_lay_trail3(sikec_trail3 *trail, fp2 *a, const uint8_t *r) {
    cursor next = {.block = trail->blocks, .scale = trail->scales};
    sikec_walk walk = {.observe = note_denominator, .observer = &next};
    sike_point points[1 + SIKEC_PRESCRIBED_DEPTH];
    sikec_start3(&walk, points, r);
    sikec_walk_in_blocks(&walk, &points[1], SIKE_EB, SIKEC_BLOCK_HEIGHT3, note_block_and_scale);
    sikec_coefficient_of(a, &walk.curve);
}

static void record_dual(sikec_walk *walk, const sike_point *kernel) {
    fp2 s, d;
    sike_dual3(&s, &d, kernel);
    sikec_record(walk->observer, &s, &d);
}

PKM4_OWN_FRAME void sikec_pull_back3(sike_point points[2], const sikec_trail3 *trail) {
    fp2 slots[SIKEC_BLOCK_SLOTS3];
    sike_point multiples[SIKEC_BLOCK_DEPTH3];
    sikec_recorder recorder = {.slots = slots, .slot_count = SIKEC_BLOCK_SLOTS3};
    sikec_walk walk = {.route = &sikec_route3, .observe = record_dual, .observer = &recorder};
    for (unsigned k = SIKEC_BLOCKS3; k-- > 0;) {
        recorder.steps = trail->blocks[k].height;
        recorder.done = recorder.batch_start = 0;
        replay(&walk, multiples, &trail->blocks[k]);
        sikec_dual3(points, slots, recorder.steps);
        sikec_rescale(points, &trail->scales[k]);
    }
}
