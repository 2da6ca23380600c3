/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Isogenies of degree 2, 3 and 4, in the models that SIKE's known answers fix. SIKE is broken: this
 * code is a benchmark.
 *
 * sike_isogenyN takes a point of order N, whose x is k below, and gives the isogeny with that
 * kernel and the curve it leads to. sike_pushN replaces a point by its image. As in sike_curve.h,
 * results are exact up to constants of Fp. */
#ifndef SIKE_ISOGENY_H
#define SIKE_ISOGENY_H

#include "sike_curve.h"

/* X + Z [4] and X - Z [6] of the kernel's generator, and for degree 4 also (2Z)^2. */
typedef struct {
    fp2 s, d, four_zz;
} sike_isogeny;

/* A' = 2 - 4k^2 and x' = x (kx - 1) / (x - k) */
void sike_isogeny2(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel);
void sike_push2(sike_point *point, const sike_isogeny *isogeny);

/* A' / C' = (1 + 18k^2 - 27k^4) / 4k and x' = x (kx - 1)^2 / (x - k)^2 */
void sike_isogeny3(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel);
void sike_push3(sike_point *point, const sike_isogeny *isogeny);

/* A' = 4k^4 - 2 and x' = x (kx - 1)^2 ((k^2 + 1) x - 2k) / ((x - k)^2 (k^2 + 1 - 2kx)) */
void sike_isogeny4(sike_isogeny *isogeny, sike_curve *image, const sike_point *kernel);
void sike_push4(sike_point *point, const sike_isogeny *isogeny);

#endif
