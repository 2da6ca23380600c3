/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Dual isogenies, from one element of Fp2 for each step. SIKE is broken: this code is a benchmark.
 * The elements and the points are secret. */
#ifndef SIKEC_DUAL_H
#define SIKEC_DUAL_H

#include "sikec_walk.h"

/* The elements are ratios, which are divided out in batches. A batch's denominators wait in the
 * slots that are still free, so each batch fills half of those: six batches take 252 steps. */
#define SIKEC_SPARE_SLOTS 4
#define SIKEC_MOST_BATCHES 6

typedef struct {
    fp2 *slots;  /* one for each step, and the spare ones or more */
    fp2 *scales; /* null, or for what sikec_scale makes of each batch's denominators */
    unsigned slot_count, steps, done, batch_start;
    fp2 product; /* of the batch's denominators so far */
} sikec_recorder;

unsigned sikec_batch_end(unsigned start, unsigned steps, unsigned slots);
void sikec_record(sikec_recorder *recorder, const fp2 *numerator, const fp2 *denominator);

/* An observer for a walk of degree 2^eA, whose data is a recorder. It records each kernel's x. */
void sikec_record_kernel(sikec_walk *walk, const sike_point *kernel);

/* Undoes the recorded steps, last first. If they start the chain then it goes on to y^2 = x^3 + x,
 * where P3 becomes a real point (x, y) and Q3 becomes (-x, i y). */
void sikec_dual2(sike_point *points, unsigned count, const fp2 *slots, unsigned steps,
                 bool from_start);

/* Here a slot holds s / d, for s = X + Z and d = X - Z of the dual's kernel. */
void sikec_dual3(sike_point points[2], const fp2 *slots, unsigned steps);

/* Undoing a step with s and d apart would multiply X and Z by d^2, and each further step would cube
 * that. This is the product of all that, from the d of each step. */
void sikec_scale(fp2 *scale, const fp2 *denominators, unsigned steps);
void sikec_rescale(sike_point *point, const fp2 *scale);

#endif
