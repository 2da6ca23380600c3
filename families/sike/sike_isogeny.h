/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Isogenies of degree 2, 3 and 4, in the models that SIKE's known answers fix. SIKE is broken: this
 * code is a benchmark.
 *
 * sike_isogenyN takes a point of order N, whose x is k below, and gives the isogeny with that
 * kernel. It also gives the curve that this leads to, unless `image` is null: many steps of a chain
 * do not need it. sike_pushN replaces some points by their images. As in sike_curve.h, results are
 * exact up to constants of Fp. */
#ifndef SIKE_ISOGENY_H
#define SIKE_ISOGENY_H

#include "sike_curve.h"

/* X + Z and X - Z of the kernel's generator. */
typedef struct {
    fp2_factor s, d;
} sike_isogeny;

/* For degree 4 also (2Z)^2. */
typedef struct {
    sike_isogeny kernel;
    fp2_factor four_zz;
} sike_isogeny_of_4;

/* A' = 2 - 4k^2 and x' = x (kx - 1) / (x - k). This one always gives its image. */
void sike_isogeny2(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel);
void sike_push2(sike_point *points, unsigned count, const sike_isogeny *isogeny);

/* A' / C' = (1 + 18k^2 - 27k^4) / 4k and x' = x (kx - 1)^2 / (x - k)^2 */
void sike_isogeny3(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel);
void sike_push3(sike_point *points, unsigned count, const sike_isogeny *isogeny);

/* The same from s / d, in a multiplication less. X and Z lack a factor d^2. */
void sike_push3_by_ratio(sike_point *points, unsigned count, const fp2_factor *ratio);

/* The s and d [10] of the dual of the isogeny of degree 3 that has this kernel. */
void sike_dual3(fp2 *s, fp2 *d, const sike_point *kernel);

/* sike_push3 from an s and a d [12] that serve too seldom to be made factors. */
void sike_push3_once(sike_point *point, const fp2 *s, const fp2 *d);

/* A' = 4k^4 - 2 and x' = x (kx - 1)^2 ((k^2 + 1) x - 2k) / ((x - k)^2 (k^2 + 1 - 2kx)) */
void sike_isogeny4(sike_isogeny_of_4 *isogeny, sike_curve *image, const sike_point *kernel);
void sike_push4(sike_point *points, unsigned count, const sike_isogeny_of_4 *isogeny);

#endif
