/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
/* The group equation of verification, which each folder checks in its own way. */
#ifndef ED448_EQUATION_H
#define ED448_EQUATION_H

#include <stdbool.h>

#include "ed448_point.h"
#include "ed448_scalar.h"

/* Whether [4][s]B = [4]R + [4][k]A. The points have z = 1. Everything is public. */
bool ed448_equation_holds(const ed448_scalar *s, const ed448_point *r, const ed448_scalar *k,
                          const ed448_point *a);

#endif
