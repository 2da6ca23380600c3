/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* What compression needs of Fp2 beyond sike_field.h, whose notation for bounds this follows. SIKE
 * is broken: this code is a benchmark.
 *
 * Inputs are [12] and outputs [2] unless stated, and an output may be the same object as an input.
 */
#ifndef SIKEC_FIELD_H
#define SIKEC_FIELD_H

#include <stdbool.h>

#include "sike_field.h"
#include "sikec_params.h"

extern const fp sikec_half, sikec_minus_one, sikec_minus_two; /* [1] */
extern const fp2 sikec_minus_i;                               /* [1] */

/* 1 or 0. */
uint32_t sikec_fp_is_zero(const fp *a);
uint32_t sikec_is_zero(const fp2 *a);

/* Negates a if the secret bit is 1. */
void sikec_fp_negate_if(fp *a, uint32_t bit);
void sikec_negate_if(fp2 *a, uint32_t bit);

/* The same element, as [2] and as [1]. */
void sikec_tighten(fp2 *c, const fp2 *a);
void sikec_reduce(fp2 *a);

void sikec_mul_real(fp2 *c, const fp2 *a, const fp *b);
void sikec_cube(fp2 *c, const fp2 *a);

/* Makes the element public: first it becomes [1], so that its form tells nothing more. */
void sikec_publish(fp2 *a);

/* For a public a, in variable time. Zero is a square. */
bool sikec_is_square(const fp2 *a);

/* The root w of a square [8] with this property: if w is a square, then so is its real part in Fp;
 * and if not, then its imaginary part is not. */
void sikec_residue_root(fp2 *w, const fp2 *square);

/* The root whose real part is even, or whose imaginary part is if the real one is zero. */
void sikec_even_root(fp2 *w, const fp2 *square);

/* ---- Units are the elements of norm 1, where pairings lie. They are held doubled [4], which
 * makes their powers cheapest. */

/* Divides each of two elements by its conjugate, with one inversion. Neither is zero. */
void sikec_to_units(fp2 *a, fp2 *b);

/* Raises a unit to the power prime^count, where the prime is 2 or 3. */
void sikec_unit_power(fp2 *unit, unsigned prime, unsigned count);

/* 1 if the unit is a cube, else 0. */
uint32_t sikec_unit_is_cube(const fp2 *unit);

#endif
