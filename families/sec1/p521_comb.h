/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The tables of p521_base_comb.c. */
#ifndef P521_COMB_H
#define P521_COMB_H

#include "p521_digits.h"

enum { P521_COMBS = 7, P521_SPACING = P521_SIGNS / (P521_COMBS * P521_TEETH) };

/* Table c is for the point 2^(75 c) G, with teeth that are 15 bits apart. The tables start on a
 * 16-byte line of flash, so that a look-up waits for fewer lines. */
extern const p521_table p521_combs[P521_COMBS] __attribute__((aligned(16)));

#endif
