/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The group law and the table of the small folder, which stays on Ed448 itself. The formulas have
 * no exceptions, and no branch or address depends on a point. */
#ifndef ED448_SMALL_H
#define ED448_SMALL_H

#include "curve448_signs.h"
#include "ed448_point.h"

void ed448_double(ed448_point *p);

/* Adds the point (x, y). If p's z is first multiplied by some z, it adds (x / z, y / z). */
void ed448_add(ed448_point *p, const fe448 *x, const fe448 *y);

/* The x and the y of each entry. */
typedef fe448 ed448_comb[CURVE448_ENTRIES][2];

extern const ed448_comb ed448_combs[CURVE448_COMBS];

/* Reads the whole comb, whatever the index. */
void ed448_look_up(fe448 entry[2], const ed448_comb comb, uint32_t index);

#endif
