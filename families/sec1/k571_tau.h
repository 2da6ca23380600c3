/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Scalars as sums of powers of the Frobenius map tau, with tau^2 + tau + 2 = 0.
 *
 * A scalar is first taken modulo delta = (tau^571 - 1) / (tau - 1), which maps every point of order
 * n to infinity, to an odd element of at most 2.1 times the size of delta. With a width w, it is
 * then a sum of odd digits times tau^((w - 1) i), so every place adds a point, and the top digit is
 * +-1.
 *
 * An addition fails if a sum of the top digits, or that less twice its last digit, is a multiple of
 * delta. Both are odd, and so not zero, and before the last place they are smaller than delta. In
 * the last place the first is the scalar itself, so the points can only be equal. */
#ifndef K571_TAU_H
#define K571_TAU_H

#include "k571_group.h"

enum { K571_PLACES = 576, K571_LIMBS = 5, K571_NARROW_DIGITS = 8, K571_WIDE_DIGITS = 32 };

typedef uint64_t k571_limbs[K571_LIMBS]; /* in two's complement, lowest first */

/* An element a + b tau is given as {a, b}. */
typedef struct {
    unsigned width, root;              /* root is tau modulo tau^width */
    int8_t divider[2];                 /* 2^(width - 1) / tau^(width - 1) */
    int8_t digit[K571_WIDE_DIGITS][2]; /* number k is congruent to 2 k + 1 */
} k571_window;

/* A point as x and x + y / x. Its negative has 1 added to the second. */
typedef struct {
    fe571 x, lambda;
} k571_lambda;

/* Digit `target` is +-tau^power times digit `first`, and +- digit `second`. */
typedef struct {
    uint8_t target, power, first, negates_first, second, negates_second;
} k571_recipe;

extern const k571_window k571_narrow, k571_wide;
extern const k571_recipe k571_recipes[K571_NARROW_DIGITS - 1];
extern const k571_lambda k571_base_table[K571_WIDE_DIGITS];

/* For each part of scalar / delta: a factor over 2^576, and what each unit of it adds. */
extern const k571_limbs k571_quotients[2][3], k571_delta[2];

/* Gives K571_PLACES / (width - 1) + 1 odd numbers, lowest first, which stand for digits. */
void k571_recode(int8_t *odd, const uint8_t scalar[K571_BYTES], const k571_window *window);

#endif
