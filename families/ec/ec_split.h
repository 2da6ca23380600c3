/* SPDX-License-Identifier: Apache-2.0 OR CC0-1.0 */
#ifndef EC_SPLIT_H
#define EC_SPLIT_H

#include <stdbool.h>

#include "ec_scalar.h"

#define scalar_split CURVE(split)

enum { HALF_BITS = (ORDER_BITS + 1) / 2 };

/* Writes a public k, below the order, as +- numerator / denominator modulo that, and returns
 * whether the sign is minus. Both are below 2^HALF_BITS, and the denominator is not 0. Its time
 * varies. */
bool scalar_split(scalar *numerator, scalar *denominator, const scalar *k);

#endif
