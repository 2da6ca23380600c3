/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#include "sikec_trail.h"

#include "pkm4_secrets.h"
#include "sikec_curve.h"

PKM4_OWN_FRAME void sikec_lay_trail2(sikec_trail2 *trail, fp2 *a, fp2 *generator,
                                     const uint8_t *k) {
    sikec_recorder recorder = {
        .slots = trail->slots, .slot_count = SIKEC_SLOTS2, .steps = SIKEC_STEPS2};
    sikec_walk walk = {.observe = sikec_record_kernel, .observer = &recorder};
    sike_kernel kernel;
    sikec_start2(&walk, &kernel, generator, k);
    sikec_walk_in_steps(&walk, kernel.multiples, SIKE_EA / 2);
    sikec_coefficient_of(a, &walk.curve);
}

void sikec_pull_back2(sike_point *points, unsigned count, const sikec_trail2 *trail) {
    sikec_dual2(points, count, trail->slots, SIKEC_STEPS2, true);
}

static void record_dual(sikec_walk *walk, const sike_point *kernel) {
    (void)kernel;
    fp2 s, d;
    fp2_add_sub(&s, &d, &walk->points->x, &walk->points->z);
    sikec_record(walk->observer, &s, &d);
}

PKM4_OWN_FRAME void sikec_lay_trail3(sikec_trail3 *trail, fp2 *a, const uint8_t *r) {
    sikec_recorder recorder = {.slots = trail->slots,
                               .scales = trail->scales,
                               .slot_count = SIKEC_SLOTS3,
                               .steps = SIKE_EB};
    sikec_walk walk = {.observe = record_dual, .observer = &recorder};
    sike_point points[1 + SIKEC_PRESCRIBED_DEPTH];
    sikec_start3(&walk, points, r);
    sikec_walk_in_steps(&walk, &points[1], SIKE_EB);
    sikec_coefficient_of(a, &walk.curve);
}

void sikec_pull_back3(sike_point points[2], const sikec_trail3 *trail) {
    unsigned starts[SIKEC_MOST_BATCHES + 1] = {0}, batch = 0;
    for (; starts[batch] < SIKE_EB; batch++) {
        starts[batch + 1] = sikec_batch_end(starts[batch], SIKE_EB, SIKEC_SLOTS3);
    }
    while (batch--) {
        sikec_dual3(points, &trail->slots[starts[batch]], starts[batch + 1] - starts[batch]);
        sikec_rescale(points, &trail->scales[batch]);
    }
}
