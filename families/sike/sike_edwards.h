/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The starting curve in its Edwards form, -x^2 + y^2 = 1 - x^2 y^2 / 2, where whole points can be
 * added. The Montgomery point (u, v) is (sqrt(-8) u / v, (u - 1) / (u + 1)). SIKE is broken: this
 * code is a benchmark.
 *
 * The formulas hold unless two operands' sum or difference, or a result, has order 2 or 4. */
#ifndef SIKE_EDWARDS_H
#define SIKE_EDWARDS_H

#include <stdbool.h>

#include "sike_curve.h"

/* x = e / g and y = h / f, with h [4], f [8] after an addition, and the rest [12]. The coordinates
 * of a real point are in Fp, where arithmetic is three times as fast; their imaginary parts are
 * never touched. */
typedef struct {
    fp2 e, f, g, h;
    bool real;
} sike_edwards;

void sike_edwards_neutral(sike_edwards *point, bool real);
void sike_edwards_double(sike_edwards *point);
void sike_edwards_triple(sike_edwards *point);

/* Adds (x, y) [1], or takes it away if the secret bit is 1. Overwrites x and y. */
void sike_edwards_add(sike_edwards *point, fp2 *x, fp2 *y, uint32_t negate);

/* Of a point that is not real, straight after an addition. */
void sike_edwards_to_montgomery(sike_point *result, const sike_edwards *point);

/* Of the sum of a real point and (i x, y). */
void sike_edwards_sum_to_montgomery(sike_point *result, const sike_edwards *point, const fp *x,
                                    const fp *y);

#endif
