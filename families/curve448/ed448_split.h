/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef ED448_SPLIT_H
#define ED448_SPLIT_H

#include <stdbool.h>

#include "ed448_scalar.h"

#define ED448_HALF_BITS 223

/* Writes a public k, below L, as +- numerator / denominator mod L, and returns whether the sign is
 * minus. Both are below 2^ED448_HALF_BITS, and the denominator is not 0. Takes variable time. */
bool ed448_split(ed448_scalar *numerator, ed448_scalar *denominator, const ed448_scalar *k);

#endif
