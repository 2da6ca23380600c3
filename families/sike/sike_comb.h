/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The tables from which m4 makes its kernels on the starting curve. All points are in Edwards form,
 * as x and then y, each [1]. */
#ifndef SIKE_COMB_H
#define SIKE_COMB_H

#include "sike_edwards.h"

/* For O + [k]Q. With n = tables * teeth * columns and b(i) for bit i + 1 of k,
 *
 *     k = sum over i < n of (2 b(i) - 1) 2^i  +  2^n - 1 + (k mod 2).
 *
 * The first sum is as ec_comb.h has it, with `columns` for the spacing. */
typedef struct {
    bool real; /* the coordinates are in Fp, and take one fp each instead of two */
    uint8_t tables, teeth, columns;
    uint16_t scalar_bits;
    const uint32_t *entries;
    const uint32_t *offsets; /* O + [2^n - 1]Q and O + [2^n]Q */
} sike_comb;

/* O is P in the first. In the second it is the neutral element, as P is not real. */
extern const sike_comb sike_comb2, sike_comb3;

/* [3^(eB - h)]P as x / i and y, for the first heights h that the strategy sets aside. */
extern const fp sike_p3_multiples[][2];
extern const uint8_t sike_p3_multiple_count;

#endif
