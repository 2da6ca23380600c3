/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* Signed combs on a twisted Edwards curve with a = -1.
 *
 * Bit i of the scalar, from CLEARED_BITS up, adds 2^(i - 1) G if it is set and subtracts that if
 * not. The start makes up for the rest. All points have odd order, so no addition can fail. */
#ifndef CRANDALL_COMB_H
#define CRANDALL_COMB_H

#include "crandall_field.h"
#include "pkm4_flash.h"

enum { COMB_ENTRIES = 1 << (TEETH - 1) };

/* The point (x / z, y / z), with t = x y / z. */
typedef struct {
    fe x, y, z, t;
} edwards_point;

/* (y + x) / 2, (y - x) / 2 and d x y */
typedef struct {
    fe sum, difference, product;
} comb_entry;

/* The sum of TEETH multiples that are SPACING bits apart. The top one is added, and the entry's
 * number has the signs of the others. The AVR's entries are interleaved, 16 bytes at a time. */
typedef struct {
    comb_entry entry[COMB_ENTRIES];
} comb_table;

extern const PKM4_FLASH edwards_point CURVE(comb_start);
/* They start on a 16-byte line of flash, so that a look-up waits for fewer lines. */
extern const PKM4_FLASH comb_table CURVE(combs)[COMBS] __attribute__((aligned(16)));

/* Each processor has its own code for these. `subtract` is zero or all ones. */
void CURVE(look_up)(comb_entry *entry, const PKM4_FLASH comb_table *table, uint32_t index);
void CURVE(add_entry)(edwards_point *point, const comb_entry *entry, uint32_t subtract);

#endif
