/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* A scalar as 525 signs, and the tables that five of them select from.
 *
 * Every odd k with |k| < 2^521 is a sum of +-2^i over i < 525, in which the top five terms make
 * +-2^520. An even scalar is replaced by the odd k - n. No digit is zero, so every step of a
 * multiplication adds a point.
 *
 * The addition fails if its two points are equal or opposite: if some of the terms, with either
 * sign and divided by the power of two that is still to come, sum to a multiple of n. Such a sum is
 * never zero, as its lowest term has no match. It is below 2 n in size, so it could only be +-n,
 * which is odd and above 2^520. That takes the term 2^0, so if that is added last, only the last
 * addition can fail. There the points cannot be opposite, as k is no multiple of n. */
#ifndef P521_DIGITS_H
#define P521_DIGITS_H

#include "p521_group.h"

enum { P521_SIGNS = 525, P521_TEETH = 5, P521_ENTRIES = 1 << (P521_TEETH - 1) };

/* Bit i is set for +2^i, and clear for -2^i. */
typedef struct {
    uint8_t byte[P521_BYTES];
} p521_signs;

/* For teeth that are s bits apart, entry e is (2^4s +- 2^3s +- 2^2s +- 2^s +- 1) P, with the signs
 * that the bits of e give. For s = 1, that is (2 e + 1) P. */
typedef struct {
    p521_affine entry[P521_ENTRIES];
} p521_table;

void p521_recode(p521_signs *signs, const uint8_t scalar[P521_BYTES]);

/* The table's multiple for the five signs from `first` up, `spacing` apart. */
void p521_select(p521_affine *point, const p521_table *table, const p521_signs *signs,
                 unsigned first, unsigned spacing);

/* point = table->entry[index], by reading every entry. Each processor has its own code for it. */
void p521_look_up(p521_affine *point, const p521_table *table, uint32_t index);

#endif
