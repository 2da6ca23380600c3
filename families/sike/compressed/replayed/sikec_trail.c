/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_trail.h"

#include "pkm4_secrets.h"
#include "sikec_curve.h"

/* The data of the first walk's observer. The last two serve degree 3 alone. */
typedef struct {
    sikec_block *block;
    fp2 *scale, *denominator;
} cursor;

static void note_block(sikec_walk *walk, sike_point *point, unsigned height) {
    sikec_block *block = ((cursor *)walk->observer)->block++;
    sikec_coefficient_of(&block->a, &walk->curve);
    sikec_x_of(&block->generator, point);
    block->height = height;
    sikec_walk_in_steps(walk, point, height);
}

static PKM4_OWN_FRAME void replay(sikec_walk *walk, const sikec_block *block) {
    sike_point points[SIKEC_BLOCK_DEPTH];
    points[0].x = block->generator;
    points[0].z = sike_one;
    walk->points = points;
    sikec_curve_of(&walk->curve, &block->a);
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
    fp2 slots[SIKEC_BLOCK_HEIGHT2 + SIKE_EA % 2 + SIKEC_SPARE_SLOTS];
    sikec_recorder recorder = {.slots = slots};
    sikec_walk walk = {.route = &sikec_route2, .observe = sikec_record_kernel};
    walk.observer = &recorder;
    for (unsigned k = SIKEC_BLOCKS2; k-- > 0;) {
        walk.degree_2_is_due = SIKE_EA % 2 && !k;
        recorder.steps = trail->blocks[k].height + walk.degree_2_is_due;
        recorder.done = recorder.batch_start = 0;
        replay(&walk, &trail->blocks[k]);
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

/* If a step's kernel has x = k, then its dual's has x = -1 / 3k. */
static void record_dual(sikec_walk *walk, const sike_point *kernel) {
    fp2 s, d;
    fp2_add(&d, &kernel->x, &kernel->x);
    fp2_sub(&s, &kernel->z, &kernel->x);
    fp2_sub(&s, &s, &d); /* Z - 3X [10] */
    fp2_add(&d, &d, &kernel->x);
    fp2_add(&d, &d, &kernel->z); /* Z + 3X [8] */
    sikec_record(walk->observer, &s, &d);
}

PKM4_OWN_FRAME void sikec_pull_back3(sike_point points[2], const sikec_trail3 *trail) {
    fp2 slots[SIKEC_BLOCK_HEIGHT3 + SIKEC_SPARE_SLOTS];
    sikec_recorder recorder = {.slots = slots};
    sikec_walk walk = {.route = &sikec_route3, .observe = record_dual, .observer = &recorder};
    for (unsigned k = SIKEC_BLOCKS3; k-- > 0;) {
        recorder.steps = trail->blocks[k].height;
        recorder.done = recorder.batch_start = 0;
        replay(&walk, &trail->blocks[k]);
        sikec_dual3(points, slots, recorder.steps);
        sikec_rescale(points, &trail->scales[k]);
    }
}
